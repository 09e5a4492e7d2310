#include "cuda/rows.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/bit>

#include "base/buffer.hpp"
#include "base/limbs.hpp"
#include "cuda/common.cuh"

namespace kentron::cuda {
namespace {

/// As the CPU's kernel finds them.
struct MagnitudesOf {
  template <class T>
  __device__ Magnitudes operator()(T value) const {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const T size = fabs(value);
    const auto bits = ::cuda::std::bit_cast<Bits>(size);
    const T lowest = size - ::cuda::std::bit_cast<T>(bits & (bits - 1));
    return {size < INFINITY ? size : INFINITY, lowest > 0 ? lowest : INFINITY};
  }
};

struct Merged {
  __device__ Magnitudes operator()(Magnitudes a, const Magnitudes& b) const {
    a.merge(b);
    return a;
  }
};

template <class T>
__global__ void normalize_rows(const T* rows, std::size_t count, std::size_t columns, T* units) {
  for (std::size_t i = Team::index(); i < count; i += Team::count()) {
    const double factor = unit_factor<T>(rows + i * columns, columns, Team());
    __syncwarp(Team::mask());
    for (std::size_t at = i * columns + Team::lane(); at < (i + 1) * columns; at += kSumLanes) {
      units[at] = factor != 0 ? static_cast<T>(rows[at] * factor) : NAN;
    }
  }
}

template <class T>
__global__ void find_bad_cell(const T* values, std::size_t count, unsigned long long* first) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    if (!isfinite(values[i])) atomicMin(first, i);
  }
}

__global__ void gather_words(const std::uint32_t* rows, std::size_t words,
                             const std::size_t* indices, std::size_t count,
                             std::uint32_t* gathered) {
  for (std::size_t i = thread_index(); i < count * words; i += thread_count()) {
    gathered[i] = rows[indices[i / words] * words + i % words];
  }
}

template <class T>
__global__ void measure(const T* __restrict__ rows, std::size_t count, std::size_t columns,
                        const double* __restrict__ centers, const std::int32_t* labels,
                        const double* weights, double* distances) {
  for (std::size_t i = Team::index(); i < count; i += Team::count()) {
    const double squared =
        squared_distance(rows + i * columns, centers + labels[i] * columns, columns, Team());
    if (Team::lane() == 0) distances[i] = weights != nullptr ? weights[i] * squared : squared;
  }
}

__global__ void sum_limbs(const double* terms, std::size_t count, Limbs limbs, double* sums) {
  using Reduce = cub::BlockReduce<double, kBlockThreads>;
  __shared__ Reduce::TempStorage scratch;
  for (int wanted = 0; wanted < limbs.count; ++wanted) {
    double sum = 0;
    for (std::size_t i = thread_index(); i < count; i += thread_count()) {
      limbs.cut(terms[i], [&](int limb, double piece) { sum += limb == wanted ? piece : 0; });
    }
    sum = Reduce(scratch).Sum(sum);
    if (threadIdx.x == 0) atomicAdd(sums + wanted, sum);
    __syncthreads();
  }
}

struct Ranker {
  Ranking ranking;
  std::size_t first_row;
  const double* weights;
  const double* squared;

  __device__ RankedRow operator()(std::size_t i) const {
    const double weight = weights != nullptr ? weights[i] : 1;
    const double distance = squared != nullptr ? squared[i] : 0;
    return {ranking.priority(first_row + i, weight, distance), first_row + i, weight, distance};
  }
};

__global__ void rank_rows(Ranker ranker, std::size_t count, double* priorities,
                          std::uint32_t* rows) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) {
    priorities[i] = ranker(i).priority;
    rows[i] = i;
  }
}

__global__ void describe_rows(Ranker ranker, const std::uint32_t* rows, std::size_t count,
                              RankedRow* ranked) {
  for (std::size_t i = thread_index(); i < count; i += thread_count()) ranked[i] = ranker(rows[i]);
}

}  // namespace

Magnitudes magnitudes(const Gpu& gpu, const MatrixView& rows) {
  const Array<Magnitudes> found(gpu, 1);
  with_values(rows, [&](const auto* values) {
    with_scratch(gpu, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceReduce::TransformReduce(scratch, bytes, values, found.data(),
                                                rows.rows * rows.columns, Merged(), MagnitudesOf(),
                                                Magnitudes(), gpu.stream());
    });
  });
  return found.read().front();
}

void normalize(const Gpu& gpu, const MatrixView& rows, void* units) {
  with_values(rows, [&]<class T>(const T* values) {
    launch(gpu, normalize_rows<T>, rows.rows * kSumLanes, values, rows.rows, rows.columns,
           static_cast<T*>(units));
  });
}

std::size_t first_bad_row(const Gpu& gpu, const MatrixView& rows) {
  const Array<unsigned long long> first(gpu, 1);
  first.fill(0xFF);
  with_values(rows, [&]<class T>(const T* values) {
    const std::size_t cells = rows.rows * rows.columns;
    launch(gpu, find_bad_cell<T>, cells, values, cells, first.data());
  });
  return first.read().front() / rows.columns;
}

Array<std::byte> gather(const Gpu& gpu, const MatrixView& rows,
                        std::span<const std::size_t> indices) {
  const Array<std::size_t> wanted(gpu, indices);
  Array<std::byte> gathered(gpu, indices.size() * rows.row_bytes());
  launch(gpu, gather_words, gathered.size() / 4, static_cast<const std::uint32_t*>(rows.data),
         rows.row_bytes() / 4, wanted.data(), indices.size(),
         reinterpret_cast<std::uint32_t*>(gathered.data()));
  return gathered;
}

Array<double> own_distances(const Gpu& gpu, const MatrixView& rows, const double* centers,
                            const std::int32_t* labels, const double* weights) {
  Array<double> distances(gpu, rows.rows);
  with_values(rows, [&]<class T>(const T* values) {
    launch(gpu, measure<T>, rows.rows * kSumLanes, values, rows.rows, rows.columns, centers, labels,
           weights, distances.data());
  });
  return distances;
}

void add_exactly(const Gpu& gpu, const Array<double>& terms, ExactTotal& total) {
  const Limbs limbs =
      Limbs::for_values(magnitudes(gpu, {terms.data(), terms.size(), 1}), terms.size());
  const Array<double> sums(gpu, limbs.count);
  sums.fill(0);
  launch(gpu, sum_limbs, divide_up(terms.size(), 16), terms.data(), terms.size(), limbs,
         sums.data());
  for (const double sum : sums.read()) total.add(sum);
}

std::vector<RankedRow> top_rows(const Gpu& gpu, const Ranking& ranking, std::size_t first_row,
                                std::size_t count, const double* weights, const double* squared) {
  const Ranker ranker{ranking, first_row, weights, squared};
  const Array<double> priority_memory(gpu, 2 * count);
  const Array<std::uint32_t> row_memory(gpu, 2 * count);
  cub::DoubleBuffer priorities(priority_memory.data(), priority_memory.data() + count);
  cub::DoubleBuffer rows(row_memory.data(), row_memory.data() + count);
  launch(gpu, rank_rows, count, ranker, count, priorities.Current(), rows.Current());
  // The sort is stable, so the lower index wins a tie.
  with_scratch(gpu, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairsDescending(
        scratch, bytes, priorities, rows, static_cast<unsigned>(count), 0, 64, gpu.stream());
  });
  const Array<RankedRow> top(gpu, std::min(ranking.count, count));
  launch(gpu, describe_rows, top.size(), ranker, rows.Current(), top.size(), top.data());
  std::vector<RankedRow> ranked = top.read();
  while (!ranked.empty() && ranked.back().priority == 0) ranked.pop_back();
  return ranked;
}

}  // namespace kentron::cuda
