#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string>

#include "kentron/errors.hpp"

namespace kentron::image {

/// Turns the errors of libpng and libjpeg into exceptions, which may not pass through C code.
class Trap {
 public:
  /// `context` goes before the library's message.
  explicit Trap(const char* context) : context_(context) {}

  /// `spring` leaves `work` by a jump, so nothing in it may need a destructor during a call into
  /// the library.
  template <class Work>
  void run(const Work& work) {
    if (setjmp(place_) != 0) throw DataError(std::string(context_) + ": " + message_.data());
    work();
  }

  [[noreturn]] void spring(const char* message) {
    std::snprintf(message_.data(), message_.size(), "%s", message);
    std::longjmp(place_, 1);
  }

 private:
  const char* context_;
  std::jmp_buf place_{};
  std::array<char, 256> message_{};
};

}  // namespace kentron::image
