#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "data/rows.hpp"
#include "kentron/errors.hpp"

// Reading the parts of a model file. Whatever is absent or of the wrong type is a DataError.

namespace kentron::io {

using Json = nlohmann::ordered_json;

inline const Json& member(const Json& object, const char* key,
                          bool (Json::*has_type)() const noexcept) {
  const auto found = object.find(key);
  if (found == object.end() || !((*found).*has_type)()) {
    throw DataError(fmt::format("'{}' is absent or of the wrong type", key));
  }
  return *found;
}

inline std::string as_text(const Json& value) {
  if (!value.is_string()) throw DataError("a list of texts holds something else");
  return value.get<std::string>();
}

/// JSON has no NaN, and writes null for it.
inline double as_number(const Json& value) {
  if (value.is_null()) return data::kGap;
  if (!value.is_number()) throw DataError("a center, a fill or a total is not a number");
  return value.get<double>();
}

inline std::size_t as_count(const Json& value) {
  if (!value.is_number_unsigned()) throw DataError("a count is not a whole number from 0 up");
  return value.get<std::size_t>();
}

template <class Read>
auto as_list(const Json& list, const Read& read) {
  if (!list.is_array()) throw DataError("a list is something else");
  std::vector<decltype(read(list))> values;
  for (const Json& value : list) values.push_back(read(value));
  return values;
}

template <class Read>
auto list_member(const Json& object, const char* key, const Read& read) {
  return as_list(member(object, key, &Json::is_array), read);
}

inline std::string text_member(const Json& object, const char* key) {
  return member(object, key, &Json::is_string).get<std::string>();
}

inline bool flag_member(const Json& object, const char* key) {
  return member(object, key, &Json::is_boolean).get<bool>();
}

inline double number_member(const Json& object, const char* key) {
  return as_number(member(object, key, &Json::is_primitive));
}

inline std::size_t count_member(const Json& object, const char* key) {
  return as_count(member(object, key, &Json::is_number_unsigned));
}

}  // namespace kentron::io
