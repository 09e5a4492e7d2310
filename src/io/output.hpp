#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace kentron::io {

/// Whether the name, less any ".gz", ends in `extension`, in either case.
bool has_extension(std::string_view path, std::string_view extension);

/// A file that is written without a name, or else under a temporary one. "-", pipes and devices are
/// written directly. A name that ends in ".gz" gets gzip.
class Output {
 public:
  explicit Output(std::string path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  [[nodiscard]] const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  /// Fails now if what was written finds no room.
  void close();

 private:
  friend class Outputs;

  int open_descriptor();
  int open_temporary();

  void give_name();
  void move_into_place();
  [[noreturn]] void fail() const;

  std::string path_;
  std::filesystem::path target_;
  std::string temporary_;
  int nameless_ = -1;
  gzFile_s* file_ = nullptr;
  bool is_terminal_ = false;
};

/// The outputs of one command. None appears before `commit`, which makes all of them appear.
class Outputs {
 public:
  explicit Outputs(std::vector<std::string> inputs) : inputs_(std::move(inputs)) {}

  /// Fails now if the file cannot be written, or is an input or another output.
  /// An empty path gives null.
  Output* open(const std::string& path);
  void commit();

 private:
  std::vector<std::string> inputs_;
  std::list<Output> outputs_;
};

/// Makes the signals that end a process, such as Ctrl-C, remove the temporary files first.
void remove_temporaries_on_signals();

}  // namespace kentron::io
