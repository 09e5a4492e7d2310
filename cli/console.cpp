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

void tell_all(std::string_view kind, const std::vector<std::string>& messages) {
  for (const std::string& message : messages) tell(kind, message);
}

ProgressBar::ProgressBar(const FitOptions& options)
    : options_(options), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs(kEraseLine, stderr);
}

double ProgressBar::fraction_done(const Progress& progress) {
  if (const auto& range = options_.k_range) {
    if (progress.stage == Progress::Stage::iterating && progress.step == 1) ++tried_;
    // An open range doubles as it goes.
    std::size_t all = range->values.size();
    while (all < tried_) all *= 2;
    return static_cast<double>(tried_) / static_cast<double>(all);
  }
  // The search cannot tell how long it will take.
  if (progress.stage == Progress::Stage::searching) return 0.5;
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

std::string ProgressBar::step_text(const Progress& progress) const {
  if (options_.k_range) return fmt::format("choosing k, {} tried", tried_);
  if (progress.stage == Progress::Stage::searching) return "searching for better centers";
  if (progress.stage == Progress::Stage::iterating) {
    return fmt::format("iteration {}, {} moved", progress.step, progress.moved);
  }
  return fmt::format("center {} of {}", std::min(progress.step, options_.k), options_.k);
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
  line += step_text(progress);
  std::fputs(line.c_str(), stderr);
  drawn_ = true;
}

}  // namespace kentron::cli
