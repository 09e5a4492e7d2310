#include "cuda/tallies.hpp"

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "cuda/common.cuh"

namespace kentron::cuda {
namespace {

/// Up to this many atomic additions take less time than sorting the entries.
constexpr std::size_t kMostUnsorted = 1 << 18;

__global__ void list_all(const std::int32_t* labels, std::size_t count, Moves entries) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    entries.clusters[i] = labels[i];
    entries.rows[i] = 2 * i;
  }
}

/// A thread takes one column of `run` entries, or their weights. It keeps its limbs in shared
/// memory and adds them to the tally when the cluster changes. No addition rounds, so atomics do no
/// harm.
template <class T>
__global__ void add_runs(const T* __restrict__ rows, const double* __restrict__ weights,
                         Moves entries, std::size_t count, unsigned run, TallyLayout layout,
                         double* sums, std::uint8_t* changed) {
  constexpr unsigned kAtOnce = 4;
  extern __shared__ double limbs[];
  const std::size_t runs = divide_up(count, run);
  const std::size_t cells = runs * layout.columns;
  const bool is_cell = thread_index() < cells;
  const std::size_t first =
      run * (is_cell ? thread_index() / layout.columns : thread_index() - cells);
  if (first >= count) return;
  const std::size_t end = min(first + run, count);
  const std::size_t column = thread_index() % layout.columns;

  // In a layout of one column, a cell's limbs come first and the weight's follow.
  const TallyLayout own{1, layout.values, layout.weights};
  const unsigned from = is_cell ? 0 : own.weight_at();
  const unsigned to = is_cell ? own.weight_at() : own.width();
  const auto limb = [&](unsigned place) -> double& {
    return limbs[place * blockDim.x + threadIdx.x];
  };
  const auto add = [&](std::size_t place, double amount) { limb(place) += amount; };
  for (unsigned place = from; place < to; ++place) limb(place) = 0;
  const auto flush = [&](std::int32_t cluster) {
    double* tally = sums + cluster * layout.width();
    for (unsigned place = from; place < to; ++place) {
      double* sum =
          tally + (is_cell ? place * layout.columns + column : layout.weight_at() + place - from);
      if (limb(place) != 0) atomicAdd(sum, limb(place));
      limb(place) = 0;
    }
    if (!is_cell) changed[cluster] = 1;
  };

  std::int32_t cluster = entries.clusters[first];
  for (std::size_t batch = first; batch < end; batch += kAtOnce) {
    std::uint32_t entry[kAtOnce];
    T value[kAtOnce];
    for (unsigned i = 0; i < kAtOnce; ++i) entry[i] = entries.rows[min(batch + i, end - 1)];
    for (unsigned i = 0; i < kAtOnce; ++i)
      value[i] = is_cell ? rows[entry[i] / 2 * layout.columns + column] : 0;
#pragma unroll
    for (unsigned i = 0; i < kAtOnce; ++i) {
      if (batch + i == end) break;
      if (entries.clusters[batch + i] != cluster) flush(cluster);
      cluster = entries.clusters[batch + i];
      const double sign = entry[i] % 2 == 0 ? 1 : -1;
      if (!is_cell) {
        own.add_row(weights != nullptr ? weights[entry[i] / 2] : 1, sign, add);
      } else if (weights != nullptr) {
        own.add_weighted_cell(0, value[i], weights[entry[i] / 2], sign, add);
      } else {
        own.add_cell(0, value[i], sign, add);
      }
    }
  }
  flush(cluster);
}

__global__ void copy_ends(const double* sums, std::size_t k, std::size_t width,
                          std::size_t end_width, double* ends) {
  for (std::size_t i = thread_index(); i < k * end_width; i += thread_count()) {
    ends[i] = sums[(i / end_width + 1) * width - end_width + i % end_width];
  }
}

}  // namespace

Tallies::Tallies(const Gpu& gpu, const TallyLayout& layout, std::size_t k, std::size_t chunk_rows)
    : gpu_(gpu),
      layout_(layout),
      sums_(gpu, k * layout.width()),
      changed_(gpu, k),
      length_(gpu, 1),
      clusters_(gpu, 4 * chunk_rows),
      rows_(gpu, 4 * chunk_rows) {
  sums_.fill(0);
  changed_.fill(1);
}

Moves Tallies::start_moves() const {
  length_.fill(0);
  return {clusters_.data(), rows_.data(), length_.data()};
}

std::size_t Tallies::finish_moves(const MatrixView& rows, const double* weights) const {
  const std::size_t moves = length_.read().front();
  add_entries(rows, weights, 2 * moves);
  return moves;
}

void Tallies::add(const MatrixView& rows, const double* weights, const std::int32_t* labels) const {
  launch(gpu_, list_all, rows.rows, labels, rows.rows, Moves{clusters_.data(), rows_.data()});
  add_entries(rows, weights, rows.rows);
}

void Tallies::add_entries(const MatrixView& rows, const double* weights,
                          std::size_t entries) const {
  if (entries == 0) return;
  const std::size_t k = changed_.size();
  cub::DoubleBuffer clusters(clusters_.data(), clusters_.data() + clusters_.size() / 2);
  cub::DoubleBuffer sorted_rows(rows_.data(), rows_.data() + rows_.size() / 2);
  const std::size_t cells = entries * (layout_.columns + 1);
  if (k > 1 && cells > kMostUnsorted && entries > 4 * k) {
    with_scratch(gpu_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, clusters, sorted_rows,
                                             static_cast<unsigned>(entries), 0,
                                             std::bit_width(k - 1), gpu_.stream());
    });
  }
  const unsigned run = std::clamp<std::size_t>(cells / (2048 * gpu_.processors()), 4, 128);
  const std::size_t own_bytes =
      TallyLayout{1, layout_.values, layout_.weights}.width() * sizeof(double);
  const unsigned threads =
      std::min<std::size_t>(std::bit_floor((48 << 10) / own_bytes), kBlockThreads);
  const std::size_t blocks = divide_up(divide_up(entries, run) * (layout_.columns + 1), threads);
  with_values(rows, [&](const auto* values) {
    add_runs<<<blocks, threads, threads * own_bytes, gpu_.stream()>>>(
        values, weights, Moves{clusters.Current(), sorted_rows.Current()}, entries, run, layout_,
        sums_.data(), changed_.data());
  });
  check(cudaGetLastError());
}

Pass Tallies::summary(std::size_t moved) const {
  const std::size_t k = changed_.size();
  const std::size_t end_width = layout_.width() - layout_.weight_at();
  const Array<double> ends(gpu_, k * end_width);
  launch(gpu_, copy_ends, ends.size(), sums_.data(), k, layout_.width(), end_width, ends.data());
  return Pass::read(moved, layout_, ends.read().data(), end_width, k);
}

}  // namespace kentron::cuda
