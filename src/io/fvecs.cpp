#include "io/fvecs.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>

namespace kentron::io {
namespace {

template <class Value>
Value value_at(const char* bytes) {
  Value value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::int32_t length_at(const char* vector) { return value_at<std::int32_t>(vector); }

}  // namespace

StoredArray describe_fvecs(const PagedBytes& file) {
  if (file.size() < sizeof(std::int32_t)) throw DataError("there are no rows");
  const std::int32_t length = length_at(Bytes::of(file, 0, sizeof length).view.data());
  if (length <= 0) throw DataError(fmt::format("the first vector's length is {}", length));
  const auto columns = static_cast<std::size_t>(length);
  const std::size_t stride = (columns + 1) * sizeof(float);
  const std::size_t rows = file.size() / stride;

  // A vector of another length explains a file that ends badly, so it is named first.
  const auto check = [=](std::size_t first, std::string_view vectors) {
    const std::size_t count = vectors.size() / stride;
    for (std::size_t i = 0; i < count; ++i) {
      if (length_at(&vectors[i * stride]) == length) continue;
      throw DataError(fmt::format("vector {} has length {}, but the first has length {}",
                                  first + i + 1, length_at(&vectors[i * stride]), length));
    }
    if (first + count < rows || file.size() % stride == 0) return;
    throw DataError(
        fmt::format("the file is truncated in vector {}, of length {}", rows + 1, length));
  };
  if (rows == 0) check(0, {});
  const auto convert = [=](std::size_t first, const Window& out) {
    const Bytes vectors = Bytes::of(file, first * stride, (first + out.rows.rows) * stride);
    check(first, vectors.view);
    fill_rows(out, [&](std::size_t i, auto* row) {
      for (std::size_t j = 0; j < columns; ++j)
        row[j] = value_at<float>(&vectors.view[i * stride + (j + 1) * sizeof(float)]);
    });
  };
  return {ElementType::float32, rows, columns, {}, convert};
}

}  // namespace kentron::io
