#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::data {

enum class Role { numeric, left_out };
enum class Scaling { standard, range, none };

std::string_view name_of(Role role);
std::string_view name_of(Scaling scaling);
/// An unknown name is an OptionError.
Scaling parse_scaling(std::string_view name);

struct Column {
  std::string name;
  Role role = Role::numeric;
  /// Why the column is left out.
  std::string reason{};
  /// The fit sees (value - offset) / scale.
  double offset = 0;
  double scale = 1;
  /// In the data's own units, where it has been measured.
  std::optional<double> mean{};
};

/// The names of a file's columns, which are all different.
struct Header {
  std::vector<std::string> names;
  /// False if the file has none, and the names are column1, column2...
  bool in_file = false;
};

/// How the columns of a file become the columns that are clustered.
struct Schema {
  /// The positions of the columns that are clustered.
  [[nodiscard]] std::vector<std::size_t> used() const;

  std::vector<Column> columns;
  bool has_header = false;
  Scaling scaling = Scaling::none;
};

/// All that is needed to label another file. The centers are in scaled units.
struct TableModel {
  Schema schema;
  Model model;
};

/// The columns that the user named.
struct Selection {
  std::vector<std::string> columns;
  std::vector<std::string> ignore;
  std::string weights;
};

/// The name of a column that has none. `position` counts from 0.
std::string default_name(std::size_t position);

/// The position of the column of this name; a DataError that lists the names if there is none.
std::size_t find_column(const Header& header, std::string_view name);

/// A schema with roles, and as yet no scaling.
Schema choose_columns(const Header& header, const Selection& selection);

/// Where another file has each used column: by name if both have a header, or else by position.
std::vector<std::size_t> match_columns(const Schema& schema, const Header& header);

}  // namespace kentron::data
