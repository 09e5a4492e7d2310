#include "data/arrow_type.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace kentron::data {
namespace {

using Kind = ArrowStorage::Kind;

/// The letters stand for sizes of 1, 2, 4 and 8 bytes.
std::optional<ArrowStorage> plain_storage(std::string_view format) {
  constexpr std::array<std::pair<std::string_view, Kind>, 4> kLetters{{{"csil", Kind::integer},
                                                                       {"CSIL", Kind::natural},
                                                                       {" efg", Kind::floating},
                                                                       {"  uU", Kind::text}}};
  if (format == "n") return ArrowStorage{Kind::null};
  if (format == "b") return ArrowStorage{Kind::boolean};
  if (format == "vu") return ArrowStorage{Kind::text_view};
  for (const auto& [letters, kind] : kLetters) {
    const std::size_t at = format.size() == 1 ? letters.find(format) : std::string_view::npos;
    if (at < letters.size()) return ArrowStorage{kind, std::size_t{1} << at};
  }
  return std::nullopt;
}

/// "d:precision,scale", with ",bits" unless those are 128.
std::optional<ArrowType> decimal_type(const char* format) {
  int scale = 0;
  std::size_t bits = 128;
  if (std::sscanf(format, "d:%*d,%4d,%3zu", &scale, &bits) < 1) return std::nullopt;
  if (bits != 32 && bits != 64 && bits != 128 && bits != 256) return std::nullopt;
  return ArrowType{.values = {Kind::decimal, bits / 8}, .scale = scale};
}

/// "t", then a letter for a date, a time, a timestamp or a duration, then one for the unit.
std::optional<ArrowType> time_type(std::string_view format) {
  constexpr std::array<double, 4> kInASecond{1, 1e3, 1e6, 1e9};
  if (format == "tdD")
    return ArrowType{.values = {Kind::integer, 4}, .times = 864e5, .is_date = true};
  if (format.size() < 3 || format[0] != 't' || format.find_first_of("dtsD", 1) != 1) {
    return std::nullopt;
  }
  const std::size_t unit = std::string_view("smun").find(format[2]);
  if (unit >= kInASecond.size()) return std::nullopt;
  const ArrowStorage values{Kind::integer, format == "tts" || format == "ttm" ? 4U : 8U};
  if (format[1] == 'D') return ArrowType{.values = values, .over = kInASecond[unit]};
  if (unit == 0) return ArrowType{.values = values, .times = 1e3, .is_date = true};
  return ArrowType{.values = values, .over = kInASecond[unit - 1], .is_date = true};
}

/// The metadata is a count, and then each key and each value after its length.
std::string_view extension_name(const char* metadata) {
  const auto next_count = [&metadata] {
    std::int32_t count = 0;
    std::memcpy(&count, metadata, sizeof count);
    metadata += sizeof count;
    return count;
  };
  const auto next_text = [&] {
    const std::int32_t size = next_count();
    metadata += size;
    return std::string_view(metadata - size, size);
  };
  for (std::int32_t left = metadata == nullptr ? 0 : next_count(); left > 0; --left) {
    const std::string_view key = next_text();
    const std::string_view value = next_text();
    if (key == "ARROW:extension:name") return value;
  }
  return {};
}

std::string contents_of(std::string_view format) {
  if (format == "+s" || format == "+m") return "records";
  if (format.starts_with("+w") || (format.starts_with('+') && format.find_first_of("lL") <= 2)) {
    return "lists";
  }
  if (format == "z" || format == "Z" || format == "vz" || format.starts_with("w:")) return "bytes";
  return fmt::format("values of the Arrow format '{:.40}'", format);
}

}  // namespace

ArrowType ArrowType::of(const ArrowSchema& schema) {
  // An extension gives its storage another meaning: the integers may be months, for instance.
  if (const std::string_view name = extension_name(schema.metadata); !name.empty()) {
    return {.unreadable = fmt::format("values of the type {:.40}", name)};
  }
  const std::optional<ArrowStorage> plain = plain_storage(schema.format);
  if (schema.dictionary != nullptr) {
    ArrowType type = of(*schema.dictionary);
    if (type.indices || !plain) return {.unreadable = "nested dictionaries"};
    type.indices = plain;
    return type;
  }
  if (plain) return {.values = *plain};
  if (const auto decimal = decimal_type(schema.format)) return *decimal;
  return time_type(schema.format).value_or(ArrowType{.unreadable = contents_of(schema.format)});
}

bool ArrowType::is_text() const {
  return values.kind == Kind::text || values.kind == Kind::text_view ||
         values.kind == Kind::boolean;
}

bool ArrowType::is_whole() const {
  return (values.kind == Kind::integer || values.kind == Kind::natural) && !is_date && over == 1;
}

}  // namespace kentron::data
