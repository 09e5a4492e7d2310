#pragma once

#include <fmt/format.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.hpp"
#include "kentron/errors.hpp"
#include "kentron/table.hpp"

namespace kentron::io {

/// How a date attribute is written: a pattern of Java's SimpleDateFormat. Times that name no zone
/// are local.
class DatePattern {
 public:
  /// A letter that is not known is a DataError.
  explicit DatePattern(std::string_view pattern = "yyyy-MM-dd'T'HH:mm:ss");

  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  /// Milliseconds since 1970.
  [[nodiscard]] std::optional<double> parse(std::string_view text) const;
  [[nodiscard]] std::string format(double milliseconds) const;

 private:
  std::string pattern_;
  /// For strptime and strftime. They know no milliseconds, so the place of those is kept apart.
  std::string format_;
  std::size_t milliseconds_at_ = std::string::npos;
  bool has_zone_ = false;
};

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

/// Runs `work`, and puts the number of the line before the message of a DataError.
template <class Work>
auto about_line(std::string_view text, std::string_view line, Work work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError(fmt::format("line {}: {}", line_of(text, line.data()), error.what()));
  }
}

}  // namespace kentron::io
