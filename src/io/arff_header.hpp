#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/date_pattern.hpp"
#include "io/text.hpp"
#include "kentron/table.hpp"

namespace kentron::io {

struct ArffHeader {
  std::string relation;
  /// Nominal attributes are `declared` texts, and string attributes are texts with no values yet.
  std::vector<Column> columns;
  /// By column.
  std::map<std::size_t, DatePattern> dates;
  /// Points into the text that was read.
  std::string_view data_line;
};

/// Whether the text begins with @relation, comments aside.
bool is_arff(std::string_view text);

ArffHeader read_arff_header(std::string_view text);

}  // namespace kentron::io
