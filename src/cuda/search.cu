#include "cuda/search.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "base/buffer.hpp"
#include "cuda/common.cuh"

namespace kentron::cuda {
namespace {

/// With fewer tiles of centers, keeping the standings costs more than partial sweeps spare.
constexpr std::size_t kLeastPartialTiles = 3;

struct Doubt {
  std::uint32_t row;
  /// Some center is nearer than `reach`, and those that score above `limit` are farther.
  float reach;
  float limit;
};

struct Doubts {
  std::uint32_t* rows;
  float* reaches;
  float* limits;
  unsigned* counts;
  unsigned* length;

  __device__ void write(unsigned place, Doubt doubt) const {
    rows[place] = doubt.row;
    reaches[place] = doubt.reach;
    limits[place] = doubt.limit;
    counts[place] = 0;
  }
};

/// The rows that the filter cannot narrow down.
struct WildRows {
  std::uint32_t* rows;
  unsigned* length;

  __device__ void add(std::uint32_t row) const { rows[atomicAdd(length, 1)] = row; }
};

/// Where the search writes what it finds.
struct Findings {
  std::int32_t* labels;
  /// Null if no sweep is partial.
  Standing* standings;
  Moves moves;
  Doubts doubts;
  WildRows wild;

  __device__ void record(const simd::Move& move, Standing standing,
                         Batch<simd::Move>& batch) const {
    if (standings != nullptr) standings[move.row] = standing;
    if (move.to == move.from) return;
    labels[move.row] = move.to;
    if (moves.length != nullptr) batch.add(moves, move);
  }
};

/// Labels the rows whose best two scores lie far enough apart. If only the centers that `moved`
/// were swept, a row's standing speaks for all others.
__global__ void judge(Sweep sweep, const LeastTwo* nearest, unsigned parts,
                      const std::uint8_t* moved, MeasuredSlack frame, Findings found) {
  __shared__ Batch<simd::Move> moves;
  __shared__ Batch<Doubt> doubts;
  moves.open();
  doubts.open();
  const float center_coarse = *frame.center_coarse;
  for (auto row = static_cast<std::uint32_t>(thread_index()); row < sweep.row_list.most;
       row += thread_count()) {
    const auto [norm, coarse] = sweep.rows.measures[row];
    const std::int32_t label = found.labels[row];
    const Slack slack = frame.slack.with_coarse((coarse + center_coarse) / 2);
    auto [best, second, place] = nearest[row];
    for (unsigned part = 1; part < parts; ++part) {
      const LeastTwo other = nearest[part * sweep.row_list.most + row];
      place = other.best < best ? other.place : place;
      second = fminf(fminf(second, other.second), fmaxf(best, other.best));
      best = fminf(best, other.best);
    }
    std::int32_t center = sweep.center_list[place];
    Standing now{slack.upper(best, norm), slack.lower(second, norm)};
    float reach = now.upper;
    if (moved != nullptr) {
      const Standing before = found.standings[row];
      if (moved[label] == 0) {
        center = label;
        now = {before.upper, slack.lower(best, norm)};
        reach = fminf(reach, before.upper);
      }
      now.lower = fminf(now.lower, before.lower);
    }
    if (norm > HalfFrame::kTameLength * HalfFrame::kTameLength ||
        now.upper >= HalfFrame::kTameDistance) {
      found.wild.add(row);
    } else if (now.upper < now.lower) {
      found.record({row, label, center}, now, moves);
    } else {
      reach = grown(reach, 0);
      doubts.add(found.doubts, {row, reach, slack.limit(reach, norm)});
    }
  }
  moves.close(found.moves);
  doubts.close(found.doubts);
}

/// The nearest of some centers by the reference distance, and how near the next one is.
struct Choice {
  double squared = INFINITY;
  double next = INFINITY;
  std::int32_t center = 0;

  struct Merge {
    __device__ Choice operator()(Choice a, Choice b) const {
      const bool b_wins = b.squared < a.squared || (b.squared == a.squared && b.center < a.center);
      return {fmin(a.squared, b.squared), fmin(fmax(a.squared, b.squared), fmin(a.next, b.next)),
              b_wins ? b.center : a.center};
    }
  };
};

template <class T>
struct Reference {
  const T* rows;
  const double* centers;
  unsigned columns;
  double scale;
  Slack slack;

  /// `kThreads` neighboring threads share out `count` centers among their teams.
  template <unsigned kThreads, class CenterAt>
  __device__ Choice nearest(std::uint32_t row, unsigned count, const CenterAt& center_at) const {
    const T* values = rows + std::size_t{row} * columns;
    // The sums would wait for the row piece by piece.
    constexpr unsigned kLine = 128 / sizeof(T);
    for (unsigned j = threadIdx.x % kThreads * kLine; j < columns; j += kThreads * kLine) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(values + j));
    }
    Choice choice;
    for (unsigned i = threadIdx.x % kThreads / kSumLanes; i < count; i += kThreads / kSumLanes) {
      const std::int32_t center = center_at(i);
      const double squared =
          squared_distance(values, centers + std::size_t{columns} * center, columns, Team());
      if (Team::lane() == 0) choice = Choice::Merge()(choice, {squared, INFINITY, center});
    }
    return choice;
  }

  /// The centers that `choice` has not met lie beyond `reach`.
  __device__ void record(std::uint32_t row, Choice choice, float reach, const Findings& found,
                         Batch<simd::Move>& moves) const {
    const Standing standing{slack.above(choice.squared, scale),
                            fminf(slack.below(choice.next, scale), reach)};
    found.record({row, found.labels[row], choice.center}, standing, moves);
  }
};

/// `kThreads` threads decide each doubtful row among its candidates.
template <class T, unsigned kThreads>
__global__ void settle_doubts(Reference<T> reference, Candidates candidates, Findings found) {
  using Reduce = cub::WarpReduce<Choice, kThreads>;
  __shared__ typename Reduce::TempStorage scratch[kBlockThreads / kThreads];
  __shared__ Batch<simd::Move> moves;
  moves.open();
  const unsigned count = *found.doubts.length;
  const unsigned room = candidates.room_each(count);
  const bool leads = threadIdx.x % kThreads == 0;
  for (std::size_t i = thread_index() / kThreads; i < count; i += thread_count() / kThreads) {
    const std::uint32_t row = found.doubts.rows[i];
    if (candidates.counts[i] > room) {
      if (leads) found.wild.add(row);
      continue;
    }
    const Choice own = reference.template nearest<kThreads>(
        row, candidates.counts[i], [&](unsigned c) { return candidates.centers[i * room + c]; });
    const Choice choice =
        kThreads == kSumLanes
            ? own
            : Reduce(scratch[threadIdx.x / kThreads]).Reduce(own, Choice::Merge());
    if (leads) reference.record(row, choice, found.doubts.reaches[i], found, moves);
  }
  moves.close(found.moves);
}

/// A block compares each wild row with all centers.
template <class T>
__global__ void settle_wild(Reference<T> reference, unsigned k, Findings found) {
  using Reduce = cub::BlockReduce<Choice, kBlockThreads>;
  __shared__ Reduce::TempStorage scratch;
  __shared__ Batch<simd::Move> moves;
  moves.open();
  for (unsigned i = blockIdx.x; i < *found.wild.length; i += gridDim.x) {
    const std::uint32_t row = found.wild.rows[i];
    const Choice own =
        reference.template nearest<kBlockThreads>(row, k, [](unsigned c) { return c; });
    const Choice choice = Reduce(scratch).Reduce(own, Choice::Merge());
    if (threadIdx.x == 0) reference.record(row, choice, INFINITY, found, moves);
    __syncthreads();
  }
  moves.close(found.moves);
}

}  // namespace

Search::Search(const Gpu& gpu, const HalfFrame& frame, std::size_t chunk_rows, std::size_t columns)
    : gpu_(gpu),
      frame_(frame),
      rows_(chunk_rows),
      nearest_(gpu, chunk_rows * most_parts(HalfRows::width(columns))) {
  lengths_.fill(0);
}

void Search::run(const Chunk& chunk, const Centers& centers, std::int32_t* labels,
                 Standing* standings, const Moves& moves) const {
  const std::size_t count = chunk.rows.rows;
  if (count == 0 || centers.moved().count == 0) return;
  const Findings found{
      labels,
      tiles_of(centers.all()) >= kLeastPartialTiles ? standings : nullptr,
      moves,
      {doubtful_.data(), reaches_.data(), limits_.data(), counts_.data(), lengths_.data()},
      {wild_.data(), lengths_.data() + 1}};

  const bool partial =
      found.standings != nullptr && tiles_of(centers.moved()) < tiles_of(centers.all());
  const Sweep sweep{
      chunk.halves, {count}, centers.halves(), partial ? centers.moved() : centers.all()};
  const unsigned parts = nearest_two(gpu_, sweep, nearest_.data());
  launch(gpu_, judge, std::min<std::size_t>(count, 4096 * gpu_.processors()), sweep,
         nearest_.data(), parts, partial ? centers.moved_flags() : nullptr, frame_.slack(), found);

  const Candidates candidates{limits_.data(), counts_.data(), candidates_.data(),
                              static_cast<unsigned>(candidates_.size())};
  within(gpu_,
         {chunk.halves,
          {count, found.doubts.rows, found.doubts.length},
          centers.halves(),
          centers.all()},
         candidates);
  with_values(chunk.rows, [&]<class T>(const T* values) {
    const Reference<T> reference{values, centers.values(),
                                 static_cast<unsigned>(chunk.rows.columns), frame_.scale(),
                                 frame_.slack().slack};
    // Most rows have two candidates, but a long row with more would keep all others waiting.
    const std::size_t columns = chunk.rows.columns;
    const auto settle = columns > 256  ? settle_doubts<T, kWarp>
                        : columns > 64 ? settle_doubts<T, 2 * kSumLanes>
                                       : settle_doubts<T, kSumLanes>;
    launch(gpu_, settle, std::min<std::size_t>(4 * count, 2048 * gpu_.processors()), reference,
           candidates, found);
    launch(gpu_, settle_wild<T>,
           std::min<std::size_t>(count, 4 * gpu_.processors()) * kBlockThreads, reference,
           centers.all().count, found);
  });
  lengths_.fill(0);
}

}  // namespace kentron::cuda
