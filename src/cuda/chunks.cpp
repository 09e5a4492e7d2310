#include "cuda/chunks.hpp"

#include <algorithm>

#include "cuda/rows.hpp"
#include "cuda/staging.hpp"
#include "shard/host_rows.hpp"

namespace kentron::cuda {
namespace {

/// Kernels count a chunk's rows, and twice as many entries, in 32 bits.
constexpr std::size_t kMostChunkRows = 1 << 29;
constexpr std::size_t kLeastChunkRows = 128;
/// The first chunk's journey overlaps with nothing, so a stream's chunks are kept small.
constexpr std::size_t kStreamedBytes = std::size_t{2} << 30;

}  // namespace

Chunks::Chunks(Context& context, const Gpu& gpu, const MatrixView& rows, Metric metric,
               std::size_t bytes, std::size_t scratch_per_row)
    : context_(context),
      gpu_(gpu),
      rows_(rows),
      on_host_(rows_.location == MatrixView::host),
      spherical_(metric == Metric::cosine),
      chunk_rows_(rows_.rows) {
  const std::size_t copy_bytes = on_host_ || spherical_ ? rows_.row_bytes() : 0;
  const std::size_t row_bytes = copy_bytes + 2 * HalfRows::width(rows_.columns) +
                                sizeof(NormTerms) + sizeof(Measures) + scratch_per_row;
  if (rows_.rows > std::min(bytes / row_bytes, kMostChunkRows)) {
    const std::size_t streamed_row = row_bytes + copy_bytes;
    if (bytes / streamed_row < kLeastChunkRows) check(cudaErrorMemoryAllocation);
    chunk_rows_ = std::max(std::min(bytes, kStreamedBytes) / streamed_row, kLeastChunkRows);
    buffers_[1] = Array<std::byte>(gpu, chunk_rows_ * copy_bytes);
  }
  buffers_[0] = Array<std::byte>(gpu, chunk_rows_ * copy_bytes);
  halves_ = HalfRows(gpu, chunk_rows_, rows_.columns);
}

MatrixView Chunks::source(std::size_t first) const {
  return rows_.slice(first, std::min(chunk_rows_, rows_.rows - first));
}

std::byte* Chunks::buffer(std::size_t first) const {
  return buffers_.at(first / chunk_rows_ % 2).data();
}

void Chunks::send(std::size_t first) const {
  if (!on_host_ || has_rows_ || first >= rows_.rows) return;
  const MatrixView rows = source(first);
  upload(context_, buffer(first), rows.data, rows.rows * rows.row_bytes());
}

void Chunks::for_each(const HalfFrame* frame, const Work& start, const Work& finish) {
  // A buffer is filled only after a wait for the kernels that read it.
  if (!has_rows_) gpu_.wait();
  send(0);
  for (std::size_t first = 0; first < rows_.rows; first += chunk_rows_) {
    Chunk chunk{first, source(first), halves_.view()};
    if (on_host_) chunk.rows.data = buffer(first);
    if (spherical_) {
      if (!has_rows_) normalize(gpu_, chunk.rows, buffer(first));
      chunk.rows.data = buffer(first);
    }
    if (frame != nullptr && !has_halves_) frame->pack(chunk.rows, chunk.halves);
    if (start) start(chunk);
    send(first + chunk_rows_);
    if (finish) finish(chunk);
    if (!has_rows_) gpu_.wait();
    context_.check_interrupt();
  }
  has_rows_ = chunk_rows_ == rows_.rows;
  has_halves_ = has_rows_ && (has_halves_ || frame != nullptr);
}

OwnedRows Chunks::fetch(std::span<const std::size_t> indices) const {
  if (on_host_) return PagedRows(rows_).copy(context_, indices);
  OwnedRows rows(rows_.type, indices.size(), rows_.columns);
  const Array<std::byte> gathered = gather(gpu_, rows_, indices);
  gpu_.wait();
  download(context_, rows.row(0), gathered.data(), gathered.size());
  return rows;
}

}  // namespace kentron::cuda
