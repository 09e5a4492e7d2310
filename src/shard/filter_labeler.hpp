#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "shard/block_search.hpp"
#include "shard/labeler.hpp"
#include "shard/sketch_choice.hpp"

namespace kentron {

/// Labels dense rows by Euclidean distance. It owns the coarse rows and the bounds, and chooses the
/// methods of each pass. No choice of its changes a label.
class FilterLabeler final : public Labeler {
 public:
  /// No value of `rows` lies beyond `largest`. If that is only `foreseen`, each pass checks it.
  FilterLabeler(Context& context, const Memory& memory, const LabelledRows& rows, Lens& lens,
                double largest, bool foreseen, bool revisited);

  void reset(const Matrix& centers) override;
  [[nodiscard]] bool can_follow(const Matrix& centers) const override {
    return simd::magnitudes(centers.view()).largest <= largest_;
  }
  void follow(std::span<const double> squared_moves) override;
  bool label(const OnBlock& on_block) override;
  void measure(const RowRun& run, double* costs) const override {
    simd::own_distances(run.rows, centers_->values.data(), run.labels, costs);
  }

 private:
  /// What is stored of a window's rows.
  struct Stored {
    Pinned<float> packed;
    Pinned<float> sketches;
    Pinned<float> upper;
    Pinned<float> lower;
  };

  void use_filter(double largest, bool narrow);
  void prepare_centers();
  void choose_projection();
  [[nodiscard]] std::vector<std::int32_t> moved_centers() const;
  [[nodiscard]] simd::Packed centers_for_pass() const;
  [[nodiscard]] std::size_t block_rows(std::size_t window_rows) const;
  [[nodiscard]] std::size_t stored_rows() const;
  [[nodiscard]] RowSource source() const { return {rows_.rows, lens_.to_unit_length()}; }
  [[nodiscard]] Paged<float> allocate(std::size_t floats_per_row) const;
  [[nodiscard]] std::size_t paged_bytes() const;
  [[nodiscard]] Stored pin(const RowRun& window) const;
  Block prepare_block(const RowRun& run, const Stored& stored, std::size_t at, std::size_t worker);
  void pack(const Block& block);
  void review_precision();

  Context& context_;
  const Memory& memory_;
  const LabelledRows& rows_;
  Lens& lens_;
  std::size_t columns_ = rows_.rows.columns();
  double largest_;
  bool foreseen_;
  bool revisited_;
  Filter filter_;

  // For all rows if they are revisited, or else for one block of each worker.
  Paged<float> upper_;
  Paged<float> lower_;
  Paged<float> packed_;
  Paged<float> sketches_;
  /// Of the rows and of the centers packed so far.
  std::atomic<float> row_coarse_ = 0;
  std::atomic<float> center_coarse_ = 0;
  bool packed_ready_ = false;
  bool sketches_ready_ = false;

  const Matrix* centers_ = nullptr;
  PackedRows packed_centers_;
  PackedRows center_sketches_;
  /// Since the last pass, in the filter's units.
  std::vector<float> drifts_;
  std::vector<std::int32_t> all_centers_;
  /// Passes since the bounds were last void.
  std::size_t passes_ = 0;

  SketchChoice choice_;
  std::shared_ptr<const Projection> projection_;
  std::vector<std::unique_ptr<BlockSearch>> searches_;
};

}  // namespace kentron
