#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>

#include "base/buffer.hpp"
#include "base/context.hpp"
#include "cuda/halves.hpp"
#include "shard/shard.hpp"

namespace kentron::cuda {

/// Consecutive rows on the device, as the space sees them.
struct Chunk {
  std::size_t first = 0;
  MatrixView rows;
  Halves halves;
};

/// Brings a shard's rows to the device. If they fit they are one chunk, which stays there. If not,
/// each pass streams them, and one chunk travels while the one before is worked on.
class Chunks {
 public:
  using Work = std::function<void(const Chunk&)>;

  /// It may take `bytes` of device memory, of which each row of a chunk needs `scratch_per_row`
  /// for other uses.
  Chunks(Context& context, const Gpu& gpu, const MatrixView& rows, Metric metric, std::size_t bytes,
         std::size_t scratch_per_row);

  [[nodiscard]] std::size_t chunk_rows() const { return chunk_rows_; }

  /// Calls `start`, which only launches kernels, and then `finish`, which may wait for them. The
  /// chunk has its `halves` if `frame` is not null.
  void for_each(const HalfFrame* frame, const Work& start, const Work& finish);

  /// The caller's own rows, by index within the shard, in host memory.
  [[nodiscard]] OwnedRows fetch(std::span<const std::size_t> indices) const;

 private:
  [[nodiscard]] MatrixView source(std::size_t first) const;
  [[nodiscard]] std::byte* buffer(std::size_t first) const;
  void send(std::size_t first) const;

  Context& context_;
  const Gpu& gpu_;
  MatrixView rows_;
  bool on_host_;
  bool spherical_;
  std::size_t chunk_rows_;
  std::array<Array<std::byte>, 2> buffers_;
  HalfRows halves_;
  /// What a single chunk holds from earlier passes.
  bool has_rows_ = false;
  bool has_halves_ = false;
};

}  // namespace kentron::cuda
