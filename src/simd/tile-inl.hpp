// The inner loop of all sweeps. Rows lie across the lanes, so that no score crosses lanes, and a
// center's words are broadcast. Included once for each Highway target.
#if defined(KENTRON_SIMD_TILE) == defined(HWY_TARGET_TOGGLE)
#ifdef KENTRON_SIMD_TILE
#undef KENTRON_SIMD_TILE
#else
#define KENTRON_SIMD_TILE
#endif

#include <array>
#include <cstring>

#include "simd/common-inl.hpp"
#include "simd/sweep.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {

constexpr std::size_t kVectors = 2;
constexpr std::size_t kRows = kVectors * kLanes;
static_assert(kPanelRows % kRows == 0);

template <class Vector>
using PerVector = std::array<Vector, kVectors>;
template <class Vector>
using Tile = std::array<PerVector<Vector>, kTileCenters>;

#if HWY_TARGET != HWY_SCALAR
/// Four words from each of `rows[0]`, `rows[4]`, `rows[8]` and so on.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_quads(Tag tag, const float* const* rows, std::size_t word) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, rows[0] + word);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_quads(half, rows + hn::MaxLanes(half), word),
                       load_quads(half, rows, word));
  }
}
#endif

/// Turns `kLanes` rows so that `panel[word * kRows + row]` holds each word.
HWY_INLINE void transpose(const float* const* rows, std::size_t words, float* panel) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t j = 0; j < words; ++j)
    std::memcpy(panel + j * kRows, rows[0] + j, sizeof(float));
#else
  const hn::Repartition<std::uint64_t, FloatTag> wide;
  const auto store = [&](Floats a, Floats b, std::size_t word) HWY_ATTR {
    const auto left = hn::BitCast(wide, a);
    const auto right = hn::BitCast(wide, b);
    hn::Store(hn::BitCast(df, hn::InterleaveLower(wide, left, right)), df, panel + word * kRows);
    hn::Store(hn::BitCast(df, hn::InterleaveUpper(wide, left, right)), df,
              panel + (word + 1) * kRows);
  };
  for (std::size_t j = 0; j < words; j += 4) {
    const Floats a = load_quads(df, rows, j);
    const Floats b = load_quads(df, rows + 1, j);
    const Floats c = load_quads(df, rows + 2, j);
    const Floats d = load_quads(df, rows + 3, j);
    store(hn::InterleaveLower(df, a, b), hn::InterleaveLower(df, c, d), j);
    store(hn::InterleaveUpper(df, a, b), hn::InterleaveUpper(df, c, d), j + 2);
  }
#endif
}

/// `kRows` listed rows, turned, and their scores against any centers.
/// `kWords` is the number of words in a row, if the compiler is to know it, or else 0.
template <bool kNarrow, std::size_t kWords = 0>
class Panel {
 public:
  /// Lanes beyond the end of the list repeat its last row.
  HWY_INLINE Panel(const Sweep& sweep, std::size_t first)
      : panel_(sweep.panel), centers_(sweep.centers) {
    const std::size_t last = sweep.row_list.size() - 1;
    std::array<const float*, kRows> rows;  // NOLINT(*-member-init): filled at once
    for (std::size_t i = 0; i < kRows; ++i) {
      rows[i] = sweep.rows.data + sweep.row_list[std::min(first + i, last)] * stride();
    }
    for (std::size_t v = 0; v < kVectors; ++v) {
      transpose(&rows[v * kLanes], words() + (kNarrow ? 2 : 0), sweep.panel + v * kLanes);
    }
    // Short rows are worked on too briefly to hide the wait for the very next panel.
    next_ = sweep.row_list.subspan(std::min(first + (stride() < 32 ? 2 : 1) * kRows, last));
    next_ = next_.first(std::min(next_.size(), kRows));
    rows_ = sweep.rows.data;
  }

  [[nodiscard]] HWY_INLINE Floats norm(std::size_t v) const {
    if constexpr (kNarrow) return word(words(), v);
    Floats sum = hn::Zero(df);
    for (std::size_t j = 0; j < words(); ++j) sum = hn::MulAdd(word(j, v), word(j, v), sum);
    return sum;
  }

  /// Asks memory for one of the next panel's rows, to arrive while this one is worked on.
  HWY_INLINE void fetch_ahead(std::size_t from, std::size_t count) const {
    for (std::size_t i = from; i < std::min(from + count, next_.size()); ++i) {
      prefetch(rows_ + next_[i] * stride(), stride());
    }
  }

  [[nodiscard]] HWY_INLINE Tile<Floats> scores(const std::int32_t* list) const {
    const auto centers = locate(list);
    if constexpr (!kNarrow) return squared_gaps(centers);
    const Tile<Floats> dots = dots_in_center_steps(centers);
    Tile<Floats> scores;
    each([&](std::size_t c, std::size_t v) HWY_ATTR {
      const float* header = centers[c] + words();
      scores[c][v] = hn::NegMulAdd(dots[c][v], hn::Set(df, header[1]),
                                   hn::Add(norm(v), hn::Set(df, header[0])));
    });
    return scores;
  }

  [[nodiscard]] HWY_INLINE Tile<Floats> products(const std::int32_t* list) const {
    const auto centers = locate(list);
    Tile<Floats> dots = dots_in_center_steps(centers);
    each([&](std::size_t c, std::size_t v) HWY_ATTR {
      dots[c][v] = hn::Mul(dots[c][v], hn::Set(df, centers[c][words() + 1] / 2));
    });
    return dots;
  }

  template <class Work>
  HWY_INLINE static void each(const Work& work) {
    KENTRON_UNROLLED
    for (std::size_t c = 0; c < kTileCenters; ++c) {
      KENTRON_UNROLLED
      for (std::size_t v = 0; v < kVectors; ++v) work(c, v);
    }
  }

 private:
  using Centers = std::array<const float*, kTileCenters>;

  [[nodiscard]] HWY_INLINE std::size_t words() const {
    return kWords != 0 ? kWords : centers_.words;
  }
  [[nodiscard]] HWY_INLINE std::size_t stride() const {
    return kWords != 0 ? Packing(kNarrow, kWords).stride : centers_.stride;
  }

  [[nodiscard]] HWY_INLINE Floats word(std::size_t j, std::size_t v) const {
    return hn::Load(df, panel_ + j * kRows + v * kLanes);
  }

  HWY_INLINE Centers locate(const std::int32_t* list) const {
    Centers centers{};
    for (std::size_t c = 0; c < kTileCenters; ++c) centers[c] = centers_.data + list[c] * stride();
    return centers;
  }

  [[nodiscard]] HWY_INLINE Tile<Floats> squared_gaps(const Centers& centers) const {
    const auto gap = [&](std::size_t j, std::size_t c, std::size_t v)
                         HWY_ATTR { return hn::Sub(word(j, v), hn::Set(df, centers[c][j])); };
    Tile<Floats> sums;
    each([&](std::size_t c, std::size_t v)
             HWY_ATTR { sums[c][v] = hn::Mul(gap(0, c, v), gap(0, c, v)); });
    for (std::size_t j = 1; j < words(); ++j) {
      each([&](std::size_t c, std::size_t v)
               HWY_ATTR { sums[c][v] = hn::MulAdd(gap(j, c, v), gap(j, c, v), sums[c][v]); });
    }
    return sums;
  }

  /// Twice the dot products, counted in each center's step.
  [[nodiscard]] HWY_INLINE Tile<Floats> dots_in_center_steps(const Centers& centers) const {
    std::size_t j = 0;
    const auto next_span = [&]() HWY_ATTR {
      Tile<Ints> sums;
      each([&](std::size_t c, std::size_t v) HWY_ATTR { sums[c][v] = hn::Zero(di); });
      const std::size_t end = std::min(j + Packing::kSpanWords, words());
      do {
        each([&](std::size_t c, std::size_t v) HWY_ATTR {
          const Ints center = hn::BitCast(di, hn::Set(df, centers[c][j]));
          sums[c][v] = add_products(hn::BitCast(di, word(j, v)), center, sums[c][v]);
        });
      } while (++j < end);
      Tile<Floats> span;
      each([&](std::size_t c, std::size_t v)
               HWY_ATTR { span[c][v] = hn::ConvertTo(df, sums[c][v]); });
      return span;
    };
    Tile<Floats> dots = next_span();
    if (j < words()) {
      each([&](std::size_t c, std::size_t v)
               HWY_ATTR { dots[c][v] = hn::Add(dots[c][v], hn::Set(df, centers_.tilted_by)); });
    }
    while (j < words()) {
      const Tile<Floats> span = next_span();
      each([&](std::size_t c, std::size_t v)
               HWY_ATTR { dots[c][v] = hn::Add(dots[c][v], span[c][v]); });
    }
    each([&](std::size_t c, std::size_t v) HWY_ATTR {
      const Floats step = word(words() + 1, v);
      dots[c][v] = hn::Mul(dots[c][v], hn::Add(step, step));
    });
    return dots;
  }

  const float* panel_;
  Packed centers_;
  const float* rows_ = nullptr;
  std::span<const std::uint32_t> next_;
};

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
