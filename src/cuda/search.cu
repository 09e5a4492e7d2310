#include "cuda/search.hpp"

#include <cub/block/block_reduce.cuh>

#include "base/buffer.hpp"
#include "cuda/common.cuh"

namespace kentron::cuda {
namespace {

/// A list of rows that kernels add to.
struct Appendable {
  std::uint32_t* rows;
  unsigned* length;

  [[nodiscard]] RowList as_list(std::size_t most) const { return {most, rows, length}; }
};

/// Where the search writes what it finds.
struct Findings {
  std::int32_t* labels;
  float* scores;
  Moves moves;
  Appendable doubtful;
  Appendable wild;
  float* limits;
  unsigned* counts;

  [[nodiscard]] __device__ bool is_move(std::uint32_t row, std::int32_t center) const {
    return moves.length != nullptr && labels[row] != center;
  }
};

/// Calls `work(i, i < count)` with whole blocks in step, as `claim` needs.
template <class Work>
__device__ void for_each_in_step(unsigned count, const Work& work) {
  for (std::size_t i = thread_index(); i - threadIdx.x < count; i += thread_count()) {
    work(static_cast<unsigned>(i), i < count);
  }
}

__global__ void split_by_own_center(const std::int32_t* labels, unsigned count,
                                    const std::uint8_t* moved, Appendable displaced,
                                    Appendable undisturbed) {
  for_each_in_step(count, [&](unsigned row, bool listed) {
    const bool has_moved = listed && moved[labels[row]] != 0;
    const unsigned one = claim(has_moved, displaced.length);
    const unsigned other = claim(listed && !has_moved, undisturbed.length);
    if (listed) (has_moved ? displaced.rows[one] : undisturbed.rows[other]) = row;
  });
}

/// Labels the rows whose best two scores lie far enough apart. If `seeded`, a row's own center was
/// not swept, and competes with its score from before.
__global__ void judge(Sweep sweep, Nearest nearest, bool seeded, Slack slack, Findings found) {
  for_each_in_step(sweep.row_list.size(), [&](unsigned i, bool listed) {
    const unsigned at = listed ? i : 0;
    const std::uint32_t row = sweep.row_list[at];
    const float norm = sweep.rows.norms[row];
    float best = nearest.best[at] + norm;
    float second = nearest.second[at] + norm;
    std::int32_t center = sweep.center_list[nearest.place[at]];
    if (seeded) {
      const float own = found.scores[row];
      second = fminf(second, fmaxf(best, own));
      center = own < best ? found.labels[row] : center;
      best = fminf(best, own);
    }
    const float upper = slack.upper(best, norm);
    const bool tame =
        norm <= HalfFrame::kTameLength * HalfFrame::kTameLength && upper < HalfFrame::kTameDistance;
    const bool sure = listed && tame && upper < slack.lower(second, norm);
    const bool moves = sure && found.is_move(row, center);
    const unsigned move = claim(moves, found.moves.length);
    const unsigned doubt = claim(listed && tame && !sure, found.doubtful.length);
    if (moves) found.moves.write(move, row, found.labels[row], center);
    if (sure) {
      found.labels[row] = center;
      found.scores[row] = best;
    } else if (listed && tame) {
      found.doubtful.rows[doubt] = row;
      found.limits[doubt] = slack.limit(grown(upper, 0), norm) - norm;
      found.counts[doubt] = 0;
    } else if (listed) {
      found.wild.rows[atomicAdd(found.wild.length, 1)] = row;
    }
  });
}

struct Choice {
  double squared = INFINITY;
  std::int32_t center = 0;

  __device__ static Choice better(Choice a, Choice b) {
    return b.squared < a.squared || (b.squared == a.squared && b.center < a.center) ? b : a;
  }
};

template <class T>
struct Reference {
  const T* rows;
  const double* centers;
  unsigned columns;
  double scale;

  /// The nearest of every `step`-th of `count` centers, from `first` on.
  template <class CenterAt>
  __device__ Choice nearest(std::uint32_t row, unsigned first, unsigned step, unsigned count,
                            const CenterAt& center_at) const {
    Choice choice;
    for (unsigned i = first; i < count; i += step) {
      const std::int32_t center = center_at(i);
      const double squared =
          squared_distance(rows + std::size_t{row} * columns,
                           centers + std::size_t{columns} * center, columns, Team());
      choice = Choice::better(choice, {squared, center});
    }
    return choice;
  }

  __device__ void record(std::uint32_t row, Choice choice, const Findings& found) const {
    if (found.is_move(row, choice.center)) {
      found.moves.write(atomicAdd(found.moves.length, 1), row, found.labels[row], choice.center);
    }
    found.labels[row] = choice.center;
    // The true squared distance lies within any score's bounds, so it can stand for a score.
    found.scores[row] = static_cast<float>(choice.squared * scale * scale);
  }
};

/// Two teams decide each doubtful row; most have two candidates.
template <class T>
__global__ void settle_doubts(Reference<T> reference, Candidates candidates, Findings found) {
  const unsigned count = *found.doubtful.length;
  const unsigned room = candidates.room_each(count);
  const unsigned both = 0xFFFFU << (threadIdx.x & 16);
  for (std::size_t i = Team::index() / 2; i < count; i += Team::count() / 2) {
    const std::uint32_t row = found.doubtful.rows[i];
    const bool leads = threadIdx.x % (2 * kSumLanes) == 0;
    if (candidates.counts[i] > room) {
      if (leads) found.wild.rows[atomicAdd(found.wild.length, 1)] = row;
      continue;
    }
    const Choice own =
        reference.nearest(row, Team::index() % 2, 2, candidates.counts[i],
                          [&](unsigned c) { return candidates.centers[i * room + c]; });
    const Choice other{__shfl_xor_sync(both, own.squared, kSumLanes),
                       __shfl_xor_sync(both, own.center, kSumLanes)};
    if (leads) reference.record(row, Choice::better(own, other), found);
  }
}

/// A block compares each wild row with all centers.
template <class T>
__global__ void settle_wild(Reference<T> reference, unsigned k, Findings found) {
  using Reduce = cub::BlockReduce<Choice, kBlockThreads>;
  __shared__ Reduce::TempStorage scratch;
  for (unsigned i = blockIdx.x; i < *found.wild.length; i += gridDim.x) {
    const std::uint32_t row = found.wild.rows[i];
    const Choice own = reference.nearest(row, threadIdx.x / kSumLanes, kBlockThreads / kSumLanes, k,
                                         [](unsigned c) { return c; });
    const Choice choice =
        Reduce(scratch).Reduce(own, [](Choice a, Choice b) { return Choice::better(a, b); });
    if (threadIdx.x == 0) reference.record(row, choice, found);
    __syncthreads();
  }
}

}  // namespace

Search::Search(const Gpu& gpu, const HalfFrame& frame, std::size_t chunk_rows)
    : gpu_(gpu), frame_(frame), rows_(chunk_rows) {}

void Search::run(const Chunk& chunk, const Centers& centers, std::int32_t* labels, float* scores,
                 const Moves& moves) const {
  const std::size_t count = chunk.rows.rows;
  if (count == 0 || centers.moved().count == 0) return;
  lengths_.fill(0);
  const Findings found{labels,
                       scores,
                       moves,
                       {doubtful_.data(), lengths_.data()},
                       {wild_.data(), lengths_.data() + 1},
                       limits_.data(),
                       counts_.data()};
  const auto sweep_of = [&](const RowList& rows, const CenterList& list) {
    return Sweep{chunk.halves, rows, centers.halves(), list.indices,
                 static_cast<unsigned>(list.count)};
  };
  const auto search = [&](const RowList& rows, const CenterList& list, bool seeded) {
    const Nearest nearest{best_.data(), second_.data(), place_.data()};
    nearest_two(gpu_, sweep_of(rows, list), nearest);
    launch(gpu_, judge, count, sweep_of(rows, list), nearest, seeded, frame_.slack(), found);
  };

  // A center that stayed still beats all others that stayed, so its rows need only the moved ones.
  const std::size_t all_tiles = divide_up(centers.all().count, kCenterListUnit);
  const std::size_t moved_tiles = divide_up(centers.moved().count, kCenterListUnit);
  if (moved_tiles < all_tiles && 4 * centers.moved().count < 3 * centers.all().count) {
    const Appendable displaced{displaced_.data(), lengths_.data() + 2};
    const Appendable undisturbed{undisturbed_.data(), lengths_.data() + 3};
    launch(gpu_, split_by_own_center, count, labels, count, centers.moved_flags(), displaced,
           undisturbed);
    search(displaced.as_list(count), centers.all(), false);
    search(undisturbed.as_list(count), centers.moved(), true);
  } else {
    search({count}, centers.all(), false);
  }

  const Candidates candidates{limits_.data(), counts_.data(), candidates_.data(),
                              candidates_.size()};
  within(gpu_, sweep_of(found.doubtful.as_list(count), centers.all()), candidates);
  with_values(chunk.rows, [&]<class T>(const T* values) {
    const Reference<T> reference{values, centers.values(),
                                 static_cast<unsigned>(chunk.rows.columns), frame_.scale()};
    launch(gpu_, settle_doubts<T>, count, reference, candidates, found);
    launch(gpu_, settle_wild<T>,
           std::min<std::size_t>(count, 4 * gpu_.processors()) * kBlockThreads, reference,
           centers.all().count, found);
  });
}

}  // namespace kentron::cuda
