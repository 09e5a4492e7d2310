#include "weka/canopy.hpp"

#include <algorithm>
#include <cmath>

#include "kentron/profile.hpp"
#include "weka/cells.hpp"

namespace kentron::weka {
namespace {

/// The engine measures this many rows at a time against a canopy.
constexpr std::size_t kBlockRows = 4096;

struct Canopy {
  /// The founder comes first.
  std::vector<std::size_t> rows;
  /// From the founder to each row of the block at hand; empty until one is needed.
  std::vector<double> scores{};
};

double radius_for(Context& context, const Table& table) {
  const GroupProfile all = profile(table, {}).all;
  const std::vector<data::Extent> ranges = ranges_of(context, table.cells);
  double sum = 0;
  for (std::size_t j = 0; j < ranges.size(); ++j) {
    if (is_nominal(table.columns[j])) {
      sum += 0.25;
    } else if (ranges[j].most > ranges[j].least && all.rows >= 3) {
      sum += 0.5 * all.columns[j].deviation / (ranges[j].most - ranges[j].least);
    }
  }
  return std::sqrt(sum);
}

/// The canopies of the rows seen so far.
class Canopies {
 public:
  Canopies(Context& context, const Table& table, const CanopyFlags& flags)
      : context_(context),
        cells_(table.cells),
        flags_(flags),
        distance_(Distance::over(context, table, {})),
        radius_(flags.radius < 0 ? radius_for(context, table) : flags.radius) {}

  void take(std::span<const std::size_t> rows) {
    Matrix block(0, cells_.columns);
    for (const std::size_t row : rows) block.append(row_of(cells_, row));
    Engine engine(context_, block.view(), {}, distance_, 1);
    for (Canopy& canopy : list_) canopy.scores.clear();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto home = std::find_if(list_.begin(), list_.end(), [&](Canopy& canopy) {
        if (canopy.scores.empty())
          canopy.scores = engine.scores_from(row_of(cells_, canopy.rows[0]));
        return std::sqrt(canopy.scores[i]) < radius_;
      });
      if (home != list_.end()) {
        home->rows.push_back(rows[i]);
      } else if (!is_full()) {
        list_.push_back({{rows[i]}});
      }
      if (++rows_seen_ % flags_.pruning_period == 0) prune();
    }
  }

  std::vector<Canopy> finish() {
    prune();
    return std::move(list_);
  }

 private:
  [[nodiscard]] bool is_full() const {
    return list_.size() >= static_cast<std::size_t>(flags_.most_candidates);
  }

  void prune() {
    if (is_full() && !pruning_helped_) return;
    pruning_helped_ = false;
    for (std::size_t j = list_.size(); j-- > 0;) {
      if (list_[j].rows.size() >= flags_.least_rows) continue;
      std::swap(list_[j], list_.back());
      list_.pop_back();
      pruning_helped_ = true;
    }
  }

  Context& context_;
  MatrixView cells_;
  const CanopyFlags& flags_;
  Distance distance_;
  double radius_;
  std::vector<Canopy> list_;
  std::size_t rows_seen_ = 0;
  bool pruning_helped_ = true;
};

/// The canopies' means and modes, in which all rows weigh the same.
Starts centers_of(const std::vector<Canopy>& canopies, Table table) {
  Labels labels(table.cells.rows, -1);
  for (std::size_t j = 0; j < canopies.size(); ++j) {
    for (const std::size_t row : canopies[j].rows) labels[row] = j;
  }
  table.weights.clear();
  Starts starts(table.columns.size());
  const Profile groups = profile(table, {.clusters = canopies.size(), .labels = labels});
  std::vector<double> center(table.columns.size());
  for (const GroupProfile& group : groups.clusters) {
    for (std::size_t j = 0; j < center.size(); ++j) {
      center[j] = center_of(group.columns[j], table.columns[j], Metric::euclidean);
    }
    starts.add(center, std::nullopt);
  }
  return starts;
}

}  // namespace

Starts canopy_starts(Context& context, const Table& table, std::size_t k, const CanopyFlags& flags,
                     JavaRandom random) {
  for (int unused = 0; unused < 10; ++unused) random.bits(32);
  JavaRandom shuffler = random;
  std::vector<std::size_t> order = data::all_positions(table.cells.rows);
  for (std::size_t j = order.size() - 1; j > 0; --j) {
    std::swap(order[j], order[shuffler.below(j + 1)]);
  }

  Canopies candidates(context, table, flags);
  for (std::size_t first = 0; first < order.size(); first += kBlockRows) {
    candidates.take(std::span(order).subspan(first, std::min(kBlockRows, order.size() - first)));
  }
  std::vector<Canopy> canopies = candidates.finish();
  if (canopies.size() > k) {
    std::ranges::reverse(canopies);  // the later one wins a tie
    std::stable_sort(canopies.begin(), canopies.end(), [](const Canopy& a, const Canopy& b) {
      return a.rows.size() > b.rows.size();
    });
    canopies.resize(k);
  }
  Starts starts = centers_of(canopies, table);
  add_random_rows(starts, table.cells, std::move(order), k, random);
  return starts;
}

}  // namespace kentron::weka
