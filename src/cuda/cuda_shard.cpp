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

class CudaShard final : public LocalShard {
 public:
  CudaShard(Context& context, const ShardInput& input)
      : context_(context),
        input_(input),
        whole_(input.rows.whole(context.memory())),
        host_weights_(input_.weights.pin(0, input_.weights.size())),
        gpu_(rows_.location) {
    // Whoever made the rows may still be writing them, on a stream of their own.
    if (rows_.location != MatrixView::host) check(cudaDeviceSynchronize());
  }

  Survey survey() override {
    // Getting the host memory of large results takes as long as several passes.
    const auto when = [](std::size_t size) {
      return size > (1 << 16) ? std::launch::async : std::launch::deferred;
    };
    host_labels_ = std::async(when(rows_.rows), large_vector<std::int32_t>, rows_.rows);
    const std::size_t k = input_.revisited ? std::min(input_.clusters, rows_.rows) : 0;
    host_centers_ = std::async(when(k * rows_.columns), large_matrix, k, rows_.columns);
    Survey survey = survey_shape(context_, input_.rows, input_.weights);
    chunks_.emplace(
        context_, gpu_, rows_, input_.metric, chunk_budget(),
        Search::bytes_per_row(rows_.columns) + Tallies::kBytesPerRow + kRankingBytesPerRow);
    chunks_->for_each(nullptr, {}, [&](const Chunk& chunk) {
      survey.values.merge(magnitudes(gpu_, chunk.rows));
      if (survey.values.finite()) return;
      const std::size_t bad = chunk.first + first_bad_row(gpu_, chunk.rows);
      refuse_row(chunks_->fetch({&bad, 1}).view(), whole_.index + bad);
    });
    return survey;
  }

  void enter(const Space& space) override {
    const std::size_t count = rows_.rows;
    space_ = &space;
    frame_.emplace(gpu_, fetch(spread_indices(count, kSampleRows)).view(),
                   space.survey().values.largest);
    search_.emplace(gpu_, *frame_, chunks_->chunk_rows(), rows_.columns);
    labels_ = Array<std::int32_t>(gpu_, count);
    standings_ = Array<Standing>(gpu_, count);
    if (input_.weights.empty()) return;
    weights_ = Array<double>(gpu_, count);
    gpu_.wait();
    upload(context_, weights_.data(), host_weights_.data(), host_weights_.size_bytes());
  }

  void place(const MatrixView& centers) override {
    if (tallies_ && centers_->all().count != centers.rows) tallies_.reset();
    moved_share_ = 1;
    centers_.emplace(context_, gpu_, *frame_, centers);
  }

  Matrix centers() override {
    const std::size_t k = centers_->all().count;
    Matrix centers = host_centers_.valid() ? host_centers_.get() : Matrix();
    if (centers.rows != k) centers = large_matrix(k, rows_.columns);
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
    moved_share_ = static_cast<double>(pass.moved) / static_cast<double>(rows_.rows + 1);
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
    std::vector<double> all = large_vector<double>(rows_.rows);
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
          cuda::top_rows(gpu_, ranking, whole_.index + chunk.first, chunk.rows.rows, weights(chunk),
                         squared.data());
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

  const Paged<std::int32_t>& labels() override {
    Labels labels =
        host_labels_.valid() ? host_labels_.get() : large_vector<std::int32_t>(labels_.size());
    gpu_.wait();
    download(context_, labels.data(), labels_.data(), labels.size() * sizeof(std::int32_t));
    return downloaded_ = Paged(std::move(labels));
  }

  OwnedRows fetch(std::span<const RankedRow> rows) override {
    return fetch(places_of(rows, input_.rows));
  }

 private:
  /// The memory that is left for chunks. A part is kept for the centers and for other programs.
  [[nodiscard]] std::size_t chunk_budget() const {
    const std::size_t limit = context_.options().device_memory;
    const std::size_t bytes = limit == 0 ? gpu_.free_bytes() : std::min(limit, gpu_.free_bytes());
    const std::size_t kept = rows_.rows * (input_.weights.empty() ? 12 : 20) + bytes / 8 +
                             input_.clusters * rows_.columns * Centers::kBytesPerValue;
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
    if (input_.metric == Metric::cosine) return unit_rows(context_, rows.view());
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
  Window whole_;
  const MatrixView& rows_ = whole_.rows;
  Pinned<double> host_weights_;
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
  Paged<std::int32_t> downloaded_;
  std::future<Matrix> host_centers_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<LocalShard> make_cuda_shard(Context& context, const ShardInput& input) {
  return std::make_unique<cuda::CudaShard>(context, input);
}

}  // namespace kentron
