#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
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

/// The codebooks in the type of the rows. A center is copied in whole pieces, which take a fraction
/// of the time of a copy whose size is not known when compiling.
template <class T>
class Decoder {
 public:
  explicit Decoder(const Quantizer& quantizer) : codes_(quantizer.codebooks.front().rows) {
    for (const Matrix& book : quantizer.codebooks) widths_.push_back(book.columns);
    stride_ = round_up(std::ranges::max(widths_), kPiece);
    values_.resize(widths_.size() * codes_ * stride_);
    for (T* to = values_.data(); const Matrix& book : quantizer.codebooks) {
      for (std::size_t i = 0; i < codes_; ++i, to += stride_) std::ranges::copy(book.row(i), to);
    }
  }

  template <class Code>
  void decode(const Code* codes, std::size_t rows, std::size_t columns, T* to) const {
    // Pieces reach beyond a center, so the last rows are copied exactly.
    const std::size_t loose = rows - std::min(rows, divide_up(stride_, columns));
    const auto in_pieces = [&](auto stride) {
      walk(codes, loose, to, stride, [=](const T* from, std::size_t, T* place) {
        for (std::size_t j = 0; j < stride; j += kPiece)
          std::memcpy(place + j, from + j, kPiece * sizeof(T));
      });
    };
    if (stride_ == kPiece) {
      in_pieces(std::integral_constant<std::size_t, kPiece>());
    } else if (stride_ == 2 * kPiece) {
      in_pieces(std::integral_constant<std::size_t, 2 * kPiece>());
    } else {
      in_pieces(stride_);
    }
    walk(codes + loose * widths_.size(), rows - loose, to + loose * columns, stride_,
         [](const T* from, std::size_t width, T* place) { std::copy_n(from, width, place); });
  }

 private:
  static constexpr std::size_t kPiece = 32 / sizeof(T);

  template <class Code>
  void walk(const Code* code, std::size_t rows, T* to, auto stride, auto copy) const {
    // As locals, these are not read again after each write.
    const std::span widths(widths_);
    const T* const values = values_.data();
    const std::size_t book_size = codes_ * stride;
    for (std::size_t i = 0; i < rows; ++i) {
      for (const T* book = values; const std::size_t width : widths) {
        copy(book + *code++ * stride, width, to);
        to += width;
        book += book_size;
      }
    }
  }

  std::size_t codes_;
  std::size_t stride_;
  std::vector<std::size_t> widths_;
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
  if (!codes.empty() && is_bad(std::numeric_limits<Code>::max()) &&
      is_bad(std::ranges::max(codes))) {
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
  const Decoder<T> decoder(quantizer);
  Context(run).parallel(rows, 8 * columns, [&](const Share& share) {
    decoder.decode(&codes[share.first * count], share.count, columns,
                   &values[share.first * columns]);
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
