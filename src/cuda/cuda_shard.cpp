#include "cuda/cuda_shard.hpp"

#include <algorithm>
#include <future>
#include <optional>

#include "cuda/rows.hpp"
#include "cuda/search.hpp"
#include "cuda/staging.hpp"
#include "shard/host_rows.hpp"
#include "shard/host_survey.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace cuda {
namespace {

constexpr std::size_t kSampleRows = 128;

class CudaShard final : public Shard {
 public:
  CudaShard(Context& context, const ShardInput& input)
      : context_(context), input_(input), gpu_(input.rows.location) {
    // Whoever made the rows may still be writing them, on a stream of their own.
    if (input.rows.location != MatrixView::host) check(cudaDeviceSynchronize());
  }

  Survey survey() override {
    // Getting the host memory of large results takes as long as several passes.
    const auto when = [](std::size_t size) {
      return size > (1 << 16) ? std::launch::async : std::launch::deferred;
    };
    host_labels_ = std::async(when(input_.rows.rows), large_vector<std::int32_t>, input_.rows.rows);
    const std::size_t k = input_.revisited ? std::min(input_.clusters, input_.rows.rows) : 0;
    host_centers_ = std::async(when(k * input_.rows.columns), large_matrix, k, input_.rows.columns);
    Survey survey = survey_shape(context_, input_.rows, input_.weights);
    chunks_.emplace(
        context_, gpu_, input_, chunk_budget(),
        Search::bytes_per_row(input_.rows.columns) + Tallies::kBytesPerRow + kRankingBytesPerRow);
    chunks_->for_each(nullptr, {}, [&](const Chunk& chunk) {
      survey.values.merge(magnitudes(gpu_, chunk.rows));
      if (survey.values.finite()) return;
      const std::size_t bad = chunk.first + first_bad_row(gpu_, chunk.rows);
      refuse_row(chunks_->fetch({&bad, 1}).view(), input_.first_row + bad);
    });
    return survey;
  }

  void enter(const Space& space) override {
    const std::size_t count = input_.rows.rows;
    space_ = &space;
    frame_.emplace(gpu_, fetch(spread_indices(count, kSampleRows)).view(),
                   space.survey().values.largest);
    search_.emplace(gpu_, *frame_, chunks_->chunk_rows(), input_.rows.columns);
    labels_ = Array<std::int32_t>(gpu_, count);
    standings_ = Array<Standing>(gpu_, count);
    if (input_.weights.empty()) return;
    weights_ = Array<double>(gpu_, count);
    gpu_.wait();
    upload(context_, weights_.data(), input_.weights.data(), input_.weights.size_bytes());
  }

  void place(const MatrixView& centers) override {
    if (tallies_ && centers_->all().count != centers.rows) tallies_.reset();
    moved_share_ = 1;
    centers_.emplace(context_, gpu_, *frame_, centers);
  }

  Matrix centers() override {
    const std::size_t k = centers_->all().count;
    Matrix centers = host_centers_.valid() ? host_centers_.get() : Matrix();
    if (centers.rows != k) centers = large_matrix(k, input_.rows.columns);
    centers_->read(centers);
    return centers;
  }

  void label() override {
    tallies_.reset();
    search(false, {});
  }

  Pass assign() override {
    const bool afresh = !tallies_;
    if (afresh)
      tallies_.emplace(gpu_, space_->layout(), centers_->all().count, chunks_->chunk_rows());
    search(!afresh, [&](const Chunk& chunk) {
      afresh ? tallies_->add(chunk.rows, weights(chunk), labels(chunk))
             : tallies_->finish_moves(chunk.rows, weights(chunk), moved_share_);
    });
    Pass pass = centers_->propose(*space_, tallies_->view());
    moved_share_ = static_cast<double>(pass.moved) / static_cast<double>(input_.rows.rows + 1);
    return pass;
  }

  std::vector<double> recenter() override { return centers_->accept(); }

  std::vector<double> tallies() override { return tallies_->read(); }

  ExactTotal error() override {
    ExactTotal total;
    for_each_distance(
        true, [&](const Chunk&, const Array<double>& costs) { add_exactly(gpu_, costs, total); });
    return total;
  }

  std::vector<double> costs() override {
    std::vector<double> all = large_vector<double>(input_.rows.rows);
    for_each_distance(false, [&](const Chunk& chunk, const Array<double>& squared) {
      gpu_.wait();
      download(context_, &all[chunk.first], squared.data(), squared.size() * sizeof(double));
    });
    return all;
  }

  std::vector<RankedRow> top_rows(const Ranking& ranking) override {
    std::vector<RankedRow> top;
    const auto rank = [&](const Chunk& chunk, const Array<double>& squared) {
      const std::vector<RankedRow> more =
          cuda::top_rows(gpu_, ranking, input_.first_row + chunk.first, chunk.rows.rows,
                         weights(chunk), squared.data());
      top.insert(top.end(), more.begin(), more.end());
      std::inplace_merge(top.begin(), top.end() - std::ssize(more), top.end());
      top.resize(std::min(top.size(), ranking.count));
    };
    if (ranking.needs_distances()) {
      for_each_distance(false, rank);
    } else {
      chunks_->for_each(nullptr, {}, [&](const Chunk& chunk) { rank(chunk, {}); });
    }
    return top;
  }

  Labels take_labels() override {
    Labels labels =
        host_labels_.valid() ? host_labels_.get() : large_vector<std::int32_t>(labels_.size());
    gpu_.wait();
    download(context_, labels.data(), labels_.data(), labels.size() * sizeof(std::int32_t));
    return labels;
  }

  OwnedRows fetch(std::span<const RankedRow> rows) override {
    return fetch(indices_of(rows, input_.first_row));
  }

 private:
  /// The memory that is left for chunks. A part is kept for the centers and for other programs.
  [[nodiscard]] std::size_t chunk_budget() const {
    const std::size_t limit = context_.options().device_memory;
    const std::size_t bytes = limit == 0 ? gpu_.free_bytes() : std::min(limit, gpu_.free_bytes());
    const std::size_t kept = input_.rows.rows * (input_.weights.empty() ? 12 : 20) + bytes / 8 +
                             input_.clusters * input_.rows.columns * Centers::kBytesPerValue;
    return bytes - std::min(bytes, kept);
  }

  [[nodiscard]] std::int32_t* labels(const Chunk& chunk) const {
    return labels_.data() + chunk.first;
  }
  [[nodiscard]] const double* weights(const Chunk& chunk) const {
    return input_.weights.empty() ? nullptr : weights_.data() + chunk.first;
  }

  OwnedRows fetch(const std::vector<std::size_t>& indices) {
    OwnedRows rows = chunks_->fetch(indices);
    if (input_.metric == Metric::cosine) return unit_rows(context_, rows.view(), 0);
    return rows;
  }

  void search(bool lists_moves, const Chunks::Work& finish) {
    const auto start = [&](const Chunk& chunk) {
      search_->run(chunk, *centers_, labels(chunk), standings_.data() + chunk.first,
                   lists_moves ? tallies_->moves() : Moves());
    };
    chunks_->for_each(&*frame_, start, finish);
    centers_->mark_seen();
  }

  template <class Take>
  void for_each_distance(bool weighted, const Take& take) {
    Array<double> distances;
    const auto start = [&](const Chunk& chunk) {
      distances = {};
      distances = own_distances(gpu_, chunk.rows, centers_->values(), labels(chunk),
                                weighted ? weights(chunk) : nullptr);
    };
    chunks_->for_each(nullptr, start, [&](const Chunk& chunk) { take(chunk, distances); });
  }

  Context& context_;
  ShardInput input_;
  Gpu gpu_;
  const Space* space_ = nullptr;
  std::optional<Chunks> chunks_;
  std::optional<HalfFrame> frame_;
  std::optional<Search> search_;
  std::optional<Centers> centers_;
  /// Absent while the labels are not the tallied ones.
  std::optional<Tallies> tallies_;
  /// Of the rows, in the last pass.
  double moved_share_ = 1;
  Array<std::int32_t> labels_;
  Array<Standing> standings_;
  Array<double> weights_;
  std::future<Labels> host_labels_;
  std::future<Matrix> host_centers_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Shard> make_cuda_shard(Context& context, const ShardInput& input) {
  return std::make_unique<cuda::CudaShard>(context, input);
}

}  // namespace kentron
