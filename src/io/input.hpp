#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "kentron/errors.hpp"

namespace kentron::io {

/// Bytes, with whatever keeps them alive: a string or a mapped file.
struct Bytes {
  static Bytes holding(std::string content);

  std::string_view view;
  std::shared_ptr<const void> owner;
};

/// The content of a file, or of standard input for "-", with gzip undone.
Bytes read_file(const std::string& path);

/// Runs `work`, and puts the file's name before the message of a DataError.
template <class Work>
auto about_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError((path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

}  // namespace kentron::io
