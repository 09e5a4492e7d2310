#include "simd/packed.hpp"

#include <algorithm>
#include <array>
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

template <class T>
HWY_INLINE void to_frame(const T* HWY_RESTRICT row, const float* HWY_RESTRICT origin, T scale,
                         std::size_t columns, float* HWY_RESTRICT values) {
  for (std::size_t j = 0; j < columns; ++j) {
    values[j] = static_cast<float>(row[j] * scale - static_cast<T>(origin[j]));
  }
}

template <class T>
void pack_floats(const T* rows, std::size_t count, const Frame& frame, const Packed packed) {
  const auto scale = static_cast<T>(frame.scale);
  const float* origin = frame.origin.data();
  for (std::size_t i = 0; i < count; ++i) {
    float* values = packed.row(i);
    to_frame(rows + i * packed.columns, origin, scale, packed.columns, values);
    float norm = 0;
    for (std::size_t j = 0; j < packed.columns; ++j) norm += values[j] * values[j];
    values[packed.words] = norm;
  }
}

HWY_INLINE float squared_length(const float* values, std::size_t padded) {
  Floats sum = hn::Zero(df);
  for (std::size_t j = 0; j < padded; j += kLanes) {
    const Floats v = hn::Load(df, values + j);
    sum = hn::MulAdd(v, v, sum);
  }
  return sum_of_lanes(df, sum);
}

/// Rounds `values * factor` to `integers`, and returns their squared length.
HWY_INLINE std::int32_t to_integers(const float* values, std::size_t padded, float factor,
                                    std::int16_t* integers) {
  const hn::Rebind<std::int16_t, IntTag> shorts;
  Ints sum = hn::Zero(di);
  for (std::size_t j = 0; j < padded; j += kLanes) {
    const Ints v = hn::NearestInt(hn::Mul(hn::Load(df, values + j), hn::Set(df, factor)));
    sum = hn::Add(sum, hn::Mul(v, v));
    hn::StoreU(hn::DemoteTo(shorts, v), shorts, integers + j);
  }
  return sum_of_lanes(di, sum);
}

/// Takes a batch of rows through each stage in turn, as one row's stages wait for each other.
template <class T>
void pack_narrow(const T* rows, std::size_t count, const Frame& frame, const Packed packed) {
  constexpr std::size_t kMostBatch = 16;
  const std::size_t padded = round_up(packed.columns, std::max<std::size_t>(kLanes, 2));
  const std::size_t batch = std::min(count, std::clamp<std::size_t>(2048 / padded, 1, kMostBatch));
  const Buffer<float> values(batch * padded);
  const Buffer<float> words(batch * packed.stride + kLanes);
  std::fill_n(values.data(), batch * padded, 0.0F);
  std::array<float, kMostBatch> steps{};
  const auto scale = static_cast<T>(frame.scale);
  for (std::size_t first = 0; first < count; first += batch) {
    const std::size_t size = std::min(batch, count - first);
    for (std::size_t i = 0; i < size; ++i) {
      to_frame(rows + (first + i) * packed.columns, frame.origin.data(), scale, packed.columns,
               &values[i * padded]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      const float length = std::sqrt(squared_length(&values[i * padded], padded));
      steps[i] = std::max(length, 1 / Packing::kReach) * (1 / Packing::kNarrowLength);
    }
    for (std::size_t i = 0; i < size; ++i) {
      float* row = &words[i * packed.stride];
      const std::int32_t squared = to_integers(&values[i * padded], padded, 1 / steps[i],
                                               reinterpret_cast<std::int16_t*>(row));
      const std::array header{static_cast<float>(squared) * steps[i] * steps[i], steps[i]};
      std::memcpy(row + packed.words, header.data(), sizeof header);
    }
    std::memcpy(packed.row(first), words.data(), size * packed.stride * sizeof(float));
  }
}

template <bool kNarrow>
HWY_INLINE float pair_score(const float* row, const float* center, std::size_t words) {
  const std::size_t whole = words - words % kLanes;
  const auto last = hn::FirstN(df, words - whole);
  if constexpr (kNarrow) {
    const auto load = [](const float* from)
                          HWY_ATTR { return hn::BitCast(di, hn::LoadU(df, from)); };
    Ints sum = hn::Zero(di);
    if (whole < words) {
      sum = hn::IfThenElseZero(hn::RebindMask(di, last),
                               add_products(load(row + whole), load(center + whole), sum));
    }
    Ints other = hn::Zero(di);
    std::size_t j = 0;
    for (; j + 2 * kLanes <= whole; j += 2 * kLanes) {
      sum = add_products(load(row + j), load(center + j), sum);
      other = add_products(load(row + j + kLanes), load(center + j + kLanes), other);
    }
    if (j < whole) other = add_products(load(row + j), load(center + j), other);
    sum = hn::Add(sum, other);
    const float dot = static_cast<float>(sum_of_lanes(di, sum)) * row[words + 1];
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
void pair_scores_in(const Packed rows, const Packed centers, std::span<const Pair> pairs,
                    float* scores) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    scores[i] =
        pair_score<kNarrow>(rows.row(pairs[i].row), centers.row(pairs[i].center), rows.words);
  }
}

}  // namespace

void pack(const MatrixView& rows, const Frame& frame, const Packed& packed) {
  with_values(rows, [&](const auto* values) {
    packed.narrow ? pack_narrow(values, rows.rows, frame, packed)
                  : pack_floats(values, rows.rows, frame, packed);
  });
}

void pair_scores(const Packed& rows, const Packed& centers, std::span<const Pair> pairs,
                 float* scores) {
  rows.narrow ? pair_scores_in<true>(rows, centers, pairs, scores)
              : pair_scores_in<false>(rows, centers, pairs, scores);
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void pack(const MatrixView& rows, const Frame& frame, const Packed& packed) {
  KENTRON_DISPATCH(pack, rows, frame, packed);
}

void pair_scores(const Packed& rows, const Packed& centers, std::span<const Pair> pairs,
                 float* scores) {
  KENTRON_DISPATCH(pair_scores, rows, centers, pairs, scores);
}

}  // namespace kentron::simd
#endif
