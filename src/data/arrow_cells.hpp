#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "data/arrow_type.hpp"

namespace kentron::data {

/// Whether the array's cell, counted from its offset, is not null.
bool has_value(const ArrowArray& array, std::size_t cell);

/// One column of one record batch.
class ArrowCells {
 public:
  /// Room for the digits of an integer.
  using Digits = std::array<char, 24>;

  ArrowCells(const ArrowType& type, const ArrowArray& batch, std::size_t column)
      : type_(type), array_(*batch.children[column]), first_(batch.offset) {}

  /// Reads the rows from `first` on. A null is NaN. The type must not be text.
  void read_numbers(std::size_t first, std::span<double> numbers) const;

  /// Where `text_at` finds the row's value, or nothing for a null. Rows with one entry of a
  /// dictionary have one place.
  [[nodiscard]] std::optional<std::size_t> place_of(std::size_t row) const;
  /// The number of places if there is a dictionary, and otherwise 0.
  [[nodiscard]] std::size_t entries() const { return type_.indices ? values().length : 0; }
  /// The type must be text or whole.
  [[nodiscard]] std::string_view text_at(std::size_t place, Digits& digits) const;

 private:
  [[nodiscard]] const ArrowArray& values() const {
    return type_.indices ? *array_.dictionary : array_;
  }

  const ArrowType& type_;
  const ArrowArray& array_;
  std::size_t first_;
};

}  // namespace kentron::data
