#include "io/npy.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <functional>
#include <vector>

#include "io/text.hpp"

namespace kentron::io {
namespace {

static_assert(std::endian::native == std::endian::little, "binary files are read in place");

constexpr std::string_view kMagic = "\x93NUMPY";

struct Array {
  std::string_view type;  ///< as "f4", without the byte order
  bool big_endian = false;
  bool fortran_order = false;
  std::size_t rows = 0;
  std::size_t columns = 1;
  std::string_view values;
};

[[noreturn]] void refuse_header() { throw DataError("the .npy header is damaged or truncated"); }

/// The header from just after the key's colon.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t start = header.find_first_not_of("'\": ", header.find(key) + key.size());
  if (header.find(key) == std::string_view::npos || start == std::string_view::npos)
    refuse_header();
  return header.substr(start);
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  if (!text.starts_with('(')) refuse_header();
  std::vector<std::size_t> shape;
  for (text.remove_prefix(1); !text.starts_with(')');) {
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
    const std::size_t next = text.find_first_not_of("L, ", end - text.begin());
    if (failure != std::errc() || next == std::string_view::npos) refuse_header();
    text.remove_prefix(next);
  }
  return shape;
}

Array parse_header(std::string_view bytes) {
  if (!is_npy(bytes)) throw DataError("this is not a .npy file");
  if (bytes.size() < 12 || bytes[6] < 1 || bytes[6] > 3) refuse_header();
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  std::size_t length = 0;
  std::memcpy(&length, &bytes[8], length_bytes);
  bytes.remove_prefix(8 + length_bytes);
  if (length > bytes.size()) refuse_header();
  const std::string_view header = bytes.substr(0, length);

  Array array;
  const std::string_view type = entry(header, "descr");
  if (type.starts_with('[')) throw DataError("the array has named fields; save plain numbers");
  array.big_endian = type[0] == '>';
  array.type = type.substr(1, type.find_first_of("'\"") - 1);
  array.fortran_order = entry(header, "fortran_order").starts_with("True");
  const std::vector<std::size_t> shape = parse_shape(entry(header, "shape"));
  if (shape.empty() || shape.size() > 2) {
    throw DataError(
        fmt::format("the array has {} dimensions; reshape it to rows and columns", shape.size()));
  }
  array.rows = shape[0];
  if (shape.size() == 2) array.columns = shape[1];
  if (array.rows == 0) throw DataError("there are no rows");
  if (array.columns == 0) throw DataError("there are no columns");
  array.values = bytes.substr(length);
  return array;
}

struct Half {
  explicit operator float() const {
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0 ? std::ldexp(fraction, -24)
                                       : std::ldexp(1024 + fraction, exponent - 25);
    return (bits >> 15) != 0 ? -size : size;
  }

  std::uint16_t bits;
};

template <class Stored, class Value>
data::Rows read_as(const Array& array, const Bytes& file) {
  if (array.values.size() / sizeof(Stored) / array.columns < array.rows) {
    throw DataError(fmt::format(
        "the file is truncated: its header claims {} rows of {} values, but only {} bytes follow",
        array.rows, array.columns, array.values.size()));
  }
  if (array.values.size() > array.rows * array.columns * sizeof(Stored)) {
    throw DataError("the file goes on after its array; save one array in each .npy file");
  }
  const bool aligned = reinterpret_cast<std::uintptr_t>(array.values.data()) % alignof(Value) == 0;
  if (std::is_same_v<Stored, Value> && aligned && !array.big_endian && !array.fortran_order) {
    const auto* values = reinterpret_cast<const Value*>(array.values.data());
    return {{values, array.rows, array.columns}, file.owner};
  }
  auto values = std::make_shared<std::vector<Value>>(array.rows * array.columns);
  const std::function<void(std::size_t)> convert_row = [&](std::size_t i) {
    for (std::size_t j = 0; j < array.columns; ++j) {
      const std::size_t index = array.fortran_order ? j * array.rows + i : i * array.columns + j;
      std::array<char, sizeof(Stored)> raw{};
      std::memcpy(raw.data(), &array.values[index * raw.size()], raw.size());
      if (array.big_endian) std::reverse(raw.begin(), raw.end());
      (*values)[i * array.columns + j] = static_cast<Value>(std::bit_cast<Stored>(raw));
    }
  };
  tbb::parallel_for(std::size_t{0}, array.rows, convert_row);
  return {{values->data(), array.rows, array.columns}, values};
}

template <class Value>
void write_array(Output& output, std::string_view type, std::string_view shape,
                 std::span<const Value> values) {
  constexpr std::size_t kHeaderLength = 118;  // the values then start at byte 128
  const auto header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  output.write(fmt::format("{}\x01{:c}{:c}{:c}{:<{}}\n", kMagic, 0, kHeaderLength, 0, header,
                           kHeaderLength - 1));
  output.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

data::Rows read_npy(const Bytes& bytes) {
  const Array array = parse_header(bytes.view);
  if (array.type == "f2") return read_as<Half, float>(array, bytes);
  if (array.type == "f4") return read_as<float, float>(array, bytes);
  if (array.type == "f8") return read_as<double, double>(array, bytes);
  if (array.type == "i1") return read_as<std::int8_t, float>(array, bytes);
  if (array.type == "i2") return read_as<std::int16_t, float>(array, bytes);
  if (array.type == "i4") return read_as<std::int32_t, double>(array, bytes);
  if (array.type == "i8") return read_as<std::int64_t, double>(array, bytes);
  if (array.type == "u1" || array.type == "b1") return read_as<std::uint8_t, float>(array, bytes);
  if (array.type == "u2") return read_as<std::uint16_t, float>(array, bytes);
  if (array.type == "u4") return read_as<std::uint32_t, double>(array, bytes);
  if (array.type == "u8") return read_as<std::uint64_t, double>(array, bytes);
  throw DataError(
      fmt::format("the array's type is '{}'; save it as float32 or float64", excerpt(array.type)));
}

void write_npy(Output& output, std::span<const std::int32_t> labels) {
  write_array(output, "<i4", fmt::format("{},", labels.size()), labels);
}

void write_npy(Output& output, const Matrix& matrix) {
  write_array<double>(output, "<f8", fmt::format("{}, {}", matrix.rows, matrix.columns),
                      matrix.values);
}

}  // namespace kentron::io
