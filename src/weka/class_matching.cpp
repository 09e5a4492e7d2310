#include "weka/class_matching.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace kentron::weka {
namespace {

/// Each cluster has a seat. Seat c + 1 is class c, and takes one cluster. Seat 0 takes any number.
class Seating {
 public:
  explicit Seating(const ClassCounts& counts)
      : seats_(counts.front().size() + 1), choices_(counts.size(), {{}}), held_(counts.size()) {
    for (std::size_t cluster = 0; cluster < counts.size(); ++cluster) {
      for (std::size_t seat = 1; seat < seats_; ++seat) {
        const auto rows = static_cast<std::int64_t>(counts[cluster][seat - 1]);
        if (rows > 0) choices_[cluster].push_back({seat, rows});
      }
    }
  }

  [[nodiscard]] std::size_t seat_of(std::size_t cluster) const { return held_[cluster].seat; }

  /// Gives `cluster` the lowest seat that leads to the best total, when the clusters from `first`
  /// up to `last` may move too. Those must be at their best for the seat that it has now.
  void reseat(std::size_t cluster, std::size_t first, std::size_t last) {
    const std::size_t vacated = seat_of(cluster);
    const std::vector<Step> steps = cheapest_chains(vacated, first, last);
    held_[cluster] = std::ranges::min(choices_[cluster], {}, [&](const Choice& choice) {
      return steps[choice.seat].loss - choice.rows;
    });
    for (std::size_t seat = seat_of(cluster); seat != vacated; seat = steps[seat].to.seat) {
      if (steps[seat].mover) held_[*steps[seat].mover] = steps[seat].to;
    }
  }

 private:
  struct Choice {
    std::size_t seat = 0;
    std::int64_t rows = 0;
  };

  /// The first of the moves that make room on a seat, and the rows that all of them lose.
  struct Step {
    static constexpr std::int64_t kImpossible = std::numeric_limits<std::int64_t>::max();

    std::int64_t loss = kImpossible;
    Choice to{};
    std::optional<std::size_t> mover{};
  };

  /// Bellman-Ford towards the vacated seat. A chain may pass through seat 0 with no one moving:
  /// it ends on a free seat, and goes on from any other.
  [[nodiscard]] std::vector<Step> cheapest_chains(std::size_t vacated, std::size_t first,
                                                  std::size_t last) const {
    std::vector<bool> taken(seats_);
    for (const Choice& choice : held_) taken[choice.seat] = true;
    std::vector<Step> steps(seats_);
    steps[vacated].loss = 0;
    bool improved = true;
    const auto offer = [&](Choice from, Choice to, std::optional<std::size_t> mover) {
      if (steps[to.seat].loss == Step::kImpossible) return;
      const std::int64_t loss = steps[to.seat].loss + from.rows - to.rows;
      if (loss >= steps[from.seat].loss) return;
      steps[from.seat] = {loss, to, mover};
      improved = true;
    };
    while (improved) {
      improved = false;
      for (std::size_t seat = 1; seat < seats_; ++seat) {
        offer({}, {seat}, {});
        if (!taken[seat]) offer({seat}, {}, {});
      }
      for (std::size_t mover = first; mover < last; ++mover) {
        for (const Choice& choice : choices_[mover]) offer(held_[mover], choice, mover);
      }
    }
    return steps;
  }

  std::size_t seats_;
  std::vector<std::vector<Choice>> choices_;
  std::vector<Choice> held_;
};

}  // namespace

std::vector<std::optional<std::size_t>> match_classes(const ClassCounts& counts) {
  const std::size_t k = counts.size();
  Seating seating(counts);
  // The first round finds a best answer, and the second settles the ties from the front.
  for (std::size_t cluster = 0; cluster < k; ++cluster) seating.reseat(cluster, 0, cluster);
  std::vector<std::optional<std::size_t>> classes(k);
  for (std::size_t cluster = 0; cluster < k; ++cluster) {
    seating.reseat(cluster, cluster + 1, k);
    if (seating.seat_of(cluster) > 0) classes[cluster] = seating.seat_of(cluster) - 1;
  }
  return classes;
}

}  // namespace kentron::weka
