#include "group/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <functional>
#include <utility>

#include "kentron/errors.hpp"

namespace kentron::group {
namespace {

constexpr std::string_view kMagic = "kentron checkpoint\n";

/// What comes before each reply.
struct Entry {
  std::uint64_t request_hash;
  std::uint64_t reply_hash;
  std::uint64_t size;
};

std::uint64_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)) {
  // Replies hold some rows of the data, so only the owner may read them.
  const int descriptor = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (descriptor < 0) fail(std::strerror(errno));
  file_.reset(fdopen(descriptor, "a+b"));
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail("another fit is using it");
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) fail("it is not a plain file");
  size_ = status.st_size;
  std::string start(kMagic.size(), 0);
  place_ = std::fread(start.data(), 1, start.size(), file_.get());
  if (size_ > 0 && start != kMagic) fail("it is some other file, which is left as it is");
}

Journal::~Journal() {
  if (empty()) unlink(path_.c_str());
}

bool Journal::empty() const { return size_ <= kMagic.size(); }

std::optional<std::string> Journal::replay(std::string_view request) {
  Entry entry{};
  if (size_ < place_ + sizeof entry || std::fread(&entry, sizeof entry, 1, file_.get()) != 1)
    return std::nullopt;
  // A fit may have been killed while it wrote the last entry.
  std::string reply(std::min(entry.size, size_ - place_), 0);
  reply.resize(std::fread(reply.data(), 1, reply.size(), file_.get()));
  if (hash_of(reply) != entry.reply_hash) {
    cut();
    return std::nullopt;
  }
  if (entry.request_hash != hash_of(request)) {
    fail("it was made with other data, other options or another version; remove it to start anew");
  }
  place_ += sizeof entry + reply.size();
  return reply;
}

void Journal::record(std::string_view request, std::string_view reply) {
  cut();
  const Entry entry{hash_of(request), hash_of(reply), reply.size()};
  const std::string_view head(reinterpret_cast<const char*>(&entry), sizeof entry);
  for (const std::string_view bytes : {place_ == 0 ? kMagic : "", head, reply}) {
    size_ = place_ += std::fwrite(bytes.data(), 1, bytes.size(), file_.get());
  }
  if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) fail(std::strerror(errno));
}

void Journal::clear() {
  place_ = 0;
  cut();
}

/// Ends the file at `place_`.
void Journal::cut() {
  if (size_ > place_ && ftruncate(fileno(file_.get()), static_cast<off_t>(place_)) != 0)
    fail(std::strerror(errno));
  size_ = place_;
  std::fseek(file_.get(), 0, SEEK_END);
}

void Journal::fail(std::string_view why) const {
  throw StorageError(fmt::format("the checkpoint {} cannot be used: {}", path_, why));
}

}  // namespace kentron::group
