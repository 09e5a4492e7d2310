#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <functional>
#include <string>
#include <vector>

#include "io/csv_cells.hpp"
#include "kentron/errors.hpp"

// The kinds of values that options take. CLI11 is slow to compile, so one file includes this.

namespace kentron::cli {

using Setter = std::function<void(const std::string&)>;

inline CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& kind,
                             const std::string& help, const Setter& set) {
  return app.add_option_function<std::string>(name, set, help)->type_name(kind);
}

/// Stricter than CLI11, which reads 010 as octal, wraps -1 around and clamps what overflows.
template <class Number>
Number parse_number(const std::string& option, const std::string& text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure == std::errc() && end == text.data() + text.size()) return number;
  const char* kind = std::is_floating_point_v<Number> ? "a number"
                     : std::is_signed_v<Number>       ? "a whole number"
                                                      : "a whole number from 0 up";
  const bool too_large = failure == std::errc::result_out_of_range;
  throw OptionError(too_large ? fmt::format("{} is out of range: {}", option, text)
                              : fmt::format("{} must be {}, not '{}'", option, kind, text));
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const std::string& name, Number& number,
                        const std::string& help) {
  return add_text(app, name, "N", fmt::format("{} (default: {})", help, number),
                  [&number, name](auto& text) { number = parse_number<Number>(name, text); });
}

inline void add_path(CLI::App& app, const std::string& name, std::string& path,
                     const std::string& help) {
  const bool is_positional = !name.starts_with('-');
  add_text(app, name, is_positional ? "" : "FILE", help, [&path, name](auto& text) {
    if (text.empty()) throw OptionError(name + " needs a file name");
    path = text;
  })->required(is_positional);
}

inline void add_paths(CLI::App& app, const std::string& name, std::vector<std::string>& paths,
                      const std::string& help) {
  app.add_option(name, paths, help)->type_name("")->required()->each([name](const auto& text) {
    if (text.empty()) throw OptionError(name + " needs a file name");
  });
}

inline void add_names(CLI::App& app, const std::string& name, std::vector<std::string>& names,
                      const std::string& help) {
  // Split as CSV is, so that a name with a comma can be quoted.
  const auto add = [&names, name](const std::string& list) {
    io::Record record;
    if (!io::RecordReader(list, ',').next(record)) throw OptionError(name + " needs a column name");
    for (const io::Cell& cell : record.cells) names.push_back(cell.value());
  };
  app.add_option(name, help)->type_name("A,B")->take_all()->each(add);
}

}  // namespace kentron::cli
