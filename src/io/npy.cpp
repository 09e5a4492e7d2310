#include "io/npy.hpp"

#include <fmt/format.h>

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
  std::string type;  ///< as "f4", without the byte order
  bool big_endian = false;
  bool fortran_order = false;
  std::size_t rows = 0;
  std::size_t columns = 1;
  PagedBytes values;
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

Array parse_header(const PagedBytes& file) {
  const Bytes start = Bytes::of(file, 0, kBlockBytes);
  std::string_view bytes = start.view;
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
  if (array.rows > 0 && array.columns == 0) throw DataError("there are no columns");
  const std::size_t offset = 8 + length_bytes + length;
  array.values = file.slice(offset, file.size() - offset);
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

/// The stored values of some rows, in the array's order.
PagedBytes values_of_rows(const Array& array, std::size_t size, std::size_t first,
                          std::size_t count) {
  if (!array.fortran_order || count == array.rows) {
    return array.values.slice(first * array.columns * size, count * array.columns * size);
  }
  PagedBytes gathered = PagedBytes::allocate(Memory::unlimited(), count * array.columns * size);
  tbb::parallel_for(std::size_t{0}, array.columns, [&](std::size_t j) {
    array.values.read((j * array.rows + first) * size, count * size,
                      gathered.pin(j * count * size, count * size).data());
  });
  return gathered;
}

template <class Stored, class Value>
void convert(const Array& array, std::size_t first, const Window& out) {
  const std::size_t count = out.rows.rows;
  const Bytes values = Bytes::of(values_of_rows(array, sizeof(Stored), first, count));
  const std::size_t row_step = array.fortran_order ? 1 : array.columns;
  const std::size_t column_step = array.fortran_order ? count : 1;
  fill_rows(out, [&](std::size_t i, auto* row) {
    for (std::size_t j = 0; j < array.columns; ++j) {
      std::array<char, sizeof(Stored)> raw{};
      std::memcpy(raw.data(), &values.view[(i * row_step + j * column_step) * raw.size()],
                  raw.size());
      if (array.big_endian) std::reverse(raw.begin(), raw.end());
      row[j] = static_cast<Value>(std::bit_cast<Stored>(raw));
    }
  });
}

template <class Stored, class Value>
StoredArray read_as(const Array& array) {
  if (array.rows > 0 && array.values.size() / sizeof(Stored) / array.columns < array.rows) {
    throw DataError(fmt::format(
        "the file is truncated: its header claims {} rows of {} values, but only {} bytes follow",
        array.rows, array.columns, array.values.size()));
  }
  if (array.rows == 0 && !array.values.empty()) {
    throw DataError(
        fmt::format("its header claims no rows, but {} bytes follow", array.values.size()));
  }
  if (array.values.size() > array.rows * array.columns * sizeof(Stored)) {
    throw DataError("the file goes on after its array; save one array in each .npy file");
  }
  const auto address = reinterpret_cast<std::uintptr_t>(Bytes::of(array.values, 0, 1).view.data());
  const bool lies_well = std::is_same_v<Stored, Value> && address % alignof(Value) == 0 &&
                         !array.big_endian && !array.fortran_order;
  return {std::is_same_v<Value, float> ? ElementType::float32 : ElementType::float64, array.rows,
          array.columns, lies_well ? array.values : PagedBytes(),
          std::bind_front(convert<Stored, Value>, array)};
}

template <class Value>
void write_array(Output& output, std::string_view type, std::string_view shape,
                 const Paged<Value>& values) {
  constexpr std::size_t kHeaderLength = 118;  // the values then start at byte 128
  const auto header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  output.write(fmt::format("{}\x01{:c}{:c}{:c}{:<{}}\n", kMagic, 0, kHeaderLength, 0, header,
                           kHeaderLength - 1));
  constexpr std::size_t kStep = kBlockBytes / sizeof(Value);
  for (std::size_t first = 0; first < values.size(); first += kStep) {
    const Pinned<Value> some = values.pin(first, std::min(kStep, values.size() - first));
    output.write({reinterpret_cast<const char*>(some.data()), some.size_bytes()});
  }
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(kMagic); }

StoredArray describe_npy(const PagedBytes& file) {
  const Array array = parse_header(file);
  if (array.type == "f2") return read_as<Half, float>(array);
  if (array.type == "f4") return read_as<float, float>(array);
  if (array.type == "f8") return read_as<double, double>(array);
  if (array.type == "i1") return read_as<std::int8_t, float>(array);
  if (array.type == "i2") return read_as<std::int16_t, float>(array);
  if (array.type == "i4") return read_as<std::int32_t, double>(array);
  if (array.type == "i8") return read_as<std::int64_t, double>(array);
  if (array.type == "u1" || array.type == "b1") return read_as<std::uint8_t, float>(array);
  if (array.type == "u2") return read_as<std::uint16_t, float>(array);
  if (array.type == "u4") return read_as<std::uint32_t, double>(array);
  if (array.type == "u8") return read_as<std::uint64_t, double>(array);
  throw DataError(
      fmt::format("the array's type is '{}'; save it as float32 or float64", excerpt(array.type)));
}

void write_npy(Output& output, const Paged<std::int32_t>& labels) {
  write_array(output, "<i4", fmt::format("{},", labels.size()), labels);
}

void write_npy(Output& output, const Matrix& matrix) {
  write_array<double>(output, "<f8", fmt::format("{}, {}", matrix.rows, matrix.columns),
                      std::span(matrix.values));
}

}  // namespace kentron::io
