#include "shard/cpu_shard.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "shard/filter_labeler.hpp"
#include "shard/host_rows.hpp"
#include "shard/host_survey.hpp"
#include "shard/medians.hpp"
#include "shard/scan_labeler.hpp"
#include "shard/tallies.hpp"
#include "simd/priorities.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace {

class CpuShard final : public HostShard {
 public:
  CpuShard(Context& context, const ShardInput& input) : context_(context), input_(input) {}

  Survey survey() override {
    Survey survey = survey_shape(context_, input_.rows, input_.weights);
    if (input_.metric == Metric::cosine) {
      units_ = unit_rows(context_, input_.rows, input_.first_row);
      input_.rows = units_.view();
    }
    if (!input_.features.empty()) {
      survey_mixed(context_, input_.rows, input_.features, input_.first_row, survey);
      return survey;
    }
    const std::optional<Magnitudes> foreseen = foresee_values();
    foreseen_ = foreseen.has_value();
    survey.values = foreseen ? *foreseen : survey_values(context_, input_.rows, input_.first_row);
    return survey;
  }

  void enter(const Space& space) override {
    space_ = &space;
    if (Scanner::serves(space)) {
      labeler_ = std::make_unique<ScanLabeler>(context_, input_.rows, space);
    } else {
      use_filter(space.survey().values.largest);
    }
  }

  void place(const MatrixView& given) override {
    Matrix centers = widened(given);
    if (centers.rows != centers_.rows || !labeler_->can_follow(centers)) {
      centers_ = std::move(centers);
      labeler_->reset(centers_);
      tallies_.reset();
      return;
    }
    std::vector<double> moves(centers.rows);
    for (std::size_t j = 0; j < centers.rows; ++j) {
      moves[j] = replace_center(j, centers.row(j));
      if (tallies_ && moves[j] > 0) tallies_->changed[j] = 1;
    }
    labeler_->follow(moves);
  }

  Matrix centers() override { return centers_; }

  void label() override {
    tallies_.reset();
    const auto ignore = [](const Share&, std::span<const simd::Move>) {};
    if (labeler_->label(ignore)) return;
    const double largest = survey_values(context_, input_.rows, input_.first_row).largest;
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
    labeler_->label([&](const Share& block, std::span<const simd::Move> moves) {
      std::vector<simd::Move> arrivals(afresh ? block.count : 0);
      for (std::uint32_t i = 0; i < arrivals.size(); ++i) {
        arrivals[i] = {i, -1, labeler_->labels()[block.first + i]};
      }
      if (afresh) moves = arrivals;
      moved[block.worker] += moves.size();
      const double* weights = input_.weights.empty() ? nullptr : &input_.weights[block.first];
      tallies_->move(block.worker, input_.rows.slice(block.first, block.count), weights, moves);
    });
    tallies_->gather();
    return Pass::read(std::reduce(moved.begin(), moved.end()), layout,
                      tallies_->of(0) + layout.weight_at(), layout.width(), centers_.rows);
  }

  std::vector<double> recenter() override {
    const Matrix by_rank =
        input_.metric != Metric::manhattan
            ? Matrix()
            : medians(context_, input_, *space_, labels(), tallies_->changed, centers_);
    std::vector<double> moves(centers_.rows);
    context_.parallel(centers_.rows, 128 * centers_.columns, [&](const Share& share) {
      std::vector<double> center(centers_.columns);
      for (std::size_t j = share.first; j < share.end(); ++j) {
        if (std::exchange(tallies_->changed[j], 0) == 0) continue;
        if (by_rank.rows > 0) std::ranges::copy(by_rank.row(j), center.begin());
        if (space_->center(tallies_->of(j), center)) moves[j] = replace_center(j, center);
      }
    });
    labeler_->follow(moves);
    return moves;
  }

  std::vector<double> tallies() override {
    return {tallies_->all().begin(), tallies_->all().end()};
  }

  ExactTotal error() override {
    std::vector<ExactTotal> totals(context_.workers());
    for_runs_of_costs(Costs::whole, [&](const Share& run, std::span<double> costs) {
      for (std::size_t i = 0; i < run.count && !input_.weights.empty(); ++i)
        costs[i] *= weight(run.first + i);
      simd::add_exactly(costs, totals[run.worker]);
    });
    for (std::size_t i = 1; i < totals.size(); ++i) totals.front().merge(totals[i]);
    return totals.front();
  }

  std::vector<double> costs() override {
    std::vector<double> all = large_vector<double>(input_.rows.rows);
    for_runs_of_costs(Costs::whole, [&](const Share& run, std::span<double> costs) {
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
    for_runs_of_costs(kind, [&](const Share& run, std::span<double> costs) {
      std::array<double, kRun> priorities;
      const std::size_t first = input_.first_row + run.first;
      simd::priorities(ranking, first,
                       input_.weights.empty() ? nullptr : &input_.weights[run.first], costs,
                       priorities.data());
      Leaders& own = leaders[run.worker];
      for (std::size_t i = 0; i < run.count; ++i) {
        if (priorities[i] < own.last.priority) continue;
        const RankedRow ranked{priorities[i], first + i, weight(run.first + i), costs[i]};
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

  const Labels& labels() override { return labeler_->labels(); }

  Labels take_labels() override {
    centers_ = {};
    return std::exchange(labeler_->labels(), {});
  }

  OwnedRows fetch(std::span<const RankedRow> rows) override {
    return copy_rows(context_, input_.rows, indices_of(rows, input_.first_row));
  }

 private:
  /// A survey would take a fifth of the time of a single pass. So for one, a sample foretells the
  /// range of the values with room to spare, and the pass checks each block as it comes to it.
  [[nodiscard]] std::optional<Magnitudes> foresee_values() const {
    constexpr std::size_t kLeastCells = 1 << 20;
    const MatrixView& rows = input_.rows;
    if (input_.revisited || !input_.weights.empty() || rows.sparse() ||
        input_.metric == Metric::manhattan || rows.rows * rows.columns < kLeastCells)
      return {};
    Magnitudes sizes = simd::magnitudes(spread_sample(context_, rows, 64).view());
    // Near the limits, only the true range says whether the rows are refused.
    if (sizes.largest < 1e-100 || sizes.largest > 1e100) return {};
    sizes.largest *= 1 << 16;
    return sizes;
  }

  void use_filter(double largest) {
    labeler_ = std::make_unique<FilterLabeler>(context_, input_.rows, largest, foreseen_,
                                               input_.revisited);
  }

  [[nodiscard]] double weight(std::size_t row) const {
    return input_.weights.empty() ? 1 : input_.weights[row];
  }

  /// Returns the squared length of the move.
  double replace_center(std::size_t j, std::span<const double> center) {
    const double move = space_->squared_move(centers_.row(j), center);
    std::copy(center.begin(), center.end(), centers_.row(j).begin());
    return move;
  }

  static constexpr std::size_t kRun = 256;
  enum class Costs { zero, whole, less_gaps };

  /// Calls `take(run, costs)` for runs of rows.
  template <class Take>
  void for_runs_of_costs(Costs kind, const Take& take) {
    const MatrixView& rows = input_.rows;
    const std::size_t work = 128 + (kind == Costs::zero ? 0 : 16 * cells_per_row(rows));
    context_.parallel(rows.rows, work, [&](const Share& share) {
      std::array<double, kRun> costs{};
      for (std::size_t first = share.first; first < share.end(); first += costs.size()) {
        const std::size_t count = std::min(costs.size(), share.end() - first);
        if (kind != Costs::zero) labeler_->measure(first, count, costs.data());
        if (kind == Costs::less_gaps && space_->survey().gaps) {
          const std::vector<double> least = space_->least_costs(rows.slice(first, count));
          for (std::size_t i = 0; i < count; ++i) costs[i] = std::max(costs[i] - least[i], 0.0);
        }
        take(Share{first, count, share.worker}, std::span(costs).first(count));
      }
    });
  }

  Context& context_;
  ShardInput input_;
  OwnedRows units_;
  const Space* space_ = nullptr;
  /// Whether the range of the values is only foreseen.
  bool foreseen_ = false;
  Matrix centers_;
  std::unique_ptr<Labeler> labeler_;
  /// Absent while the labels are not the tallied ones.
  std::optional<Tallies> tallies_;
};

}  // namespace

std::unique_ptr<HostShard> make_cpu_shard(Context& context, const ShardInput& input) {
  return std::make_unique<CpuShard>(context, input);
}

}  // namespace kentron
