#include "shard/cpu_shard.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "shard/filter_labeler.hpp"
#include "shard/host_rows.hpp"
#include "shard/host_survey.hpp"
#include "shard/recenter.hpp"
#include "shard/scan_labeler.hpp"
#include "shard/tallies.hpp"
#include "simd/priorities.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace {

/// A copy of short or sparse rows is small, and saves time.
bool uses_lens(const ShardInput& input) {
  return input.metric == Metric::cosine && !input.rows.shape().sparse() &&
         input.rows.columns() >= 32;
}

class CpuShard final : public LocalShard {
 public:
  CpuShard(Context& context, const ShardInput& input)
      : context_(context),
        memory_(input.resident ? unlimited_ : context.memory()),
        metric_(input.metric),
        features_(input.features),
        revisited_(input.revisited),
        rows_{input.rows.held(memory_), input.weights},
        lens_(uses_lens(input), context.workers()) {}

  Survey survey() override {
    Survey survey = survey_shape(context_, rows_.rows, rows_.weights);
    if (lens_.to_unit_length()) {
      survey.values = survey_directions(context_, rows_.rows);
      return survey;
    }
    if (metric_ == Metric::cosine) rows_.rows = unit_rows(context_, rows_.rows, memory_);
    if (!features_.empty()) {
      survey_mixed(context_, rows_.rows, features_, survey);
      return survey;
    }
    const std::optional<Magnitudes> foreseen = foresee_values();
    foreseen_ = foreseen.has_value();
    survey.values = foreseen ? *foreseen : survey_values(context_, rows_.rows);
    return survey;
  }

  void enter(const Space& space) override {
    space_ = &space;
    if (Scanner::serves(space)) {
      labeler_ = std::make_unique<ScanLabeler>(context_, memory_, rows_, space);
    } else {
      use_filter(space.survey().values.largest);
    }
  }

  void place(const MatrixView& given) override {
    if (rows_.labels.empty()) rows_.labels = Paged<std::int32_t>::zeros(memory_, rows_.size());
    Matrix centers = widened(given);
    if (centers.rows != centers_.rows) {
      centers_ = std::move(centers);
      labeler_->reset(centers_);
      tallies_.reset();
      medians_ = {centers_.rows, rows_.rows.columns()};
      return;
    }
    std::vector<double> moves(centers.rows);
    for (std::size_t j = 0; j < centers.rows; ++j) {
      moves[j] = space_->squared_move(centers_.row(j), centers.row(j));
      if (tallies_ && moves[j] > 0) tallies_->changed[j] = 1;
    }
    centers_ = std::move(centers);
    labeler_->can_follow(centers_) ? labeler_->follow(moves) : labeler_->reset(centers_);
  }

  Matrix centers() override { return centers_; }

  void label() override {
    tallies_.reset();
    const auto ignore = [](const RowRun&, std::size_t, std::span<const simd::Move>) {};
    if (labeler_->label(ignore)) return;
    const double largest = survey_values(context_, rows_.rows).largest;
    check_large(largest);
    foreseen_ = false;
    use_filter(largest);
    labeler_->reset(centers_);
    labeler_->label(ignore);
  }

  Pass assign() override {
    const TallyLayout& layout = space_->layout();
    const bool afresh = !tallies_;
    if (afresh) tallies_.emplace(context_, *space_, centers_.rows);
    std::vector<std::size_t> moved(context_.workers());
    labeler_->label([&](const RowRun& run, std::size_t worker, std::span<const simd::Move> moves) {
      std::vector<simd::Move> arrivals(afresh ? run.size() : 0);
      for (std::uint32_t i = 0; i < arrivals.size(); ++i) arrivals[i] = {i, -1, run.labels[i]};
      if (afresh) moves = arrivals;
      moved[worker] += moves.size();
      tallies_->move(worker, lens_.some(run.rows, worker, moves, std::mem_fn(&simd::Move::row)),
                     run.weights, moves);
    });
    tallies_->gather();
    return Pass::read(std::reduce(moved.begin(), moved.end()), layout,
                      tallies_->of(0) + layout.weight_at(), layout.width(), centers_.rows);
  }

  std::vector<double> recenter() override {
    std::vector<double> moves = move_centers(
        context_, *space_, tallies_->all(), tallies_->changed,
        [&](std::span<const ClusterColumn> wanted) { return medians_.of(context_, rows_, wanted); },
        centers_);
    labeler_->follow(moves);
    return moves;
  }

  std::vector<double> tallies() override {
    return {tallies_->all().begin(), tallies_->all().end()};
  }

  ExactTotal error() override {
    std::vector<ExactTotal> totals(context_.workers());
    for_runs_of_costs(Costs::whole,
                      [&](const RowRun& run, std::size_t worker, std::span<double> costs) {
                        for (std::size_t i = 0; i < run.size() && run.weights != nullptr; ++i)
                          costs[i] *= run.weights[i];
                        simd::add_exactly(costs, totals[worker]);
                      });
    for (std::size_t i = 1; i < totals.size(); ++i) totals.front().merge(totals[i]);
    return totals.front();
  }

  std::vector<double> costs() override {
    std::vector<double> all = large_vector<double>(rows_.size());
    for_runs_of_costs(Costs::whole, [&](const RowRun& run, std::size_t, std::span<double> costs) {
      std::ranges::copy(costs, &all[run.first]);
    });
    return all;
  }

  std::vector<RankedRow> top_rows(const Ranking& ranking) override {
    struct alignas(64) Leaders {
      std::vector<RankedRow> rows;
      /// What a row must beat.
      RankedRow last;
    };
    std::vector<Leaders> leaders(context_.workers());
    const Costs kind = ranking.needs_distances() ? Costs::less_gaps : Costs::zero;
    for_runs_of_costs(kind, [&](const RowRun& run, std::size_t worker, std::span<double> costs) {
      std::array<double, kRun> priorities;
      simd::priorities(ranking, run.index, run.weights, costs, priorities.data());
      Leaders& own = leaders[worker];
      for (std::size_t i = 0; i < run.size(); ++i) {
        if (priorities[i] < own.last.priority) continue;
        const RankedRow ranked{priorities[i], run.index + i, run.weight(i), costs[i]};
        if (!(ranked < own.last)) continue;
        own.rows.push_back(ranked);
        if (own.rows.size() < 2 * ranking.count) continue;
        keep_top(own.rows, ranking.count);
        own.last = own.rows.back();
      }
    });
    std::vector<RankedRow> top;
    for (const Leaders& own : leaders) top.insert(top.end(), own.rows.begin(), own.rows.end());
    keep_top(top, ranking.count);
    std::sort(top.begin(), top.end());
    return top;
  }

  const Paged<std::int32_t>& labels() override { return rows_.labels; }

  OwnedRows fetch(std::span<const RankedRow> rows) override {
    return RowSource(rows_.rows, lens_.to_unit_length())
        .copy(context_, places_of(rows, rows_.rows));
  }

 private:
  /// A survey would take a fifth of the time of a single pass. So for one, a sample foretells the
  /// range of the values with room to spare, and the pass checks each block as it comes to it.
  [[nodiscard]] std::optional<Magnitudes> foresee_values() const {
    constexpr std::size_t kLeastCells = 1 << 20;
    const MatrixView& rows = rows_.rows.shape();
    if (revisited_ || !rows_.weights.empty() || rows.sparse() || metric_ == Metric::manhattan ||
        rows.rows * rows.columns < kLeastCells)
      return {};
    Magnitudes sizes = simd::magnitudes(spread_sample(context_, {rows_.rows, false}, 64).view());
    // Near the limits, only the true range says whether the rows are refused.
    if (sizes.largest < 1e-100 || sizes.largest > 1e100) return {};
    sizes.largest *= 1 << 16;
    return sizes;
  }

  void use_filter(double largest) {
    labeler_ = std::make_unique<FilterLabeler>(context_, memory_, rows_, lens_, largest, foreseen_,
                                               revisited_);
  }

  static constexpr std::size_t kRun = 256;
  enum class Costs { zero, whole, less_gaps };

  /// Calls `take(run, worker, costs)` for runs of rows.
  template <class Take>
  void for_runs_of_costs(Costs kind, const Take& take) {
    const std::size_t work =
        128 + (kind == Costs::zero ? 0 : 16 * cells_per_row(rows_.rows.shape()));
    rows_.for_each_window(memory_, 0, [&](const RowRun& window) {
      context_.parallel(window.size(), work, [&](const Share& share) {
        std::array<double, kRun> costs{};
        for (std::size_t first = share.first; first < share.end(); first += costs.size()) {
          RowRun run = window.slice(first, std::min(costs.size(), share.end() - first));
          if (kind != Costs::zero) {
            run.rows = lens_.all(run.rows, share.worker);
            labeler_->measure(run, costs.data());
          }
          if (kind == Costs::less_gaps && space_->survey().gaps) {
            const std::vector<double> least = space_->least_costs(run.rows);
            for (std::size_t i = 0; i < run.size(); ++i)
              costs[i] = std::max(costs[i] - least[i], 0.0);
          }
          take(run, share.worker, std::span(costs).first(run.size()));
        }
      });
    });
  }

  Context& context_;
  Memory unlimited_ = Memory::unlimited();
  const Memory& memory_;
  Metric metric_;
  std::span<const Feature> features_;
  bool revisited_;
  /// Under the cosine, these or the lens have them at unit length.
  LabelledRows rows_;
  Lens lens_;
  const Space* space_ = nullptr;
  /// Whether the range of the values is only foreseen.
  bool foreseen_ = false;
  Matrix centers_;
  std::unique_ptr<Labeler> labeler_;
  /// Absent while the labels are not the tallied ones.
  std::optional<Tallies> tallies_;
  Medians medians_{0, 0};
};

}  // namespace

std::unique_ptr<LocalShard> make_cpu_shard(Context& context, const ShardInput& input) {
  return std::make_unique<CpuShard>(context, input);
}

}  // namespace kentron
