#include "simd/scan.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/buffer.hpp"
#include "base/integers.hpp"
#include "base/two_double.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<double> many;
constexpr hn::CappedTag<double, 1> one;
constexpr std::size_t kWidth = hn::MaxLanes(many);

template <std::size_t kValue>
using Count = std::integral_constant<std::size_t, kValue>;

/// Calls `work(vectors, first center)` on runs of up to four vectors of centers within a tile.
template <class Work>
HWY_INLINE void for_each_run(const Lines& lines, const Work& work) {
  for (std::size_t first = 0; first < lines.centers; first += 4 * kWidth) {
    const std::size_t vectors = divide_up(lines.centers - first, kWidth);
    if (vectors == 1) return work(Count<1>(), first);
    if (vectors == 2) return work(Count<2>(), first);
    if (vectors == 3) return work(Count<3>(), first);
    work(Count<4>(), first);
  }
}

template <bool kManhattan, std::size_t kVectors, class Tag>
HWY_INLINE void mixed_costs(Tag d, const MixedForm& form, const double* cells, const double* values,
                            std::size_t tile, double* costs) {
  constexpr std::size_t lanes = hn::MaxLanes(d);
  std::array<hn::Vec<Tag>, kVectors> sums;
  KENTRON_UNROLLED
  for (auto& sum : sums) sum = hn::Zero(d);
  for (const MixedColumn& column : form.columns) {
    const double cell = *cells++;
    const double* line = values + column.line * tile;
    if (!column.number || HWY_UNLIKELY(std::isnan(cell))) {
      line += tile * (std::isnan(cell) ? 0 : static_cast<std::int64_t>(cell) + 1);
      KENTRON_UNROLLED
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[v] = hn::Add(sums[v], hn::LoadU(d, line + v * lanes));
      }
      continue;
    }
    KENTRON_UNROLLED
    for (std::size_t v = 0; v < kVectors; ++v) {
      auto apart = hn::Sub(hn::Set(d, cell), hn::LoadU(d, line + tile + v * lanes));
      if (HWY_UNLIKELY(form.center_gaps)) {
        const auto gap = hn::Set(d, gap_distance(cell, column.low, column.high));
        apart = hn::IfThenElse(hn::Eq(apart, apart), apart, gap);
      }
      sums[v] = hn::Add(sums[v], kManhattan ? hn::Abs(apart) : hn::Mul(apart, apart));
    }
  }
  KENTRON_UNROLLED
  for (std::size_t v = 0; v < kVectors; ++v) hn::StoreU(sums[v], d, costs + v * lanes);
}

HWY_INLINE void scale_row(const MixedForm& form, const MatrixView& rows, std::size_t row,
                          double* cells) {
  with_values(rows, [&](const auto* values) HWY_ATTR {
    values += row * rows.columns;
    if (form.offsets == nullptr) {
      KENTRON_INDEPENDENT
      for (std::size_t j = 0; j < rows.columns; ++j) cells[j] = values[j];
      return;
    }
    KENTRON_INDEPENDENT
    for (std::size_t j = 0; j < rows.columns; ++j) {
      cells[j] = (values[j] - form.offsets[j]) / form.divisors[j];
    }
  });
}

template <bool kManhattan>
void scan_mixed_in(const MixedForm form, const Lines& lines, const Scan& scan) {
  constexpr std::size_t kBatch = 16;
  const std::size_t columns = scan.rows.columns;
  const Buffer<double> cells(kBatch * columns);
  const std::size_t total = scan.labels != nullptr ? scan.rows.rows : scan.list.size();
  for (std::size_t first = 0; first < total; first += kBatch) {
    const std::size_t count = std::min(kBatch, total - first);
    double* costs = scan.costs + first * scan.stride;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = scan.labels != nullptr ? first + i : scan.list[first + i];
      scale_row(form, scan.rows, row, &cells[i * columns]);
    }
    if (scan.labels != nullptr) {
      for (std::size_t i = 0; i < count; ++i) {
        mixed_costs<kManhattan, 1>(one, form, &cells[i * columns], lines.of(scan.labels[first + i]),
                                   lines.tile, costs + i);
      }
      continue;
    }
    for_each_run(lines, [&](auto vectors, std::size_t center) HWY_ATTR {
      const double* values = lines.of(center);
      for (std::size_t i = 0; i < count; ++i) {
        mixed_costs<kManhattan, vectors()>(many, form, &cells[i * columns], values, lines.tile,
                                           costs + i * scan.stride + center);
      }
    });
  }
}

/// The center's squared length outside the row's columns, with no digit lost to the subtraction.
double rest_of_length(std::span<const std::int32_t> indices, const double* values,
                      const Lines& lines) {
  TwoDouble met;
  for (const std::size_t j : indices)
    met = plus(met, values[j * lines.tile] * values[j * lines.tile]);
  const double* length = values + (lines.count - 2) * lines.tile;
  return std::max((length[0] - met.high) + (length[lines.tile] - met.low), 0.0);
}

template <std::size_t kVectors, class Tag, class T>
HWY_INLINE void sparse_costs(Tag d, const MatrixView& rows, const T* cells, std::size_t row,
                             const Lines& lines, const double* values, double* costs) {
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t kAhead = 12;
  const std::span indices(rows.indices + rows.row_starts[row],
                          rows.indices + rows.row_starts[row + 1]);
  cells += rows.row_starts[row];
  std::array<hn::Vec<Tag>, kVectors> sums;
  std::array<hn::Vec<Tag>, kVectors> met;
  KENTRON_UNROLLED
  for (std::size_t v = 0; v < kVectors; ++v) sums[v] = met[v] = hn::Zero(d);
  for (std::size_t at = 0; at < indices.size(); ++at) {
    const double* line = values + indices[at] * lines.tile;
    const double* later = values + indices[std::min(at + kAhead, indices.size() - 1)] * lines.tile;
    const auto cell = hn::Set(d, cells[at]);
    KENTRON_UNROLLED
    for (std::size_t v = 0; v < kVectors; ++v) {
      if (v * lanes % kScanGroup == 0) hwy::Prefetch(later + v * lanes);
      const auto center = hn::LoadU(d, line + v * lanes);
      const auto apart = hn::Sub(cell, center);
      sums[v] = hn::Add(sums[v], hn::Mul(apart, apart));
      met[v] = hn::Add(met[v], hn::Mul(center, center));
    }
  }
  KENTRON_UNROLLED
  for (std::size_t v = 0; v < kVectors; ++v) {
    const auto length = hn::LoadU(d, values + (lines.count - 2) * lines.tile + v * lanes);
    const auto cost = hn::Add(sums[v], hn::Sub(length, met[v]));
    const auto cancelled = hn::Lt(cost, hn::Mul(length, hn::Set(d, 0.125)));
    hn::StoreU(hn::IfThenElse(cancelled, sums[v], cost), d, costs + v * lanes);
    if (HWY_LIKELY(hn::AllFalse(d, cancelled))) continue;
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, cancelled, bits.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t center = v * lanes + lane;
      if ((bits[0] >> lane & 1) != 0)
        costs[center] += rest_of_length(indices, values + center, lines);
    }
  }
}

}  // namespace

void scan_mixed(const MixedForm& form, const Lines& lines, const Scan& scan) {
  form.manhattan ? scan_mixed_in<true>(form, lines, scan) : scan_mixed_in<false>(form, lines, scan);
}

void load_sparse(const MatrixView& centers, double* line, std::size_t tile) {
  const auto* values = static_cast<const double*>(centers.data);
  // Turning a stretch over before summing it leaves time for the stores to land.
  constexpr std::size_t kStretch = 32;
  std::array<double, kScanGroup> high{};
  std::array<double, kScanGroup> low{};
  for (std::size_t first = 0; first < centers.columns; first += kStretch) {
    const std::size_t count = std::min(kStretch, centers.columns - first);
    for (std::size_t j = 0; j < kScanGroup; ++j) {
      const double* center = values + std::min(j, centers.rows - 1) * centers.columns + first;
      for (std::size_t c = 0; c < count; ++c) line[c * tile + j] = center[c];
    }
    for (std::size_t c = 0; c < count; ++c, line += tile) {
      KENTRON_INDEPENDENT
#pragma GCC unroll 1
      for (std::size_t j = 0; j < kScanGroup; ++j) {
        const TwoDouble length = plus({high[j], low[j]}, line[j] * line[j]);
        high[j] = length.high;
        low[j] = length.low;
      }
    }
  }
  std::ranges::copy(high, line);
  std::ranges::copy(low, line + tile);
}

void scan_sparse(const Lines& lines, const Scan& scan) {
  with_values(scan.rows, [&](const auto* cells) HWY_ATTR {
    if (scan.labels != nullptr) {
      for (std::size_t i = 0; i < scan.rows.rows; ++i) {
        sparse_costs<1>(one, scan.rows, cells, i, lines, lines.of(scan.labels[i]), scan.costs + i);
      }
      return;
    }
    for_each_run(lines, [&](auto vectors, std::size_t center) HWY_ATTR {
      const double* values = lines.of(center);
      for (std::size_t i = 0; i < scan.list.size(); ++i) {
        sparse_costs<vectors()>(many, scan.rows, cells, scan.list[i], lines, values,
                                scan.costs + i * scan.stride + center);
      }
    });
  });
}

void least_two(const double* costs, std::size_t rows, std::size_t stride, LeastTwo* found) {
  const auto far = hn::Set(many, std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < rows; ++i, costs += stride) {
    auto least = far;
    auto next = far;
    auto center = hn::Zero(many);
    auto index = hn::Iota(many, 0);
    for (std::size_t j = 0; j < stride; j += kWidth) {
      const auto cost = hn::LoadU(many, costs + j);
      center = hn::IfThenElse(hn::Lt(cost, least), index, center);
      next = hn::Min(next, hn::Max(least, cost));
      least = hn::Min(least, cost);
      index = hn::Add(index, hn::Set(many, kWidth));
    }
    const auto best = hn::MinOfLanes(many, least);
    const auto first = hn::MinOfLanes(many, hn::IfThenElse(hn::Eq(least, best), center, far));
    const auto wins = hn::And(hn::Eq(center, first), hn::Eq(least, best));
    found[i] = {hn::GetLane(best),
                hn::GetLane(hn::MinOfLanes(many, hn::IfThenElse(wins, next, least))),
                static_cast<std::int32_t>(hn::GetLane(first))};
  }
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void scan_mixed(const MixedForm& form, const Lines& lines, const Scan& scan) {
  KENTRON_DISPATCH(scan_mixed, form, lines, scan);
}

void load_sparse(const MatrixView& centers, double* line, std::size_t tile) {
  KENTRON_DISPATCH(load_sparse, centers, line, tile);
}

void scan_sparse(const Lines& lines, const Scan& scan) {
  KENTRON_DISPATCH(scan_sparse, lines, scan);
}

void least_two(const double* costs, std::size_t rows, std::size_t stride, LeastTwo* found) {
  KENTRON_DISPATCH(least_two, costs, rows, stride, found);
}

}  // namespace kentron::simd
#endif
