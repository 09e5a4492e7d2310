#include "shard/cpu_shard.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "shard/host_rows.hpp"
#include "shard/labeler.hpp"
#include "shard/tallies.hpp"

namespace kentron {
namespace {

class CpuShard final : public Shard {
 public:
  CpuShard(Context& context, const ShardInput& input) : context_(context), input_(input) {}

  Survey survey() override {
    Survey survey = survey_shape(context_, input_.rows, input_.weights);
    if (input_.metric == Metric::cosine) {
      units_ = unit_rows(context_, input_.rows, input_.first_row);
      input_.rows = units_.view();
    }
    const std::optional<Magnitudes> foreseen = foresee_values();
    foreseen_ = foreseen.has_value();
    survey.values = foreseen ? *foreseen : survey_values(context_, input_.rows, input_.first_row);
    return survey;
  }

  void enter(const Space& space) override {
    space_ = &space;
    enter_survey(space.survey());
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
    if (labeler_->label(ignore, foreseen_)) return;
    Survey survey = space_->survey();
    survey.values = survey_values(context_, input_.rows, input_.first_row);
    enter_survey(Space(input_.metric, survey).survey());
    foreseen_ = false;
    labeler_->reset(centers_);
    labeler_->label(ignore);
  }

  Pass assign() override {
    const TallyLayout& layout = space_->layout();
    const bool afresh = !tallies_;
    if (afresh) tallies_.emplace(context_, layout, centers_.rows);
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
    std::vector<double> moves(centers_.rows);
    context_.parallel(centers_.rows, 128 * centers_.columns, [&](const Share& share) {
      std::vector<double> center(centers_.columns);
      for (std::size_t j = share.first; j < share.end(); ++j) {
        if (std::exchange(tallies_->changed[j], 0) != 0 &&
            space_->center(tallies_->of(j), center)) {
          moves[j] = replace_center(j, center);
        }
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
    for_each_distance(true, [&](std::size_t worker, std::size_t row, double squared) {
      totals[worker].add(weight(row) * squared);
    });
    for (std::size_t i = 1; i < totals.size(); ++i) totals.front().merge(totals[i]);
    return totals.front();
  }

  std::vector<double> squared_distances() override {
    std::vector<double> distances = large_vector<double>(input_.rows.rows);
    for_each_distance(
        true, [&](std::size_t, std::size_t row, double squared) { distances[row] = squared; });
    return distances;
  }

  std::vector<RankedRow> top_rows(const Ranking& ranking) override {
    struct alignas(64) Leaders {
      std::vector<RankedRow> rows;
      /// What a row must beat.
      RankedRow last;
    };
    std::vector<Leaders> leaders(context_.workers());
    for_each_distance(ranking.needs_distances(),
                      [&](std::size_t worker, std::size_t row, double squared) {
                        const std::size_t index = input_.first_row + row;
                        const RankedRow ranked{ranking.priority(index, weight(row), squared), index,
                                               weight(row), squared};
                        Leaders& own = leaders[worker];
                        if (!(ranked < own.last)) return;
                        own.rows.push_back(ranked);
                        if (own.rows.size() < 2 * ranking.count) return;
                        keep_top(own.rows, ranking.count);
                        own.last = own.rows.back();
                      });
    std::vector<RankedRow> top;
    for (const Leaders& own : leaders) top.insert(top.end(), own.rows.begin(), own.rows.end());
    keep_top(top, ranking.count);
    std::sort(top.begin(), top.end());
    return top;
  }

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
    if (input_.revisited || !input_.weights.empty() || rows.rows * rows.columns < kLeastCells)
      return {};
    Magnitudes sizes = simd::magnitudes(spread_sample(context_, rows, 64).view());
    // Near the limits, only the true range says whether the rows are refused.
    if (sizes.largest < 1e-100 || sizes.largest > 1e100) return {};
    sizes.largest *= 1 << 16;
    return sizes;
  }

  void enter_survey(const Survey& survey) {
    labeler_.emplace(context_, input_.rows, survey.values.largest, input_.revisited);
  }

  [[nodiscard]] double weight(std::size_t row) const {
    return input_.weights.empty() ? 1 : input_.weights[row];
  }

  /// Returns the squared length of the move.
  double replace_center(std::size_t j, std::span<const double> center) {
    const double move = squared_move(centers_.row(j), center);
    std::copy(center.begin(), center.end(), centers_.row(j).begin());
    return move;
  }

  /// Calls `take(worker, row, squared)` for each row. The distance is 0 unless `measured`.
  template <class Take>
  void for_each_distance(bool measured, const Take& take) {
    const MatrixView& rows = input_.rows;
    context_.parallel(rows.rows, 128 + (measured ? 16 * rows.columns : 0), [&](const Share& share) {
      std::array<double, 256> distances{};
      for (std::size_t first = share.first; first < share.end(); first += distances.size()) {
        const std::size_t count = std::min(distances.size(), share.end() - first);
        if (measured) {
          simd::own_distances(rows.slice(first, count), centers_.values.data(),
                              &labeler_->labels()[first], distances.data());
        }
        for (std::size_t i = 0; i < count; ++i) take(share.worker, first + i, distances[i]);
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
  std::optional<Labeler> labeler_;
  /// Absent while the labels are not the tallied ones.
  std::optional<Tallies> tallies_;
};

}  // namespace

std::unique_ptr<Shard> make_cpu_shard(Context& context, const ShardInput& input) {
  return std::make_unique<CpuShard>(context, input);
}

}  // namespace kentron
