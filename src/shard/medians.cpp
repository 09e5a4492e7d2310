#include "shard/medians.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/members.hpp"
#include "simd/pivots.hpp"

namespace kentron {
namespace {

/// Columns are gathered a cache line at a time.
constexpr std::size_t kTogether = 8;
/// For its place among the members, and its gathered values and weights.
constexpr std::size_t kBytesPerRow = 8 * (kTogether + 2);
constexpr std::size_t kLeastCapacity = 256;

using Take =
    std::function<void(std::size_t i, std::span<double> values, std::span<double> weights)>;

/// `some` are of one cluster, whose rows are `rows`, and the first is number `first`.
void gather(const RowRun& run, std::span<const std::size_t> rows,
            std::span<const ClusterColumn> some, std::size_t first, Buffer<double>& scratch,
            const Take& take) {
  const std::size_t room = rows.size() + 8;
  const std::size_t width = run.rows.columns;
  double* values = scratch.reserve((some.size() + 1) * room);
  std::array<std::size_t, kTogether> columns{};
  std::ranges::transform(some, columns.begin(), &ClusterColumn::column);
  with_values(run.rows, [&, count = some.size()](const auto* cells) {
    constexpr std::size_t kAhead = 16;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto* later = cells + rows[std::min(i + kAhead, rows.size() - 1)] * width;
      __builtin_prefetch(later + columns[0]);
      __builtin_prefetch(later + columns[count - 1]);
      const auto* row = cells + rows[i] * width;
      for (std::size_t c = 0; c < count; ++c) values[c * room + i] = row[columns[c]];
    }
  });
  const std::span weights(values + some.size() * room, run.weights == nullptr ? 0 : rows.size());
  for (std::size_t c = 0; c < some.size(); ++c) {
    const std::span own(values + c * room, rows.size());
    std::size_t present = 0;
    for (std::size_t i = 0; i < weights.size(); present += std::isnan(own[i++]) ? 0 : 1)
      weights[present] = run.weights[rows[i]];
    take(first + c, simd::keep_within(own, -HUGE_VAL, HUGE_VAL), weights.first(present));
  }
}

/// Calls `take`, on any thread, with what each of `wanted` has in the run.
void gather_all(Context& context, const RowRun& run, std::size_t clusters,
                std::span<const ClusterColumn> wanted, std::vector<Buffer<double>>& scratch,
                const Take& take) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (i == 0 || i - starts.back() == kTogether || wanted[i].cluster != wanted[i - 1].cluster)
      starts.push_back(i);
  }
  starts.push_back(wanted.size());
  const Members members(run, clusters);
  scratch.resize(context.workers());
  const std::size_t cost = 128 * kTogether * (run.size() / clusters + 8);
  context.parallel(starts.size() - 1, cost, [&](const Share& share) {
    for (std::size_t task = share.first; task < share.end(); ++task) {
      const auto some = wanted.subspan(starts[task], starts[task + 1] - starts[task]);
      gather(run, members.of(some.front().cluster), some, starts[task], scratch[share.worker],
             take);
    }
  });
}

}  // namespace

std::vector<Sifted> sift(Context& context, const LabelledRows& rows, const Sifting& sifting) {
  std::vector<Sifted> found(sifting.wanted.size());
  std::vector<Buffer<double>> scratch;
  // Windows that stay in the cache are read once for all their columns.
  const Memory small(std::min(context.memory().window_bytes(), context.workers() << 23) * 8);
  rows.for_each_window(small, kBytesPerRow, [&](const RowRun& run) {
    gather_all(context, run, sifting.clusters, sifting.wanted, scratch,
               [&](std::size_t i, std::span<double> values, std::span<double> weights) {
                 found[i].add(sifting.sieves[i], values, weights, sifting.capacity);
               });
  });
  return found;
}

std::vector<double> Medians::of(Context& context, const LabelledRows& rows,
                                std::span<const ClusterColumn> wanted) {
  const Memory& memory = context.memory();
  if (!rows.in_one_window() || memory.unless_room(kBytesPerRow, rows.size()) > 0) {
    return by_passes([&](const Sifting& sifting) { return sift(context, rows, sifting); },
                     memory.window_bytes(), wanted);
  }
  std::vector<double> medians(wanted.size());
  std::vector<Buffer<double>> scratch;
  rows.for_each_window(memory, 0, [&](const RowRun& run) {
    gather_all(context, run, clusters_, wanted, scratch,
               [&](std::size_t i, std::span<double> values, std::span<double> weights) {
                 medians[i] = median(values, weights);
               });
  });
  return medians;
}

std::vector<double> Medians::by_passes(
    const std::function<std::vector<Sifted>(const Sifting&)>& pass, std::size_t bytes,
    std::span<const ClusterColumn> wanted) {
  searches_.resize(clusters_ * columns_);
  const auto search_of = [&](std::size_t i) -> MedianSearch& {
    return searches_[wanted[i].cluster * columns_ + wanted[i].column];
  };
  const std::size_t values = std::max(bytes / sizeof(double), 64 * kLeastCapacity);
  std::vector<double> medians(wanted.size());
  std::vector<std::size_t> open;
  for (std::size_t next = 0; next < wanted.size() || !open.empty();) {
    while (next < wanted.size() && open.size() < values / kLeastCapacity) open.push_back(next++);
    Sifting sifting{clusters_, values / open.size()};
    for (const std::size_t i : open) {
      sifting.wanted.push_back(wanted[i]);
      sifting.sieves.push_back(search_of(i).sieve());
    }
    std::vector<Sifted> found = pass(sifting);
    const std::vector<std::size_t> asked = std::exchange(open, {});
    const std::size_t usual_capacity = std::max(values / wanted.size(), kLeastCapacity);
    for (std::size_t j = 0; j < asked.size(); ++j) {
      const auto median = search_of(asked[j]).advance(std::move(found[j]), usual_capacity);
      if (median) {
        medians[asked[j]] = *median;
      } else {
        open.push_back(asked[j]);
      }
    }
  }
  return medians;
}

}  // namespace kentron
