#include "simd/packed.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/packed.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

/// A frame's scale in two factors, as a float cannot hold every scale.
template <class T>
struct Scale {
  T first;
  T second;

  explicit Scale(double scale)
      : first(static_cast<T>(std::ldexp(1.0, std::ilogb(scale) / 2))),
        second(static_cast<T>(std::ldexp(scale, -std::ilogb(scale) / 2))) {}
};

template <class T>
HWY_INLINE void to_frame(const T* HWY_RESTRICT row, const float* HWY_RESTRICT origin,
                         Scale<T> scale, std::size_t columns, float* HWY_RESTRICT values) {
  for (std::size_t j = 0; j < columns; ++j) {
    values[j] = static_cast<float>(row[j] * scale.first * scale.second - static_cast<T>(origin[j]));
  }
}

template <class T>
float pack_floats(const T* rows, std::size_t count, const Frame& frame, const Packed packed) {
  const Scale<T> scale(frame.scale);
  const float* origin = frame.origin.data();
  const std::size_t ahead =
      packed.columns < kLanes ? count : look_ahead(packed.columns * sizeof(T));
  for (std::size_t i = 0; i < count; ++i) {
    float* values = packed.row(i);
    if (i + ahead < count) prefetch(rows + (i + ahead) * packed.columns, packed.columns);
    to_frame(rows + i * packed.columns, origin, scale, packed.columns, values);
  }
  return static_cast<float>(packed.errors(0).coarse);
}

constexpr std::size_t kSpanValues = 2 * Packing::kSpanWords;
constexpr float kLeastStep = 1 / Packing::kReach / Packing::kSpanLength;

/// The finest step at which the row's integers and spans fit.
template <bool kMeasured>
HWY_INLINE float finest_step(const float* values, std::size_t padded) {
  Floats largest = hn::Zero(df);
  Floats longest = hn::Zero(df);
  for (std::size_t first = 0; first < padded; first += kSpanValues) {
    Floats sum = hn::Zero(df);
    for (std::size_t j = first; j < std::min(first + kSpanValues, padded); j += kLanes) {
      const Floats v = hn::Load(df, values + j);
      sum = hn::MulAdd(v, v, sum);
      largest = hn::Max(largest, hn::Mul(v, v));
    }
    longest = hn::Max(longest, hn::SumOfLanes(df, sum));
  }
  constexpr float kRatio = Packing::kSpanLength / Packing::kLargestInteger;
  const float peak = hn::GetLane(kMeasured ? hn::MaxOfLanes(df, largest) : longest);
  const float squared = std::max(hn::GetLane(longest), kRatio * kRatio * peak);
  return std::max(std::sqrt(squared) * (1 / Packing::kSpanLength), kLeastStep);
}

/// The squared lengths of a row's integers and of what rounding took from them, and their product.
struct Rounded {
  float kept;
  float lost;
  float along;
};

HWY_INLINE Rounded to_integers(const float* values, std::size_t padded, float step,
                               std::int16_t* integers) {
  const hn::Rebind<std::int16_t, IntTag> shorts;
  const Floats factor = hn::Set(df, 1 / step);
  Floats kept = hn::Zero(df);
  Floats lost = hn::Zero(df);
  Floats along = hn::Zero(df);
  for (std::size_t first = 0; first < padded; first += kSpanValues) {
    Ints span = hn::Zero(di);
    for (std::size_t j = first; j < std::min(first + kSpanValues, padded); j += kLanes) {
      const Floats exact = hn::Mul(hn::Load(df, values + j), factor);
      const Ints v = hn::NearestInt(exact);
      const Floats rest = hn::Sub(exact, hn::ConvertTo(df, v));
      span = hn::Add(span, hn::Mul(v, v));
      lost = hn::MulAdd(rest, rest, lost);
      along = hn::MulAdd(rest, hn::ConvertTo(df, v), along);
      hn::StoreU(hn::DemoteTo(shorts, v), shorts, integers + j);
    }
    kept = hn::Add(kept, hn::ConvertTo(df, span));
  }
  return {sum_of_lanes(df, kept), sum_of_lanes(df, lost), sum_of_lanes(df, along)};
}

/// Takes a batch of rows through each stage in turn, as one row's stages wait for each other.
/// In short rows, sums across the lanes take most of the time, and the worst case is fine enough;
/// so they are not `kMeasured`.
template <bool kMeasured, class T>
float pack_narrow(const T* rows, std::size_t count, const Frame& frame, const Packed packed) {
  constexpr std::size_t kMostBatch = 16;
  const std::size_t padded = round_up(packed.columns, std::max<std::size_t>(kLanes, 2));
  const std::size_t batch = std::min(count, std::clamp<std::size_t>(2048 / padded, 1, kMostBatch));
  const Buffer<float> values(batch * padded);
  const Buffer<float> words(batch * packed.stride + kLanes);
  std::fill_n(values.data(), batch * padded, 0.0F);
  std::array<float, kMostBatch> steps{};
  const Scale<T> scale(frame.scale);
  float most_lost = 0;
  for (std::size_t first = 0; first < count; first += batch) {
    const std::size_t size = std::min(batch, count - first);
    for (std::size_t i = 0; i < size; ++i) {
      to_frame(rows + (first + i) * packed.columns, frame.origin.data(), scale, packed.columns,
               &values[i * padded]);
    }
    for (std::size_t i = 0; i < size; ++i)
      steps[i] = finest_step<kMeasured>(&values[i * padded], padded);
    for (std::size_t i = 0; i < size; ++i) {
      float* row = &words[i * packed.stride];
      if (first + size + i < count)
        prefetch(rows + (first + size + i) * packed.columns, packed.columns);
      const auto [kept, lost, along] =
          to_integers(&values[i * padded], padded, steps[i], reinterpret_cast<std::int16_t*>(row));
      float step = steps[i];
      // At the least step, the floor covers what is lost.
      if (kMeasured && step > kLeastStep) {
        most_lost = std::max(most_lost, lost / kept);
        step += step * (along / kept);
      }
      const std::array header{kept * step * step, step};
      std::memcpy(row + packed.words, header.data(), sizeof header);
    }
    std::memcpy(packed.row(first), words.data(), size * packed.stride * sizeof(float));
  }
  if (!kMeasured) return static_cast<float>(packed.errors(0).coarse);
  constexpr float u = 0x1p-24F;
  return std::sqrt(most_lost) * (1 + static_cast<float>(padded + 64) * u) + 8 * u;
}

template <bool kNarrow>
HWY_INLINE float pair_score(const float* row, const float* center, std::size_t words, float tilt) {
  const std::size_t whole = words - words % kLanes;
  const auto last = hn::FirstN(df, words - whole);
  if constexpr (kNarrow) {
    const auto load = [](const float* from)
                          HWY_ATTR { return hn::BitCast(di, hn::LoadU(df, from)); };
    Floats sum = hn::Zero(df);
    std::size_t j = 0;
    const auto products = [&](Ints so_far, std::size_t at) HWY_ATTR {
      return add_products(load(row + at), load(center + at), so_far);
    };
    for (; j + Packing::kSpanWords <= words; j += Packing::kSpanWords) {
      Ints span = hn::Zero(di);
      for (std::size_t at = 0; at < Packing::kSpanWords; at += kLanes)
        span = products(span, j + at);
      sum = hn::Add(sum, hn::ConvertTo(df, span));
    }
    if (j < words) {
      Ints span = hn::Zero(di);
      if (whole < words) span = hn::IfThenElseZero(hn::RebindMask(di, last), products(span, whole));
      for (; j < whole; j += kLanes) span = products(span, j);
      sum = hn::Add(sum, hn::ConvertTo(df, span));
    }
    const float dot = (sum_of_lanes(df, sum) + tilt) * row[words + 1];
    return (row[words] + center[words]) - 2 * dot * center[words + 1];
  } else {
    const auto gap = [=](std::size_t j) HWY_ATTR {
      return hn::Sub(hn::LoadU(df, row + j), hn::LoadU(df, center + j));
    };
    Floats sum = hn::IfThenElseZero(last, gap(whole));
    sum = hn::Mul(sum, sum);
    for (std::size_t j = 0; j < whole; j += kLanes) sum = hn::MulAdd(gap(j), gap(j), sum);
    return sum_of_lanes(df, sum);
  }
}

template <bool kNarrow>
void pair_scores_in(const Packed rows, const Packed centers, std::span<const Pair> pairs, bool cold,
                    float* scores) {
  const std::size_t ahead = look_ahead(rows.stride * sizeof(float));
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (cold && i + ahead < pairs.size()) prefetch(rows.row(pairs[i + ahead].row), rows.stride);
    scores[i] = pair_score<kNarrow>(rows.row(pairs[i].row), centers.row(pairs[i].center),
                                    rows.words, centers.tilted_by);
  }
}

}  // namespace

float pack(const MatrixView& rows, const Frame& frame, const Packed& packed) {
  return with_values(rows, [&](const auto* values) {
    if (!packed.narrow) return pack_floats(values, rows.rows, frame, packed);
    return packed.words > Packing::kSpanWords
               ? pack_narrow<true>(values, rows.rows, frame, packed)
               : pack_narrow<false>(values, rows.rows, frame, packed);
  });
}

void pair_scores(const Packed& rows, const Packed& centers, std::span<const Pair> pairs, bool cold,
                 float* scores) {
  rows.narrow ? pair_scores_in<true>(rows, centers, pairs, cold, scores)
              : pair_scores_in<false>(rows, centers, pairs, cold, scores);
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

float pack(const MatrixView& rows, const Frame& frame, const Packed& packed) {
  KENTRON_DISPATCH(pack, rows, frame, packed);
}

void pair_scores(const Packed& rows, const Packed& centers, std::span<const Pair> pairs, bool cold,
                 float* scores) {
  KENTRON_DISPATCH(pair_scores, rows, centers, pairs, cold, scores);
}

}  // namespace kentron::simd
#endif
