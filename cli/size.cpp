#include "size.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>

#include "data/texts.hpp"

namespace kentron::cli {

// CLI11's transformer takes no fractions.
std::size_t parse_size(const std::string& option, const std::string& text) {
  static const std::map<std::string, double> kUnits{
      {"", 1},       {"b", 1},        {"k", 0x1p10},   {"m", 0x1p20},   {"g", 0x1p30},
      {"t", 0x1p40}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40},
      {"kb", 1e3},   {"mb", 1e6},     {"gb", 1e9},     {"tb", 1e12}};
  double number = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const auto unit = kUnits.find(data::lower_case(data::trimmed(end)));
  const double bytes = unit == kUnits.end() ? 0 : number * unit->second;
  if (bytes >= 1 && bytes < 0x1p62) return static_cast<std::size_t>(bytes);
  throw OptionError(fmt::format("{} must be a size such as 512M or 2G, not '{}'", option, text));
}

}  // namespace kentron::cli
