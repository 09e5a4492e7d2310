#include "group/wire.hpp"

#include <fmt/format.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <type_traits>

// The names only count the fields, so that this stops compiling if a type gains one.
#define KENTRON_FIELDS(Type, ...)                          \
  template <class Archive>                                 \
  void serialize(Archive& archive, kentron::Type& value) { \
    auto& [__VA_ARGS__] = value;                           \
    archive(__VA_ARGS__);                                  \
  }

namespace cereal {

KENTRON_FIELDS(Balance, a, b)
KENTRON_FIELDS(ClusterColumn, a, b)
KENTRON_FIELDS(Column, a, b, c, d)
KENTRON_FIELDS(Feature, a, b, c, d, e, f)
KENTRON_FIELDS(Limbs, a, b, c)
KENTRON_FIELDS(Magnitudes, a, b)
KENTRON_FIELDS(Matrix, a, b, c)
KENTRON_FIELDS(Model, a, b, c)
KENTRON_FIELDS(ModelColumn, a, b, c, d, e, f)
KENTRON_FIELDS(NaValues, a, b)
KENTRON_FIELDS(RankedRow, a, b, c, d)
KENTRON_FIELDS(Ranking, a, b, c)
KENTRON_FIELDS(Sieve, a, b, c)
KENTRON_FIELDS(Sifted, a, b, c, d, e, f)
KENTRON_FIELDS(Sifting, a, b, c, d)
KENTRON_FIELDS(Survey, a, b, c, d, e, f, g, h, i, j, k, l)
KENTRON_FIELDS(WeightUnits, a)
KENTRON_FIELDS(data::CountBlankRows, a)
KENTRON_FIELDS(data::CountClasses, a)
KENTRON_FIELDS(data::CountGroups, a, b)
KENTRON_FIELDS(data::Encode, a, b, c, d)
KENTRON_FIELDS(data::Extents, a, b, c)
KENTRON_FIELDS(data::GroupSize, a, b, c)
KENTRON_FIELDS(data::Grouping, a, b)
KENTRON_FIELDS(data::ListNumbers, a, b)
KENTRON_FIELDS(data::ListNumbers::Answer, a, b)
KENTRON_FIELDS(data::MeasureExtents, a, b)
KENTRON_FIELDS(data::NumberFacts, a, b, c, d, e, f, g)
KENTRON_FIELDS(data::NumberFacts::Piece, a, b, c)
KENTRON_FIELDS(data::Range, a, b, c, d)
KENTRON_FIELDS(data::ReadRow, a)
KENTRON_FIELDS(data::Recode, a, b)
KENTRON_FIELDS(data::Recode::Step, a, b, c)
KENTRON_FIELDS(data::RequireFinite, a)
KENTRON_FIELDS(data::SampleKeys, a, b)
KENTRON_FIELDS(data::SampleKeys::Answer, a, b)
KENTRON_FIELDS(data::ScreenNumbers, a, b, c)
KENTRON_FIELDS(data::ScreenNumbers::Column, a, b, c)
KENTRON_FIELDS(data::SumErrors, a, b, c)
KENTRON_FIELDS(data::SumTerms, a, b, c, d)
KENTRON_FIELDS(data::SumTerms::Term, a, b, c)
KENTRON_FIELDS(data::TakeWeights, a)
KENTRON_FIELDS(data::WeighValues, a, b, c)
KENTRON_FIELDS(group::EnterSpace, a)
KENTRON_FIELDS(group::Failure, a, b, c, d)
KENTRON_FIELDS(group::FetchRows, a)
KENTRON_FIELDS(group::FetchRows::Answer, a, b)
KENTRON_FIELDS(group::JoinPartitions, a)
KENTRON_FIELDS(group::OpenShard, a, b, c)
KENTRON_FIELDS(group::RankRows, a)
KENTRON_FIELDS(group::ReadTallies::Answer, a, b)
KENTRON_FIELDS(group::Relabel, a, b)
KENTRON_FIELDS(group::Request, a, b, c)
KENTRON_FIELDS(group::SiftRows, a, b)
KENTRON_FIELDS(io::PartColumns, a, b)

template <class Archive, class Type>
requires std::is_aggregate_v<Type> && std::is_empty_v<Type> &&
    (!std::is_same_v<Type, std::monostate>)void serialize(Archive& /*archive*/, Type& /*value*/) {}

/// These hold 128-bit integers and nothing else.
template <class Archive, class Type>
requires std::is_same_v<Type, kentron::ExactTotal> ||
    std::is_same_v<Type, decltype(kentron::Balance::up_to)>
void serialize(Archive& archive, Type& value) { archive(binary_data(&value, sizeof value)); }

}  // namespace cereal

namespace kentron::group {
namespace {

template <class Write>
std::string bytes_of(const Write& write) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  write(archive);
  return std::move(stream).str();
}

}  // namespace

std::string pack(const Request& request) {
  return bytes_of([&](auto& archive) { archive(std::string(version()), request); });
}

Request unpack_request(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive archive(stream);
  std::string sender;
  archive(sender);
  if (sender != version()) {
    throw Error(fmt::format("a worker has kentron {}, but the caller has {}; install one version",
                            version(), sender));
  }
  Request request;
  archive(request);
  return request;
}

std::string pack(const Reply& reply, const Question& question) {
  return bytes_of([&](cereal::BinaryOutputArchive& archive) {
    archive(reply.failure, reply.answer.has_value());
    const auto write = [&]<class Asked>(const Asked&) {
      archive(std::any_cast<const typename Asked::Answer&>(reply.answer));
    };
    if (reply.answer.has_value()) std::visit(write, question);
  });
}

Reply unpack_reply(std::string_view bytes, const Question& question) {
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive archive(stream);
  Reply reply;
  bool answered = false;
  archive(reply.failure, answered);
  const auto read = [&]<class Asked>(const Asked&) {
    archive(reply.answer.emplace<typename Asked::Answer>());
  };
  if (answered) std::visit(read, question);
  return reply;
}

}  // namespace kentron::group
