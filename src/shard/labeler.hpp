#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "shard/block_search.hpp"
#include "shard/sketch_choice.hpp"

namespace kentron {

/// Keeps rows in memory labelled with their nearest centers as those move. It owns the coarse rows
/// and the bounds, and chooses the methods of each pass. No choice of its changes a label.
class Labeler {
 public:
  /// Told of each block as soon as it is labelled, with its changes of label.
  using OnBlock = std::function<void(const Share&, std::span<const simd::Move>)>;

  /// No value of `rows` lies beyond `largest`.
  Labeler(Context& context, const MatrixView& rows, double largest, bool revisited);

  /// Starts afresh with `centers`, which are used in place.
  void reset(const Matrix& centers);
  /// Whether the centers may move to these with no `reset`.
  [[nodiscard]] bool can_follow(const Matrix& centers) const {
    return simd::magnitudes(centers.view()).largest <= largest_;
  }
  /// Notes the squared lengths of the centers' moves.
  void follow(std::span<const double> squared_moves);

  /// If `wary`, it checks that the values are within the largest that it was told of. It returns
  /// false, with labels missing, if they are not.
  bool label(const OnBlock& on_block, bool wary = false);

  [[nodiscard]] Labels& labels() { return labels_; }

 private:
  void use_filter(double largest, bool narrow);
  void prepare_centers();
  void choose_projection();
  [[nodiscard]] std::vector<std::int32_t> moved_centers() const;
  [[nodiscard]] simd::Packed centers_for_pass() const;
  [[nodiscard]] std::size_t block_rows() const;
  [[nodiscard]] std::size_t stored_rows() const;
  Block prepare_block(const Share& share);
  void review_precision();

  Context& context_;
  MatrixView rows_;
  double largest_;
  bool revisited_;
  Labels labels_;
  Filter filter_;

  // For all rows if they are revisited, or else for one block of each worker.
  PackedRows packed_;
  PackedRows sketches_;
  Buffer<float> upper_;
  Buffer<float> lower_;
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
