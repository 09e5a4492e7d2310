#include <fmt/format.h>

#include <algorithm>
#include <cstring>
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

/// In the type of the rows. A center is copied in whole pieces, which take a fraction of the time
/// of a copy whose size is not known when compiling.
template <class T>
class Codebook {
 public:
  static constexpr std::size_t kPiece = 32 / sizeof(T);

  explicit Codebook(const Matrix& book)
      : width_(book.columns), values_(book.values.size() + kPiece) {
    std::ranges::copy(book.values, values_.begin());
  }

  /// Returns the end of the center. It may write up to a piece beyond that, but not past `end`.
  T* copy(std::size_t code, T* to, const T* end) const {
    const T* from = &values_[code * width_];
    if (std::cmp_less(end - to, width_ + kPiece)) return std::copy_n(from, width_, to);
    for (std::size_t j = 0; j < width_; j += kPiece)
      std::memcpy(to + j, from + j, kPiece * sizeof(T));
    return to + width_;
  }

 private:
  std::size_t width_;
  std::vector<T> values_;
};

template <class T, class Code>
void decode_as(const Quantizer& quantizer, std::span<const Code> codes, std::span<T> values,
               const RunOptions& run) {
  validate(run);
  const std::size_t code_count = count_codes(quantizer);
  const std::size_t count = quantizer.codebooks.size();
  if (codes.size() % count != 0) {
    throw DataError(fmt::format("{} codes do not make rows of {}", codes.size(), count));
  }
  const auto is_bad = [&](Code code) { return code >= code_count; };
  if (!codes.empty() && is_bad(std::ranges::max(codes))) {
    const auto bad = std::ranges::find_if(codes, is_bad);
    throw RowError((bad - codes.begin()) / count,
                   fmt::format("has the code {}, but the last is {}", *bad, code_count - 1));
  }
  const std::size_t rows = codes.size() / count;
  const std::size_t columns = quantizer.columns();
  if (values.size() != rows * columns) {
    throw OptionError(fmt::format("there is room for {} values, but {} are needed", values.size(),
                                  rows * columns));
  }
  const std::vector<Codebook<T>> books(quantizer.codebooks.begin(), quantizer.codebooks.end());
  Context(run).parallel(rows, 8 * columns, [&](const Share& share) {
    T* to = &values[share.first * columns];
    const T* end = to + share.count * columns;
    for (const Code* code = &codes[share.first * count]; to < end;) {
      for (const Codebook<T>& book : books) to = book.copy(*code++, to, end);
    }
  });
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

void decode(const Quantizer& quantizer, const CodesView& codes, std::span<float> rows,
            const RunOptions& run) {
  std::visit([&](auto typed) { decode_as(quantizer, typed, rows, run); }, codes);
}

void decode(const Quantizer& quantizer, const CodesView& codes, std::span<double> rows,
            const RunOptions& run) {
  std::visit([&](auto typed) { decode_as(quantizer, typed, rows, run); }, codes);
}

}  // namespace kentron
