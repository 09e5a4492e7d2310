#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "io/text.hpp"

namespace kentron::cli {

constexpr std::chrono::milliseconds kDrawInterval(100);
constexpr const char* kEraseLine = "\r\x1b[K";

void tell(std::string_view kind, std::string_view message) {
  std::fputs(fmt::format("kentron: {}: {}\n", kind, io::printable(message)).c_str(), stderr);
}

ProgressBar::ProgressBar(const FitOptions& options)
    : options_(options), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs(kEraseLine, stderr);
}

double ProgressBar::fraction_done(const Progress& progress) {
  const auto step = static_cast<double>(progress.step);
  if (progress.stage == Progress::Stage::seeding) return step / options_.k;
  if (progress.step <= 1) {
    first_moved_ = progress.moved;
    settled_ = 0;
  }
  // The number of moving rows falls about geometrically, so its logarithm makes a steady bar.
  const double by_moves = 1 - std::log(progress.moved + 1) / std::log(first_moved_ + 2);
  return settled_ = std::max({settled_, by_moves, step / options_.max_iter});
}

void ProgressBar::show(const Progress& progress) {
  if (!on_terminal_) return;
  const double fraction = std::clamp(fraction_done(progress), 0.0, 1.0);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + kDrawInterval;

  constexpr std::size_t kWidth = 20;
  std::string line =
      fmt::format("{}[{:<{}}] ", kEraseLine,
                  std::string(static_cast<std::size_t>(fraction * kWidth), '#'), kWidth);
  if (options_.restarts > 1) {
    line += fmt::format("run {} of {}, ", progress.run, options_.restarts);
  }
  line += progress.stage == Progress::Stage::seeding
              ? fmt::format("center {} of {}", progress.step, options_.k)
              : fmt::format("iteration {}, {} moved", progress.step, progress.moved);
  std::fputs(line.c_str(), stderr);
  drawn_ = true;
}

}  // namespace kentron::cli
