#include "io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "io/text.hpp"
#include "kentron/errors.hpp"

namespace kentron::io {
namespace {

namespace fs = std::filesystem;

// A signal handler can neither lock nor allocate, so what it needs is kept in fixed slots.
std::array<std::atomic<const char*>, 16> temporaries;
std::atomic<bool> renaming;

void replace_temporary(const char* old_name, const char* new_name) {
  for (auto& slot : temporaries) {
    const char* expected = old_name;
    if (slot.compare_exchange_strong(expected, new_name)) return;
  }
}

void clean_up_and_die(int signal_number) {
  if (renaming) return;  // the work is done, and stopping now would leave half of the outputs
  for (const auto& slot : temporaries) {
    if (const char* name = slot) unlink(name);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

/// Whether both name one regular file. "-" stands for the given stream.
bool same_file(const std::string& output, const std::string& other, int other_stream) {
  const auto inspect = [](const std::string& path, int stream, struct stat& status) {
    return (path == "-" ? fstat(stream, &status) : stat(path.c_str(), &status)) == 0;
  };
  struct stat first {};
  struct stat second {};
  return inspect(output, STDOUT_FILENO, first) && inspect(other, other_stream, second) &&
         S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/// The path with links followed, so that a link is written through and not replaced.
fs::path resolve(const std::string& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), failure);
  return failure ? fs::path(path) : resolved;
}

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// A file that no kill can leave behind, and that can be named later. Negative where the system
/// has none.
int open_nameless(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor < 0 || access(path_of(descriptor).c_str(), F_OK) == 0) return descriptor;
  ::close(descriptor);
  return -1;
}

}  // namespace

bool has_extension(std::string_view path, std::string_view extension) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  return path.size() >= extension.size() && strncasecmp(&path[path.size() - extension.size()],
                                                        extension.data(), extension.size()) == 0;
}

Output::Output(std::string path) : path_(std::move(path)), target_(resolve(path_)) {}

Output::~Output() {
  if (file_ != nullptr) gzclose(file_);
  if (nameless_ >= 0) ::close(nameless_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  replace_temporary(temporary_.c_str(), nullptr);
}

int Output::open_descriptor() {
  if (path_ == "-") return dup(STDOUT_FILENO);
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return -1;
  if (exists && !S_ISREG(old.st_mode)) return ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (exists && access(path_.c_str(), W_OK) != 0) return -1;

  nameless_ = open_nameless(target_.parent_path());
  const int descriptor = nameless_ >= 0 ? dup(nameless_) : open_temporary();
  const mode_t mask = umask(0);
  umask(mask);
  if (descriptor >= 0) fchmod(descriptor, exists ? old.st_mode & 0777 : 0666 & ~mask);
  return descriptor;
}

int Output::open_temporary() {
  temporary_ = target_.parent_path() / ".kentron-XXXXXX";
  replace_temporary(nullptr, temporary_.c_str());
  return mkstemp(temporary_.data());
}

/// A link replaces no file, so it is made under a name that has just been free.
void Output::give_name() {
  if (nameless_ < 0) return;
  const int placeholder = open_temporary();
  if (placeholder < 0) fail();
  ::close(placeholder);
  unlink(temporary_.c_str());
  const std::string file = path_of(nameless_);
  if (linkat(AT_FDCWD, file.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
}

void Output::write(std::string_view bytes) {
  std::string harmless;
  if (is_terminal_) bytes = harmless = printable(bytes, "\t\r\n");
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void Output::close() {
  if (file_ != nullptr && gzclose(std::exchange(file_, nullptr)) != Z_OK) fail();
}

void Output::move_into_place() {
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  replace_temporary(temporary_.c_str(), nullptr);
  temporary_.clear();
}

void Output::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_ == "-" ? "to standard output" : path_,
                          std::strerror(errno)));
}

Output* Outputs::open(const std::string& path) {
  if (path.empty()) return nullptr;
  for (const std::string& input : inputs_) {
    if (same_file(path, input, STDIN_FILENO)) {
      throw OptionError(fmt::format("the output {} would overwrite an input", path));
    }
  }
  for (const Output& other : outputs_) {
    if (path == "-" && other.path_ == "-") {
      throw OptionError("only one result can go to standard output");
    }
    const bool is_file = other.nameless_ >= 0 || !other.temporary_.empty();
    if ((is_file && other.target_ == resolve(path)) ||
        same_file(path, other.path_, STDOUT_FILENO)) {
      throw OptionError(
          fmt::format("two outputs would go to {}", path == "-" ? other.path_ : path));
    }
  }
  Output& output = outputs_.emplace_back(path);
  const int descriptor = output.open_descriptor();
  if (descriptor < 0) output.fail();
  output.is_terminal_ = isatty(descriptor) != 0;
  output.file_ = gzdopen(descriptor, path.ends_with(".gz") ? "wb" : "wbT");  // T: as it is
  if (output.file_ == nullptr) output.fail();
  return &output;
}

void Outputs::commit() {
  for (Output& output : outputs_) output.close();
  for (Output& output : outputs_) output.give_name();
  renaming = true;
  for (Output& output : outputs_) output.move_into_place();
  renaming = false;
}

void remove_temporaries_on_signals() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGBUS, SIGXCPU}) {
    const bool was_ignored = std::signal(signal_number, clean_up_and_die) == SIG_IGN;
    if (was_ignored) std::signal(signal_number, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails, with a message
}

}  // namespace kentron::io
