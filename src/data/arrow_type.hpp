#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "kentron/arrow.hpp"

namespace kentron::data {

/// How an array holds its values.
struct ArrowStorage {
  enum class Kind { null, boolean, integer, natural, floating, decimal, text, text_view };

  Kind kind = Kind::null;
  /// Of a value, or of a text's offset.
  std::size_t bytes = 0;
};

struct ArrowType {
  static ArrowType of(const ArrowSchema& schema);

  [[nodiscard]] bool is_text() const;
  /// Whether the values are integers that stand for themselves.
  [[nodiscard]] bool is_whole() const;

  ArrowStorage values{};
  /// If the values are in a dictionary.
  std::optional<ArrowStorage> indices{};
  /// A decimal is its integer over ten to this power.
  int scale = 0;
  /// Times are read as milliseconds, and durations as seconds: the integer, by this fraction.
  double times = 1;
  double over = 1;
  bool is_date = false;
  /// What a column of a type that cannot be read holds, such as "lists"; otherwise empty.
  std::string unreadable{};
};

}  // namespace kentron::data
