#include "simd/sweep.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

/// The least two of some scores in each lane, and what came with the least.
///
/// Scores are compared as integers, which more execution ports can do. That reverses the order of
/// negative scores, but these all say the same: the distance may be zero.
struct LeastTwo {
  Ints best;
  Ints second;
  Ints tag;

  HWY_INLINE void take(Ints score, Ints its_tag) {
    tag = hn::IfThenElse(hn::Lt(score, best), its_tag, tag);
    second = hn::Min(second, hn::Max(best, score));
    best = hn::Min(best, score);
  }
};

/// Scores form a grid, with a tile to each line. The best is the least of a line and of a column,
/// and the second lies in another line or another column. So it is enough to rank the lines' and
/// the columns' minima, which takes three operations for each score in place of five.
template <bool kNarrow, std::size_t kWords = 0>
HWY_FLATTEN void nearest_two_in(const Sweep& sweep, const Nearest nearest, bool seeded) {
  const Ints infinity = hn::BitCast(di, hn::Set(df, std::numeric_limits<float>::infinity()));
  const LeastTwo nothing{infinity, infinity, hn::Zero(di)};
  const std::span<const std::int32_t> list = sweep.center_list;
  const bool in_order = std::is_sorted(list.begin(), list.end()) && list.front() == 0 &&
                        list.back() < std::ssize(list);
  const std::size_t rate = divide_up(kRows * kTileCenters, list.size());
  for (std::size_t first = 0; first < sweep.row_list.size(); first += kRows) {
    const Panel<kNarrow, kWords> panel(sweep, first);
    PerVector<LeastTwo> lines{nothing, nothing};
    Tile<Ints> columns;
    panel.each([&](std::size_t c, std::size_t v) HWY_ATTR { columns[c][v] = infinity; });
    if (kWords != 0) panel.fetch_ahead(0, kRows);
    for (std::size_t j = 0, fetched = 0; j < list.size(); j += kTileCenters, fetched += rate) {
      if (kWords == 0) panel.fetch_ahead(fetched, rate);
      const Tile<Floats> scores = panel.scores(&list[j]);
      PerVector<Ints> line;
      panel.each([&](std::size_t c, std::size_t v) HWY_ATTR {
        const Ints score = hn::BitCast(di, scores[c][v]);
        columns[c][v] = hn::Min(columns[c][v], score);
        line[v] = c == 0 ? score : hn::Min(line[v], score);
        if (c + 1 == kTileCenters)
          lines[v].take(line[v], hn::Set(di, static_cast<std::int32_t>(j)));
      });
    }
    KENTRON_UNROLLED
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t at = first + v * kLanes;
      LeastTwo all = nothing;
      KENTRON_UNROLLED
      for (std::int32_t c = 0; c < std::int32_t{kTileCenters}; ++c)
        all.take(columns[c][v], hn::Set(di, c));
      all.second = hn::Min(all.second, lines[v].second);
      all.tag = hn::Add(all.tag, lines[v].tag);
      if (!in_order) all.tag = hn::GatherIndex(di, list.data(), all.tag);
      if (seeded) {
        all.take(hn::BitCast(di, hn::LoadU(df, nearest.best + at)),
                 hn::LoadU(di, nearest.center + at));
      }
      hn::StoreU(hn::BitCast(df, all.best), df, nearest.best + at);
      hn::StoreU(hn::BitCast(df, all.second), df, nearest.second + at);
      hn::StoreU(all.tag, di, nearest.center + at);
      hn::StoreU(panel.norm(v), df, nearest.norm + at);
    }
  }
}

/// A bit for each of a panel's rows and each of some centers. Hits are too common for a branch on
/// each comparison, so they are marked here and then listed in loops without branches.
class Hits {
 public:
  static constexpr std::size_t kCenters = 256;

  HWY_INLINE void mark(std::size_t center, std::size_t v, hn::Mask<FloatTag> hit) {
    hn::StoreMaskBits(df, hit, bytes() + (center * kVectors + v) * kBitsPerVector / 8);
  }

  HWY_INLINE Pair* list(std::size_t first_row, std::span<const std::int32_t> centers, Pair* pairs) {
    std::size_t pending = 0;
    for (std::size_t i = 0; i < centers.size() * kBitsPerCenter / 64; ++i) {
      waiting_[pending] = static_cast<std::uint16_t>(i);
      pending += words_[i] != 0 ? 1 : 0;
    }
    while (pending > 0) {
      const std::size_t count = std::exchange(pending, 0);
      for (std::size_t i = 0; i < count; ++i) {
        const std::uint16_t place = waiting_[i];
        const std::uint64_t word = words_[place];
        const std::size_t bit = std::size_t{place} * 64 + std::countr_zero(word);
        const std::size_t row =
            bit % kBitsPerCenter / kBitsPerVector * kLanes + bit % kBitsPerVector;
        *pairs++ = {static_cast<std::uint32_t>(first_row + row), centers[bit / kBitsPerCenter]};
        words_[place] = word & (word - 1);
        waiting_[pending] = place;
        pending += (word & (word - 1)) != 0 ? 1 : 0;
      }
    }
    return pairs;
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::size_t kBitsPerVector = std::max<std::size_t>(kLanes, 8);
  static constexpr std::size_t kBitsPerCenter = kVectors * kBitsPerVector;
  static constexpr std::size_t kWords = kCenters * kBitsPerCenter / 64;

  std::uint8_t* bytes() { return reinterpret_cast<std::uint8_t*>(words_.data()); }

  std::array<std::uint64_t, kWords + 1> words_{};
  std::array<std::uint16_t, kWords + 1> waiting_{};
};

template <bool kNarrow>
HWY_FLATTEN std::size_t within_in(const Sweep& sweep, const float* limits, Pair* pairs) {
  Pair* end = pairs;
  Hits hits;
  for (std::size_t first = 0; first < sweep.row_list.size(); first += kRows) {
    const Panel<kNarrow> panel(sweep, first);
    PerVector<Floats> limit;
    for (std::size_t v = 0, at = first; v < kVectors; ++v, at += kLanes) {
      const std::size_t left = sweep.row_list.size() - std::min(at, sweep.row_list.size());
      limit[v] = hn::IfThenElse(hn::FirstN(df, std::min(left, kLanes)), hn::LoadU(df, limits + at),
                                hn::Set(df, -std::numeric_limits<float>::infinity()));
    }
    for (auto rest = sweep.center_list; !rest.empty();) {
      const auto list = rest.first(std::min(rest.size(), Hits::kCenters));
      for (std::size_t j = 0; j < list.size(); j += kTileCenters) {
        if (rest.size() == sweep.center_list.size()) panel.fetch_ahead(j / kTileCenters, 1);
        const Tile<Floats> scores = panel.scores(&list[j]);
        panel.each([&](std::size_t c, std::size_t v)
                       HWY_ATTR { hits.mark(j + c, v, hn::Le(scores[c][v], limit[v])); });
      }
      end = hits.list(first, list, end);
      rest = rest.subspan(list.size());
    }
  }
  return end - pairs;
}

}  // namespace

void nearest_two(const Sweep& sweep, const Nearest& nearest, bool seeded) {
  if (sweep.rows.narrow) return nearest_two_in<true>(sweep, nearest, seeded);
  if (sweep.rows.words == 1) return nearest_two_in<false, 1>(sweep, nearest, seeded);
  if (sweep.rows.words == 2) return nearest_two_in<false, 2>(sweep, nearest, seeded);
  if (sweep.rows.words == 3) return nearest_two_in<false, 3>(sweep, nearest, seeded);
  nearest_two_in<false>(sweep, nearest, seeded);
}

std::size_t within(const Sweep& sweep, const float* limits, Pair* pairs) {
  return sweep.rows.narrow ? within_in<true>(sweep, limits, pairs)
                           : within_in<false>(sweep, limits, pairs);
}

HWY_FLATTEN void products(const Sweep& sweep, float* products, std::size_t stride) {
  for (std::size_t first = 0; first < sweep.row_list.size(); first += kRows) {
    const Panel<true> panel(sweep, first);
    for (std::size_t j = 0; j < sweep.center_list.size(); j += kTileCenters) {
      const Tile<Floats> dots = panel.products(&sweep.center_list[j]);
      Panel<true>::each([&](std::size_t c, std::size_t v) HWY_ATTR {
        hn::StoreU(dots[c][v], df, products + (j + c) * stride + first + v * kLanes);
      });
    }
  }
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void nearest_two(const Sweep& sweep, const Nearest& nearest, bool seeded) {
  KENTRON_DISPATCH(nearest_two, sweep, nearest, seeded);
}

std::size_t within(const Sweep& sweep, const float* limits, Pair* pairs) {
  KENTRON_DISPATCH(within, sweep, limits, pairs);
}

void products(const Sweep& sweep, float* products, std::size_t stride) {
  KENTRON_DISPATCH(products, sweep, products, stride);
}

}  // namespace kentron::simd
#endif
