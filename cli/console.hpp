#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "kentron/options.hpp"

namespace kentron::cli {

/// Prints one line such as "kentron: error: ..." on stderr.
void tell(std::string_view kind, std::string_view message);
void tell_all(std::string_view kind, const std::vector<std::string>& messages);

/// One line on stderr, if that is a terminal. It is erased at the end.
class ProgressBar {
 public:
  explicit ProgressBar(const FitOptions& options);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  double fraction_done(const Progress& progress);
  [[nodiscard]] std::string step_text(const Progress& progress) const;

  const FitOptions& options_;
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
  std::size_t first_moved_ = 0;
  double settled_ = 0;
  /// Under a range of k, how many have reached their last run of Lloyd's algorithm.
  std::size_t tried_ = 0;
};

}  // namespace kentron::cli
