#include "io/parts.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "io/output.hpp"

namespace kentron::io {
namespace {

namespace fs = std::filesystem;

/// Such as _SUCCESS, _temporary and .DS_Store, and what Excel keeps beside an open workbook.
bool is_hidden(std::string_view name) {
  return name.starts_with('.') || name.starts_with('_') || name.starts_with("~$");
}

bool is_data(std::string_view name) {
  constexpr std::array kOthers{".crc", ".md5", ".sha256", ".json", ".md", ".html", ".log", "~"};
  const auto ends_it = [name](const char* ending) { return has_extension(name, ending); };
  return !name.starts_with("README") && std::ranges::none_of(kOthers, ends_it);
}

std::vector<std::string> data_files_in(const std::string& folder) {
  std::vector<std::string> files;
  try {
    for (fs::recursive_directory_iterator entry(folder,
                                                fs::directory_options::follow_directory_symlink);
         entry != end(entry); ++entry) {
      const std::string name = entry->path().filename();
      if (is_hidden(name)) {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory() && is_data(name)) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& failure) {
    throw DataError(file_says(folder, "cannot be read: " + failure.code().message()));
  }
  if (files.empty()) throw DataError(file_says(folder, "the folder has no data files"));
  std::ranges::sort(files, [](const std::string& one, const std::string& other) {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  });
  return files;
}

}  // namespace

std::vector<std::string> list_parts(std::span<const std::string> paths) {
  std::vector<std::string> parts;
  for (const std::string& path : paths) {
    std::error_code failure;
    if (path == "-" || !fs::is_directory(path, failure)) {
      parts.push_back(path);
    } else {
      std::ranges::move(data_files_in(path), std::back_inserter(parts));
    }
  }
  return parts;
}

std::vector<Part> open_parts(std::span<const std::string> paths, const Memory& memory) {
  Spool spool(memory);
  std::vector<Part> parts;
  for (const std::string& path : paths) {
    const std::string name = paths.size() > 1 ? path : "";
    Part part = about_file(name, [&] { return Part::open(path, spool); });
    part.name = name;
    if (name.empty() || !part.bytes.empty()) parts.push_back(std::move(part));
  }
  if (parts.empty()) throw DataError("there are no rows");
  const std::size_t bytes = total_bytes(parts);
  if (parts.size() > kMostMappedParts || memory.window_bytes(bytes) < bytes) return parts;
  if (const std::shared_ptr<void> claim = memory.claim(bytes)) {
    for (Part& part : parts) part.bytes = part.bytes.held(claim);
  }
  return parts;
}

std::size_t total_bytes(std::span<const Part> parts) {
  std::size_t bytes = 0;
  for (const Part& part : parts) bytes += part.bytes.size();
  return bytes;
}

}  // namespace kentron::io
