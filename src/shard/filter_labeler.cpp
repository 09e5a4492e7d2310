#include "shard/filter_labeler.hpp"

#include <algorithm>

namespace kentron {
namespace {

constexpr std::size_t kMostBlockRows = 4096;

/// Up to here float rows are as fast as narrow ones, and finer.
constexpr std::size_t kMostFloatColumns = 5;

/// Tilted scores are the tighter ones for a center of less than this share of a row's norm.
constexpr double kHuddledNorm = 0.1;

/// Comparing with the moved centers alone costs each row one score and some bookkeeping. It has to
/// spare about this many words of a sweep.
constexpr std::size_t kLeastSparedWords = 1500;

void raise(std::atomic<float>& most, float value) {
  for (float seen = most; seen < value && !most.compare_exchange_weak(seen, value);) {
  }
}

std::int32_t greatest_step(const simd::Packed& centers, std::size_t k) {
  std::size_t greatest = 0;
  for (std::size_t j = 1; centers.narrow && j < k; ++j) {
    if (centers.step(j) > centers.step(greatest)) greatest = j;
  }
  return static_cast<std::int32_t>(greatest);
}

}  // namespace

FilterLabeler::FilterLabeler(Context& context, const Memory& memory, const LabelledRows& rows,
                             Lens& lens, double largest, bool foreseen, bool revisited)
    : context_(context),
      memory_(memory),
      rows_(rows),
      lens_(lens),
      largest_(largest),
      foreseen_(foreseen),
      revisited_(revisited),
      upper_(allocate(1)),
      lower_(allocate(1)),
      searches_(context.workers()) {}

std::size_t FilterLabeler::stored_rows() const {
  return revisited_ ? rows_.size() : std::min(rows_.size(), context_.workers() * kMostBlockRows);
}

Paged<float> FilterLabeler::allocate(std::size_t floats_per_row) const {
  return Paged<float>::allocate(revisited_ ? memory_ : Memory::unlimited(),
                                stored_rows() * floats_per_row);
}

std::size_t FilterLabeler::paged_bytes() const {
  std::size_t bytes = 0;
  for (const Paged<float>* each : {&upper_, &lower_, &packed_, &sketches_})
    bytes += each->paged_bytes() * each->size();
  return bytes / stored_rows();
}

FilterLabeler::Stored FilterLabeler::pin(const RowRun& window) const {
  const auto part_of = [&](const Paged<float>& all) {
    if (stored_rows() < rows_.size()) return all.pin(0, all.size());
    const std::size_t stride = all.size() / stored_rows();
    return all.pin(window.first * stride, window.size() * stride);
  };
  return {part_of(packed_), part_of(sketches_), part_of(upper_), part_of(lower_)};
}

void FilterLabeler::reset(const Matrix& centers) {
  centers_ = &centers;
  const double largest = std::max(largest_, simd::magnitudes(centers.view()).largest);
  if (filter_.packing.columns == 0 || !filter_.covers(largest)) {
    // For a single pass, rounding to integers takes longer than floats take against a few centers.
    const bool brief = !revisited_ && centers.rows * columns_ < 600 + 4 * columns_;
    use_filter(largest, columns_ > kMostFloatColumns && !brief);
  }
  largest_ = largest;
  packed_centers_ = PackedRows(filter_.packing, centers.rows);
  drifts_.assign(centers.rows, 0);
  all_centers_ = all_centers(centers.rows);
  passes_ = 0;
}

void FilterLabeler::use_filter(double largest, bool narrow) {
  filter_ = Filter(context_, source(), largest, narrow);
  packed_ = {};
  sketches_ = {};
  packed_ = allocate(filter_.packing.stride);
  packed_ready_ = false;
  row_coarse_ = center_coarse_ = 0;
  projection_.reset();
}

void FilterLabeler::follow(std::span<const double> squared_moves) {
  for (std::size_t j = 0; j < squared_moves.size(); ++j) {
    if (squared_moves[j] == 0) continue;
    drifts_[j] = grown(drifts_[j], filter_.slack.above(squared_moves[j], filter_.frame.scale));
  }
}

void FilterLabeler::choose_projection() {
  // Starting centers are rows, which sketches shorten far more than they do means. So the choice
  // made for them is reviewed, for the long run.
  const double passes = passes_ == 0 ? 1 : 8;
  auto chosen = choice_.choose(context_, source(), filter_, packed_centers_.view(), centers_->rows,
                               passes, projection_);
  if (chosen != projection_) {
    sketches_ready_ = false;
    sketches_ = {};
    if (chosen) sketches_ = allocate(chosen->packing().stride);
  }
  projection_ = std::move(chosen);
  if (projection_) center_sketches_ = PackedRows(projection_->packing(), centers_->rows);
}

void FilterLabeler::prepare_centers() {
  const std::size_t k = centers_->rows;
  const auto for_moved_runs = [&](bool all, std::size_t unit, std::size_t cost, const auto& work) {
    context_.parallel(divide_up(k, unit), unit * cost, [&](const Share& share) {
      const std::size_t end = std::min(share.end() * unit, k);
      const auto stale = [&](std::size_t j) {
        const auto run = std::span(drifts_).subspan(j, std::min(unit, k - j));
        return all || std::any_of(run.begin(), run.end(), [](float drift) { return drift > 0; });
      };
      for (std::size_t first = share.first * unit; first < end; first += unit) {
        std::size_t last = first;
        while (last < end && stale(last)) last += unit;
        if (last > first) work(first, std::min(last, end) - first);
        first = last;
      }
    });
  };
  const simd::Packed& packed = packed_centers_.view();
  for_moved_runs(passes_ == 0, 16, 16 * columns_, [&](std::size_t first, std::size_t count) {
    raise(center_coarse_,
          simd::pack(centers_->view().slice(first, count), filter_.frame, packed.from(first)));
  });
  if (passes_ < 2) choose_projection();
  if (!projection_) return;
  const std::size_t cost = columns_ * projection_->packing().columns;
  for_moved_runs(passes_ < 2, simd::kPanelRows, cost, [&](std::size_t first, std::size_t count) {
    projection_->sketch(packed.from(first), count, center_sketches_.view().from(first));
  });
}

/// Large, so that the rows left by bounds and those left in doubt still fill their panels.
std::size_t FilterLabeler::block_rows(std::size_t window_rows) const {
  const std::size_t k = centers_->rows;
  const std::size_t cost = (k + 16) * (columns_ + 16);
  std::size_t rows = columns_ > 256 ? kMostBlockRows / 2 : kMostBlockRows;
  // An interrupt waits for the end of a block.
  if (cost > (1 << 22)) rows = 512;
  // A brief single pass gains more if a block stays in the cache from checking to sweeping.
  if (!revisited_) rows = std::min(rows, std::max({(1 << 15) / columns_, 8 * k, std::size_t{128}}));
  if (context_.share_size(window_rows, cost) < window_rows) {
    rows = std::min(rows, divide_up(window_rows, 8 * context_.workers()));
  }
  return round_up(rows, simd::kPanelRows);
}

void FilterLabeler::pack(const Block& block) {
  // What the lens shows of a few rows stays in the cache.
  const std::size_t step = lens_.to_unit_length() ? 2 * simd::kPanelRows : block.rows.rows;
  for (std::size_t first = 0; first < block.rows.rows; first += step) {
    const MatrixView some = block.rows.slice(first, std::min(step, block.rows.rows - first));
    raise(row_coarse_,
          simd::pack(lens_.all(some, block.worker), filter_.frame, block.packed.from(first)));
  }
}

Block FilterLabeler::prepare_block(const RowRun& run, const Stored& stored, std::size_t at,
                                   std::size_t worker) {
  Block block{run.rows, lens_,
              worker,   simd::Packed{filter_.packing, stored.packed.data()}.from(at),
              {},       {run.labels, &stored.upper[at], &stored.lower[at]}};
  if (!packed_ready_) pack(block);
  block.coarse = (row_coarse_ + center_coarse_) / 2;
  if (projection_) {
    block.sketches = simd::Packed{projection_->packing(), stored.sketches.data()}.from(at);
    if (!sketches_ready_) projection_->sketch(block.packed, run.size(), block.sketches);
  }
  return block;
}

std::vector<std::int32_t> FilterLabeler::moved_centers() const {
  const std::size_t k = drifts_.size();
  const auto still = static_cast<std::size_t>(std::ranges::count(drifts_, 0.0F));
  // Sparing few centers is not worth the fresh lower bound that all of them give.
  if (4 * still < k || still < 16 || still * (filter_.packing.words + 4) < kLeastSparedWords)
    return {};
  std::vector<std::int32_t> moved;
  for (std::size_t j = 0; j < k; ++j) {
    if (drifts_[j] > 0) moved.push_back(static_cast<std::int32_t>(j));
  }
  moved.resize(round_up(moved.size(), simd::kTileCenters), static_cast<std::int32_t>(k));
  return moved;
}

simd::Packed FilterLabeler::centers_for_pass() const {
  simd::Packed centers = packed_centers_.view();
  if (projection_ || !centers.narrow || centers.words <= simd::Packing::kSpanWords) return centers;
  std::size_t huddled = 0;
  for (std::size_t j = 0; j < centers_->rows; ++j) {
    huddled += centers.norm(j) < kHuddledNorm * filter_.typical_norm ? 1 : 0;
  }
  if (3 * huddled >= centers_->rows) centers.tilted_by = centers.tilt();
  return centers;
}

bool FilterLabeler::label(const OnBlock& on_block) {
  prepare_centers();
  const bool bounded = revisited_ && passes_ > 0;
  const std::vector<std::int32_t> moved = moved_centers();
  const PackedRows guesses =
      projection_ && !bounded ? projection_->for_guessing(center_sketches_.view(), centers_->rows)
                              : PackedRows();
  const Targets targets{filter_,
                        projection_.get(),
                        *centers_,
                        centers_for_pass(),
                        greatest_step(packed_centers_.view(), centers_->rows),
                        center_sketches_.view(),
                        guesses.view(),
                        all_centers_,
                        moved,
                        simd::summarize(drifts_),
                        bounded,
                        revisited_};
  std::atomic<bool> in_range = true;
  rows_.for_each_window(memory_, paged_bytes(), [&](const RowRun& window) {
    const Stored stored = pin(window);
    context_.for_each_share(window.size(), block_rows(window.size()), [&](const Share& share) {
      const RowRun run = window.slice(share.first, share.count);
      if (foreseen_ && simd::magnitudes(run.rows).largest > largest_) in_range = false;
      if (!in_range) return;
      auto& search = searches_[share.worker];
      if (!search) search = std::make_unique<BlockSearch>(std::min(kMostBlockRows, rows_.size()));
      const std::size_t at =
          stored_rows() == rows_.size() ? share.first : share.worker * kMostBlockRows;
      on_block(run, share.worker,
               search->run(targets, prepare_block(run, stored, at, share.worker)));
    });
  });
  packed_ready_ = sketches_ready_ = revisited_;
  std::fill(drifts_.begin(), drifts_.end(), 0);
  ++passes_;
  review_precision();
  return in_range;
}

/// Goes over to float rows when narrow ones leave so much in doubt that floats cost less.
void FilterLabeler::review_precision() {
  BlockSearch::Effort total;
  for (const auto& search : searches_) {
    if (!search) continue;
    total.swept += search->effort.swept;
    total.swept_again += search->effort.swept_again;
    total.referred += search->effort.referred;
    search->effort = {};
  }
  const std::size_t narrow =
      (total.swept + total.swept_again) * (columns_ + 8) + total.referred * (24 * columns_ + 1000);
  const std::size_t floats = total.swept * (3 * columns_ + 5) + rows_.size() * 8 * columns_;
  if (!revisited_ || !filter_.packing.narrow || projection_ || narrow < floats + floats / 4) return;
  use_filter(largest_, false);
  reset(*centers_);
}

}  // namespace kentron
