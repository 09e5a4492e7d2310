#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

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

}  // namespace kentron::io
