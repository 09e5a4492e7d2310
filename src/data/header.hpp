#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kentron/table_model.hpp"

namespace kentron::data {

/// The names of a table's columns, which are all different.
struct Header {
  static Header of(const Table& table);

  /// The keys point into `names`.
  [[nodiscard]] std::unordered_map<std::string_view, std::size_t> positions() const;
  /// Where each of these different names is: as it is written, or else in the one other spelling
  /// that has its `name_key`.
  [[nodiscard]] std::vector<std::optional<std::size_t>> find(
      std::span<const std::string> wanted) const;
  /// `base`, or if that is taken, `base` with _2 or the next number that is free.
  [[nodiscard]] std::string new_name(std::string_view base) const;

  std::vector<std::string> names;
  /// False if the file has none, and the names are column1, column2...
  bool in_file = false;
};

/// The name of a column that has none. `position` counts from 0.
std::string default_name(std::size_t position);

/// The position of the column of just this name; a DataError that offers others if there is none.
std::size_t find_column(const Header& header, std::string_view name);

/// What the options say of one column.
struct Choice {
  /// Why it is left out, if it is.
  std::string_view reason{};
  /// Whether it is clustered whatever it looks like.
  bool asked_for = false;
  bool categorical = false;
  bool weights = false;
};

std::vector<Choice> choices_for(const Header& header, const TableOptions& options);

/// Where another table has each used column: by name if both have a header, or else by position.
std::vector<std::size_t> match_columns(const TableModel& model, const Header& header);

}  // namespace kentron::data
