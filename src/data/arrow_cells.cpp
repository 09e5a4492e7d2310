#include "data/arrow_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "data/rows.hpp"
#include "data/texts.hpp"

namespace kentron::data {
namespace {

using Kind = ArrowStorage::Kind;

const char* bytes_at(const ArrowArray& array, std::size_t cell, std::size_t size) {
  return static_cast<const char*>(array.buffers[1]) + (array.offset + cell) * size;
}

/// Buffers need not be aligned.
template <class T>
T load(const ArrowArray& array, std::size_t cell) {
  T value;
  std::memcpy(&value, bytes_at(array, cell, sizeof value), sizeof value);
  return value;
}

bool bit_at(const ArrowArray& array, std::size_t buffer, std::size_t cell) {
  const std::size_t bit = array.offset + cell;
  return ((static_cast<const std::uint8_t*>(array.buffers[buffer])[bit / 8] >> bit % 8) & 1) != 0;
}

/// Calls `work` with a zero of the storage's integer type.
template <class Work>
auto with_integer(const ArrowStorage& storage, const Work& work) {
  const bool is_signed = storage.kind != Kind::natural;
  if (storage.bytes == 1) return is_signed ? work(std::int8_t{}) : work(std::uint8_t{});
  if (storage.bytes == 2) return is_signed ? work(std::int16_t{}) : work(std::uint16_t{});
  if (storage.bytes == 4) return is_signed ? work(std::int32_t{}) : work(std::uint32_t{});
  return is_signed ? work(std::int64_t{}) : work(std::uint64_t{});
}

std::size_t size_at(const ArrowStorage& storage, const ArrowArray& array, std::size_t cell) {
  return with_integer(storage, [&]<class T>(T) -> std::size_t { return load<T>(array, cell); });
}

double half_value(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : kGap)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

/// The nearest float64, which is also what its digits give in a text file.
double decimal_value(const ArrowType& type, const ArrowArray& array, std::size_t cell) {
  std::array<std::uint32_t, 8> all{};
  const std::span limbs(all.data(), type.values.bytes / 4);
  std::memcpy(limbs.data(), bytes_at(array, cell, limbs.size_bytes()), limbs.size_bytes());
  const bool negative = limbs.back() >> 31 != 0;
  if (negative) {
    bool carry = true;
    for (std::uint32_t& limb : limbs) {
      limb = ~limb + (carry ? 1 : 0);
      carry = carry && limb == 0;
    }
  }
  std::array<char, 96> text{};
  char* const digits_end = text.data() + 88;
  char* start = digits_end;
  std::size_t used = limbs.size();
  do {
    while (used > 1 && limbs[used - 1] == 0) --used;
    std::uint64_t rest = 0;
    for (std::size_t i = used; i-- > 0; rest %= 10) {
      rest = rest << 32 | limbs[i];
      limbs[i] = static_cast<std::uint32_t>(rest / 10);
    }
    *--start = static_cast<char>('0' + rest);
  } while (used > 1 || limbs[0] != 0);
  const char* end = fmt::format_to(digits_end, "e{}", -type.scale);
  return (negative ? -1 : 1) * number_in({start, end}).value_or(HUGE_VAL);
}

/// Calls `work` with a function from a cell of the array to its number.
template <class Work>
void with_numbers(const ArrowType& type, const ArrowArray& array, const Work& work) {
  const ArrowStorage& storage = type.values;
  if (storage.kind == Kind::decimal) {
    work([&](std::size_t i) { return decimal_value(type, array, i); });
  } else if (storage.kind != Kind::floating) {
    with_integer(storage, [&]<class T>(T) {
      work([&](std::size_t i) {
        return static_cast<double>(load<T>(array, i)) * type.times / type.over;
      });
    });
  } else if (storage.bytes == 2) {
    work([&](std::size_t i) { return half_value(load<std::uint16_t>(array, i)); });
  } else if (storage.bytes == 4) {
    work([&](std::size_t i) -> double { return load<float>(array, i); });
  } else {
    work([&](std::size_t i) { return load<double>(array, i); });
  }
}

/// A short text follows its size. A longer one lies in one of the buffers after the views.
std::string_view viewed_text(const ArrowArray& array, std::size_t cell) {
  constexpr std::size_t kLongestInline = 12;
  struct View {
    std::uint32_t size, prefix, buffer, offset;
  };
  const auto view = load<View>(array, cell);
  if (view.size <= kLongestInline) {
    return {bytes_at(array, cell, sizeof view) + sizeof view.size, view.size};
  }
  return {static_cast<const char*>(array.buffers[2 + view.buffer]) + view.offset, view.size};
}

}  // namespace

bool has_value(const ArrowArray& array, std::size_t cell) {
  return array.null_count == 0 || array.buffers[0] == nullptr || bit_at(array, 0, cell);
}

std::optional<std::size_t> ArrowCells::place_of(std::size_t row) const {
  if (type_.values.kind == Kind::null || !has_value(array_, first_ + row)) return std::nullopt;
  if (!type_.indices) return first_ + row;
  const std::size_t index = size_at(*type_.indices, array_, first_ + row);
  if (index >= entries()) throw DataError("the Arrow data has an index outside its dictionary");
  return has_value(values(), index) ? std::optional(index) : std::nullopt;
}

void ArrowCells::read_numbers(std::size_t first, std::span<double> numbers) const {
  const bool is_dense = !type_.indices && type_.values.kind != Kind::null && array_.null_count == 0;
  with_numbers(type_, values(), [&](const auto& number_at) {
    if (is_dense) {
      for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = number_at(first_ + first + i);
      return;
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::optional<std::size_t> place = place_of(first + i);
      numbers[i] = place ? number_at(*place) : kGap;
    }
  });
}

std::string_view ArrowCells::text_at(std::size_t place, Digits& digits) const {
  const ArrowArray& array = values();
  const ArrowStorage& storage = type_.values;
  if (storage.kind == Kind::boolean) return bit_at(array, 1, place) ? "True" : "False";
  if (storage.kind == Kind::text_view) return viewed_text(array, place);
  if (storage.kind == Kind::text) {
    const std::size_t start = size_at(storage, array, place);
    return {static_cast<const char*>(array.buffers[2]) + start,
            size_at(storage, array, place + 1) - start};
  }
  return {digits.data(), with_integer(storage, [&]<class T>(T) {
            return std::to_chars(digits.begin(), digits.end(), load<T>(array, place)).ptr;
          })};
}

}  // namespace kentron::data
