#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/context.hpp"
#include "base/integers.hpp"
#include "kentron/kentron.hpp"
#include "kentron/quantizer.hpp"
#include "shard/host_survey.hpp"
#include "uses/subspaces.hpp"

namespace kentron {
namespace {

/// A block is read once for each sub-space, so it should stay in the cache.
constexpr std::size_t kMostBlockRows = 4096;
/// Each block prepares the centers anew.
constexpr std::size_t kLeastBlockRows = 1024;

/// Codebooks may come from a file or from the user's own code.
std::size_t count_codes(const Quantizer& quantizer) {
  if (quantizer.codebooks.empty()) throw DataError("the quantizer has no codebooks");
  const std::size_t codes = quantizer.codebooks.front().rows;
  for (const Matrix& book : quantizer.codebooks) {
    if (book.values.empty() || book.rows != codes || book.values.size() != codes * book.columns) {
      throw DataError("each codebook needs columns, and the same number of codes, at least 1");
    }
  }
  return codes;
}

template <class Code>
std::vector<Code> encode_as(const Quantizer& quantizer, const MatrixView& rows,
                            const RunOptions& run) {
  const std::size_t count = quantizer.codebooks.size();
  std::vector<Model> models(count);
  for (std::size_t s = 0; s < count; ++s) models[s].centers = quantizer.codebooks[s];
  if (count == 1 && rows.rows > 0) {
    const Labels labels = predict(models.front(), rows, run);
    return {labels.begin(), labels.end()};
  }
  std::vector<Code> codes = large_vector<Code>(rows.rows * count);
  Context context(run);
  const RunOptions alone{.threads = 1};
  const std::size_t block_rows =
      std::clamp(divide_up(rows.rows, context.workers()), kLeastBlockRows, kMostBlockRows);
  context.for_each_share(rows.rows, block_rows, [&](const Share& share) {
    const MatrixView block = rows.slice(share.first, share.count);
    Context own(alone);
    survey_values(own, block, share.first);
    for (std::size_t s = 0, first = 0; s < count; first += models[s++].centers.columns) {
      const OwnedRows part =
          uses::gather(block, {first, models[s].centers.columns}, block.rows, std::identity());
      Code* to = &codes[share.first * count + s];
      const Labels labels = predict(models[s], part.view(), alone);
      for (std::size_t i = 0; i < labels.size(); ++i) to[i * count] = labels[i];
    }
  });
  return codes;
}

template <class T, class Code>
std::vector<T> decode_as(const Quantizer& quantizer, std::span<const Code> codes,
                         const RunOptions& run) {
  const std::size_t code_count = count_codes(quantizer);
  const std::size_t count = quantizer.codebooks.size();
  if (codes.size() % count != 0) {
    throw DataError(fmt::format("{} codes do not make rows of {}", codes.size(), count));
  }
  const auto bad = std::ranges::find_if(codes, [&](Code code) { return code >= code_count; });
  if (bad != codes.end()) {
    throw RowError((bad - codes.begin()) / count,
                   fmt::format("has the code {}, but the last is {}", *bad, code_count - 1));
  }
  const std::size_t columns = quantizer.columns();
  std::vector<T> values = large_vector<T>(codes.size() / count * columns);
  Context(run).parallel(codes.size() / count, 8 * columns, [&](const Share& share) {
    T* to = &values[share.first * columns];
    const Code* code = &codes[share.first * count];
    for (std::size_t i = 0; i < share.count; ++i) {
      for (const Matrix& book : quantizer.codebooks)
        to = std::ranges::copy(book.row(*code++), to).out;
    }
  });
  return values;
}

}  // namespace

std::size_t Quantizer::columns() const {
  std::size_t sum = 0;
  for (const Matrix& book : codebooks) sum += book.columns;
  return sum;
}

Codes encode(const Quantizer& quantizer, const MatrixView& rows, const RunOptions& run) {
  validate(run);
  const std::size_t last = count_codes(quantizer) - 1;
  uses::require_dense_host_rows(rows);
  if (rows.columns != quantizer.columns()) {
    throw DataError(fmt::format("the data has {} columns, but the quantizer has {}", rows.columns,
                                quantizer.columns()));
  }
  if (std::in_range<std::uint8_t>(last)) return encode_as<std::uint8_t>(quantizer, rows, run);
  if (std::in_range<std::uint16_t>(last)) return encode_as<std::uint16_t>(quantizer, rows, run);
  return encode_as<std::uint32_t>(quantizer, rows, run);
}

DecodedRows decode(const Quantizer& quantizer, const CodesView& codes, const RunOptions& run) {
  validate(run);
  return std::visit(
      [&](auto typed) -> DecodedRows {
        if (quantizer.type == ElementType::float32) return decode_as<float>(quantizer, typed, run);
        return decode_as<double>(quantizer, typed, run);
      },
      codes);
}

}  // namespace kentron
