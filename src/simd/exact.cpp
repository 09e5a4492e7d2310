#include "simd/exact.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/buffer.hpp"
#include "base/distance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/exact.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

template <class T>
Magnitudes magnitudes_in(const T* values, std::size_t count) {
  const hn::ScalableTag<T> d;
  const hn::RebindToSigned<decltype(d)> whole;
  const auto infinity = hn::Set(d, std::numeric_limits<T>::infinity());
  auto largest = hn::Zero(d);
  auto finest = infinity;
  const auto take = [&](const T* from) HWY_ATTR {
    const auto size = hn::Abs(hn::LoadU(d, from));
    const auto bits = hn::BitCast(whole, size);
    // Clearing the lowest bit leaves its value as the difference: half of it, in a power of two.
    const auto lowest =
        hn::Sub(size, hn::BitCast(d, hn::And(bits, hn::Sub(bits, hn::Set(whole, 1)))));
    largest = hn::Max(largest, hn::IfThenElse(hn::Lt(size, infinity), size, infinity));
    finest = hn::Min(finest, hn::IfThenElse(hn::Gt(lowest, hn::Zero(d)), lowest, infinity));
  };
  constexpr std::size_t lanes = hn::MaxLanes(d);
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) take(values + i);
  std::array<T, lanes> last{};
  std::copy(values + i, values + count, last.begin());
  take(last.data());
  return {hn::GetLane(hn::MaxOfLanes(d, largest)), hn::GetLane(hn::MinOfLanes(d, finest))};
}

template <class T>
void pair_distances_in(const T* rows, std::size_t columns, const double* centers,
                       std::span<const Pair> pairs, double* distances) {
  const std::size_t ahead = std::min(look_ahead(columns * sizeof(T)), pairs.size());
  for (std::size_t i = 0; i < ahead; ++i) prefetch(rows + pairs[i].row * columns, columns);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + ahead < pairs.size()) prefetch(rows + pairs[i + ahead].row * columns, columns);
    distances[i] = squared_distance(rows + pairs[i].row * columns,
                                    centers + pairs[i].center * columns, columns);
  }
}

template <class T>
void own_distances_in(const T* rows, std::size_t count, std::size_t columns, const double* centers,
                      const std::int32_t* labels, double* distances) {
  const auto run = [=](auto width) HWY_ATTR {
    for (std::size_t i = 0; i < count; ++i) {
      distances[i] = squared_distance(rows + i * width, centers + labels[i] * width, width);
    }
  };
  // For short rows, loops over the columns would take longer than the sums.
  const auto run_known = [&]<std::size_t... kWidth>(std::index_sequence<kWidth...>) HWY_ATTR {
    return ((columns == kWidth && (run(std::integral_constant<std::size_t, kWidth>()), true)) ||
            ...);
  };
  if (!run_known(std::make_index_sequence<2 * kSumLanes>())) run(columns);
}

/// `layout`, with a limb count that the compiler knows, so that it vectorizes across columns.
template <int kLimbs>
HWY_INLINE TallyLayout with_limbs(TallyLayout layout) {
  if (kLimbs > 0) layout.values.count = kLimbs;
  return layout;
}

template <class T>
HWY_INLINE void tally_row(const TallyLayout& layout, const T* row, const double* weight,
                          double sign, double* tally) {
  const auto add = [=](std::size_t place, double amount) { tally[place] += amount; };
  if (weight == nullptr) {
    KENTRON_INDEPENDENT
    for (std::size_t j = 0; j < layout.columns; ++j) layout.add_cell(j, row[j], sign, add);
    layout.add_row(1, sign, add);
    return;
  }
  const double factor = *weight;
  KENTRON_INDEPENDENT
  for (std::size_t j = 0; j < layout.columns; ++j) {
    layout.add_weighted_cell(j, row[j], factor, sign, add);
  }
  layout.add_row(factor, sign, add);
}

template <class T>
void move_rows_in(const TallyLayout& given, const T* rows, const double* weights,
                  std::span<const Move> moves, double* tallies) {
  given.values.with_known_count([&](auto limbs) HWY_ATTR {
    const TallyLayout layout = with_limbs<limbs()>(given);
    const auto fetch = [&](std::size_t i) HWY_ATTR {
      if (i < moves.size()) prefetch(rows + moves[i].row * layout.columns, layout.columns);
    };
    const std::size_t ahead = look_ahead(layout.columns * sizeof(T));
    for (std::size_t i = 1; i < ahead; ++i) fetch(i);
    for (std::size_t i = 0; i < moves.size(); ++i) {
      fetch(i + ahead);
      const Move move = moves[i];
      const T* row = rows + move.row * layout.columns;
      const double* weight = weights != nullptr ? weights + move.row : nullptr;
      if (move.from >= 0) tally_row(layout, row, weight, -1, tallies + move.from * layout.width());
      if (move.to >= 0) tally_row(layout, row, weight, 1, tallies + move.to * layout.width());
    }
  });
}

template <class Stored, class T>
std::size_t normalize_in(const T* rows, std::size_t count, std::size_t columns, T* units) {
  for (std::size_t i = 0; i < count; ++i, rows += columns, units += columns) {
    const double factor = unit_factor<Stored>(rows, columns);
    if (factor == 0) return i;
    // Memory would stand idle while this row is scaled.
    for (std::size_t j = 0; i + 1 < count && j < columns; j += 64 / sizeof(T))
      hwy::Prefetch(rows + columns + j);
    KENTRON_INDEPENDENT
    for (std::size_t j = 0; j < columns; ++j) units[j] = static_cast<Stored>(rows[j] * factor);
  }
  return count;
}

}  // namespace

void add_exactly(std::span<double> terms, ExactTotal& total) {
  const hn::ScalableTag<double> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  const std::size_t whole = terms.size() / lanes * lanes;
  for (const double term : terms.subspan(whole)) total.add(term);
  // Each round takes the leading bits off all terms, few enough that their sum does not round.
  const int spare = static_cast<int>(std::bit_width(terms.size())) + 1;
  for (double largest = magnitudes_in(terms.data(), whole).largest; largest > 0;) {
    const auto cutter = hn::Set(d, std::ldexp(1.5, std::ilogb(largest) + spare));
    auto sum = hn::Zero(d);
    auto rest = hn::Zero(d);
    for (std::size_t i = 0; i < whole; i += lanes) {
      const auto term = hn::LoadU(d, &terms[i]);
      const auto piece = hn::Sub(hn::Add(term, cutter), cutter);
      sum = hn::Add(sum, piece);
      rest = hn::Max(rest, hn::Abs(hn::Sub(term, piece)));
      hn::StoreU(hn::Sub(term, piece), d, &terms[i]);
    }
    total.add(sum_of_lanes(d, sum));
    largest = hn::GetLane(hn::MaxOfLanes(d, rest));
  }
}

Magnitudes magnitudes(const MatrixView& rows) {
  return with_values(
      rows, [&](const auto* values) { return magnitudes_in(values, rows.rows * rows.columns); });
}

void pair_distances(const MatrixView& rows, const double* centers, std::span<const Pair> pairs,
                    double* distances) {
  with_values(rows, [&](const auto* values) {
    pair_distances_in(values, rows.columns, centers, pairs, distances);
  });
}

void own_distances(const MatrixView& rows, const double* centers, const std::int32_t* labels,
                   double* distances) {
  with_values(rows, [&](const auto* values) {
    own_distances_in(values, rows.rows, rows.columns, centers, labels, distances);
  });
}

void move_rows(const TallyLayout& layout, const MatrixView& rows, const double* weights,
               std::span<const Move> moves, double* tallies) {
  with_values(rows,
              [&](const auto* values) { move_rows_in(layout, values, weights, moves, tallies); });
}

void mean(const TallyLayout& given, const double* tally, ElementType type, double* center) {
  given.values.with_known_count([=](auto limbs) HWY_ATTR {
    const TallyLayout layout = with_limbs<limbs()>(given);
    const TwoDouble weight = layout.weight(tally);
    KENTRON_INDEPENDENT
    for (std::size_t j = 0; j < layout.columns; ++j) center[j] = layout.mean(tally, j, weight);
  });
  if (type == ElementType::float64) return;
  for (std::size_t j = 0; j < given.columns; ++j) center[j] = static_cast<float>(center[j]);
}

std::size_t normalize(const MatrixView& rows, ElementType type, void* units) {
  return with_values(rows, [&]<class T>(const T* values) {
    return type == ElementType::float32
               ? normalize_in<float>(values, rows.rows, rows.columns, static_cast<T*>(units))
               : normalize_in<T>(values, rows.rows, rows.columns, static_cast<T*>(units));
  });
}

void add_row(const MatrixView& rows, std::size_t row, double factor, std::span<double> sum) {
  with_values(rows.slice(row, 1), [&](const auto* values) HWY_ATTR {
    if (!rows.sparse()) {
      for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += factor * values[j];
      return;
    }
    for (auto at = rows.row_starts[row]; at < rows.row_starts[row + 1]; ++at) {
      sum[rows.indices[at]] += factor * values[at];
    }
  });
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void add_exactly(std::span<double> terms, ExactTotal& total) {
  KENTRON_DISPATCH(add_exactly, terms, total);
}

Magnitudes magnitudes(const MatrixView& rows) { KENTRON_DISPATCH(magnitudes, rows); }

void pair_distances(const MatrixView& rows, const double* centers, std::span<const Pair> pairs,
                    double* distances) {
  KENTRON_DISPATCH(pair_distances, rows, centers, pairs, distances);
}

void own_distances(const MatrixView& rows, const double* centers, const std::int32_t* labels,
                   double* distances) {
  KENTRON_DISPATCH(own_distances, rows, centers, labels, distances);
}

void move_rows(const TallyLayout& layout, const MatrixView& rows, const double* weights,
               std::span<const Move> moves, double* tallies) {
  KENTRON_DISPATCH(move_rows, layout, rows, weights, moves, tallies);
}

void mean(const TallyLayout& layout, const double* tally, ElementType type, double* center) {
  KENTRON_DISPATCH(mean, layout, tally, type, center);
}

std::size_t normalize(const MatrixView& rows, ElementType type, void* units) {
  KENTRON_DISPATCH(normalize, rows, type, units);
}

void add_row(const MatrixView& rows, std::size_t row, double factor, std::span<double> sum) {
  KENTRON_DISPATCH(add_row, rows, row, factor, sum);
}

}  // namespace kentron::simd
#endif
