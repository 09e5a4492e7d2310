#pragma once

#include <string>
#include <string_view>

#include "group/worker_state.hpp"

namespace kentron::group {

/// Holds some of the rows, and answers for them. All that it knows beside its rows comes in
/// requests, so one that is lost can be made anew.
class Worker {
 public:
  Worker(Holding holding, RunOptions run)
      : run_(std::move(run)), state_{context_, std::move(holding)} {}

  /// It may be given the same request again.
  std::string reply(std::string_view bytes);

  [[nodiscard]] const Paged<std::int32_t>& labels() const { return state_.table->part.labels; }

 private:
  RunOptions run_;
  Context context_{run_};
  WorkerState state_;
  /// The number of the last order that was carried out.
  std::size_t done_ = 0;
};

}  // namespace kentron::group
