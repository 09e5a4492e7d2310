#include "io/fvecs.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "kentron/errors.hpp"

namespace kentron::io {

data::Rows read_fvecs(std::string_view bytes) {
  const auto length_at = [bytes](std::size_t offset) {
    std::int32_t length = 0;
    std::memcpy(&length, &bytes[offset], sizeof length);
    return length;
  };
  if (bytes.size() < sizeof(std::int32_t)) throw DataError("there are no rows");
  const std::int32_t length = length_at(0);
  if (length <= 0) throw DataError(fmt::format("the first vector's length is {}", length));
  const auto columns = static_cast<std::size_t>(length);
  const std::size_t stride = (columns + 1) * sizeof(float);
  const std::size_t rows = bytes.size() / stride;

  auto values = std::make_shared<std::vector<float>>(rows * columns);
  for (std::size_t i = 0; i < rows; ++i) {
    if (length_at(i * stride) != length) {
      throw DataError(fmt::format("vector {} has length {}, but the first has length {}", i + 1,
                                  length_at(i * stride), length));
    }
    std::memcpy(&(*values)[i * columns], &bytes[i * stride + sizeof length],
                columns * sizeof(float));
  }
  if (bytes.size() % stride != 0) {
    throw DataError(
        fmt::format("the file is truncated in vector {}, of length {}", rows + 1, length));
  }
  return {{values->data(), rows, columns}, values};
}

}  // namespace kentron::io
