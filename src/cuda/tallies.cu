#include "cuda/tallies.hpp"

#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "base/buffer.hpp"
#include "cuda/common.cuh"

namespace kentron::cuda {
namespace {

/// Up to this many cells, atomic additions take less time than sorting the moves first.
constexpr double kMostUnsortedCells = 6e6;

__global__ void list_all(const std::int32_t* labels, std::size_t count, Moves entries) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    entries.clusters[i] = labels[i];
    entries.rows[i] = 2 * i;
  }
}

/// Entries in runs of `run`. If `list.length` is null, there are `count` of them, from `moves`
/// rows.
struct Runs {
  Moves list;
  unsigned count = 0;
  unsigned moves = 0;
  unsigned run = 1;
};

/// Sums that a thread keeps in `kLimbs` registers while the cluster stays the same; with none, it
/// adds to the tally at once. No addition rounds, so the order of atomics does not matter.
template <int kLimbs>
class Partial {
 public:
  /// The limbs lie `stride` apart, from `first` on in the first cluster's tally.
  __device__ Partial(double* first, std::size_t stride, std::size_t width, std::int32_t cluster)
      : first_(first), stride_(stride), width_(width), cluster_(cluster) {}

  __device__ void turn_to(std::int32_t cluster) {
    if (cluster != cluster_) flush();
    cluster_ = cluster;
  }

  __device__ void add(std::size_t limb, double amount) {
    if constexpr (kLimbs == 0) send(limb, amount);
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) {
      if (i == limb) sums_[i] += amount;
    }
  }

  __device__ void flush() {
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) {
      send(i, sums_[i]);
      sums_[i] = 0;
    }
  }

 private:
  __device__ void send(std::size_t limb, double amount) const {
    if (amount != 0) atomicAdd(first_ + cluster_ * width_ + limb * stride_, amount);
  }

  double* first_;
  std::size_t stride_;
  std::size_t width_;
  std::int32_t cluster_;
  double sums_[kLimbs + 1] = {};
};

/// Calls `take(cluster, row, sign, load(row))` for some entries, with several loads in flight.
template <class Load, class Take>
__device__ __forceinline__ void for_entries(const Moves& list, unsigned first, unsigned end,
                                            const Load& load, const Take& take) {
  constexpr unsigned kAtOnce = 8;
  const auto sign = [](std::uint32_t entry) { return entry % 2 == 0 ? 1.0 : -1.0; };
  for (; first + kAtOnce <= end; first += kAtOnce) {
    std::uint32_t entries[kAtOnce];
    decltype(load(0)) values[kAtOnce];
    for (unsigned i = 0; i < kAtOnce; ++i) entries[i] = __ldg(list.rows + first + i);
    asm volatile("prefetch.global.L1 [%0];" ::"l"(list.clusters + first));
    for (unsigned i = 0; i < kAtOnce; ++i) values[i] = load(entries[i] / 2);
#pragma unroll
    for (unsigned i = 0; i < kAtOnce; ++i) {
      take(__ldg(list.clusters + first + i), entries[i] / 2, sign(entries[i]), values[i]);
    }
  }
  for (; first < end; ++first) {
    const std::uint32_t entry = list.rows[first];
    take(list.clusters[first], entry / 2, sign(entry), load(entry / 2));
  }
}

/// A thread takes one column of a run, or its weights.
template <class T, int kLimbs, bool kWeighted>
__global__ void __launch_bounds__(kBlockThreads, kWeighted || kLimbs > 3 ? 2 : 4)
    add_runs(const T* __restrict__ rows, const double* __restrict__ weights, Runs runs,
             TallyView tallies) {
  constexpr int kMostWeightLimbs = 3;
  if (runs.list.length != nullptr) {
    runs.moves = *runs.list.length;
    runs.count = 2 * runs.moves;
  }
  if (thread_index() == 0) *tallies.moved += runs.moves;
  const TallyLayout& layout = tallies.layout;
  double* sums = tallies.of(0, blockIdx.x % tallies.copies);
  const unsigned run_count = (runs.count + runs.run - 1) / runs.run;
  const auto sum_run = [&](unsigned run, auto partial, const auto& load, const auto& add) {
    const unsigned first = run * runs.run;
    for_entries(runs.list, first, min(first + runs.run, runs.count), load,
                [&](std::int32_t cluster, std::uint32_t row, double sign, double value) {
                  partial.turn_to(cluster);
                  add(row, sign, value,
                      [&](std::size_t limb, double amount) { partial.add(limb, amount); });
                });
    partial.flush();
  };

  // In a layout of one column, a cell's places are its limbs; in one of none, so are a weight's.
  TallyLayout cell{1, layout.values, layout.weights};
  if (kLimbs > 0) cell.values.count = kLimbs;
  for (std::size_t i = thread_index(); i < run_count * layout.columns; i += thread_count()) {
    const std::size_t column = i % layout.columns;
    sum_run(
        i / layout.columns, Partial<kLimbs>(sums + column, layout.columns, layout.width(), 0),
        [&](std::uint32_t row) { return rows[row * layout.columns + column]; },
        [&](std::uint32_t row, double sign, double value, const auto& add) {
          kWeighted ? cell.add_weighted_cell(0, value, weights[row], sign, add)
                    : cell.add_cell(0, value, sign, add);
        });
  }
  const TallyLayout bare{0, layout.values, layout.weights};
  const auto sum_weights = [&](auto partial) {
    for (std::size_t run = thread_count() - 1 - thread_index(); run < run_count;
         run += thread_count()) {
      sum_run(
          run, partial, [&](std::uint32_t row) { return kWeighted ? weights[row] : 1; },
          [&](std::uint32_t, double sign, double weight, const auto& add) {
            bare.add_row(weight, sign, add);
          });
    }
  };
  if (layout.weights.count <= kMostWeightLimbs) {
    sum_weights(Partial<kMostWeightLimbs + 1>(sums + layout.weight_at(), 1, layout.width(), 0));
  } else {
    sum_weights(Partial<0>(sums + layout.weight_at(), 1, layout.width(), 0));
  }
}

void add(const Gpu& gpu, const MatrixView& rows, const double* weights, const Runs& runs,
         const TallyView& tallies, std::size_t threads) {
  with_values(rows, [&]<class T>(const T* values) {
    tallies.layout.values.with_known_count([&](auto limbs) {
      launch(gpu, weights != nullptr ? add_runs<T, limbs(), true> : add_runs<T, limbs(), false>,
             threads, values, weights, runs, tallies);
    });
  });
}

}  // namespace

Tallies::Tallies(const Gpu& gpu, const TallyLayout& layout, std::size_t k, std::size_t chunk_rows)
    : gpu_(gpu),
      view_{layout, k, std::clamp<unsigned>((1 << 16) / (k * layout.width()), 1, 32)},
      sums_(gpu, view_.copies * k * layout.width() + 1),
      length_(gpu, 1),
      clusters_(gpu, 4 * chunk_rows),
      rows_(gpu, 4 * chunk_rows) {
  sums_.fill(0);
  length_.fill(0);
  view_.sums = sums_.data();
  view_.moved = sums_.data() + sums_.size() - 1;
}

void Tallies::add(const MatrixView& rows, const double* weights, const std::int32_t* labels) const {
  launch(gpu_, list_all, rows.rows, labels, rows.rows, Moves{clusters_.data(), rows_.data()});
  add_sorted(rows, weights, rows.rows, rows.rows);
}

void Tallies::finish_moves(const MatrixView& rows, const double* weights, double share) const {
  const double cells = 2 * share * static_cast<double>(rows.rows * (rows.columns + 2));
  if (cells > kMostUnsortedCells) {
    const unsigned count = length_.read().front();
    add_sorted(rows, weights, 2 * count, count);
  } else {
    const std::size_t threads =
        std::min<std::size_t>(rows.rows * rows.columns, 2048 * gpu_.processors());
    cuda::add(gpu_, rows, weights, {moves()}, view_, threads);
  }
  length_.fill(0);
}

void Tallies::add_sorted(const MatrixView& rows, const double* weights, unsigned entries,
                         unsigned moves) const {
  if (entries == 0) return;
  cub::DoubleBuffer clusters(clusters_.data(), clusters_.data() + clusters_.size() / 2);
  cub::DoubleBuffer sorted_rows(rows_.data(), rows_.data() + rows_.size() / 2);
  if (view_.k > 1) {
    with_scratch(gpu_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, clusters, sorted_rows, entries, 0,
                                             std::bit_width(view_.k - 1), gpu_.stream());
    });
  }
  const unsigned run =
      8 * std::clamp<std::size_t>(entries * rows.columns / (16384 * gpu_.processors()), 1, 16);
  const Runs runs{{clusters.Current(), sorted_rows.Current()}, entries, moves, run};
  cuda::add(gpu_, rows, weights, runs, view_, divide_up(entries, run) * (rows.columns + 1));
}

}  // namespace kentron::cuda
