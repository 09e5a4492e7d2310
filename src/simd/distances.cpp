#include "simd/distances.hpp"

#include <array>
#include <bit>
#include <limits>
#include <numeric>

#include "base/buffer.hpp"
#include "base/distance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/common-inl.hpp"
#include "simd/products-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kentron::simd::HWY_NAMESPACE {
namespace {

constexpr std::size_t kBlockRows = 16 * kTileRows;

/// The squared distance of two rows of any types, in the reference order.
HWY_NOINLINE double from_differences(const MatrixView& row, const MatrixView& center) {
  return with_values(row, [&](const auto* x) HWY_ATTR {
    return with_values(center, [&](const auto* c) HWY_ATTR {
      return InOrder()(row.columns, [=](std::size_t j) {
        const double gap = static_cast<double>(x[j]) - c[j];
        return gap * gap;
      });
    });
  });
}

/// Writes the rows as seen from the origin, and their squared lengths.
void shift(const MatrixView& rows, const double* origin, double* shifted, double* lengths) {
  const std::size_t columns = rows.columns;
  with_values(rows, [&](const auto* values) HWY_ATTR {
    for (std::size_t i = 0; i < rows.rows; ++i, values += columns, shifted += columns) {
      KENTRON_INDEPENDENT
      for (std::size_t j = 0; j < columns; ++j) shifted[j] = values[j] - origin[j];
      lengths[i] = squared_distance(values, origin, columns);
    }
  });
}

/// The costs of a block of rows, shifted as the panel is, at one panel's centers.
template <std::size_t kVectors = kTileVectors>
void panel_costs(const MatrixView& rows, const double* shifted, const double* lengths,
                 const MatrixView& centers, const double* lines, double* costs) {
  if constexpr (kVectors > 1) {
    if (centers.rows <= (kVectors - 1) * kWidth)
      return panel_costs<kVectors - 1>(rows, shifted, lengths, centers, lines, costs);
  }
  const std::size_t columns = rows.columns;
  for (std::size_t j = 0; j < columns; j += kStretch) {
    for (std::size_t i = 0; i < rows.rows; i += kTileRows) {
      multiply<kVectors>(shifted + i * columns + j, columns, lines + j * kVectors * kWidth,
                         std::min(kStretch, columns - j), j == 0, costs + i * kPanel);
    }
  }
  const double* center_lengths = lines + columns * kVectors * kWidth;
  for (std::size_t i = 0; i < rows.rows; ++i, costs += kPanel) {
    std::uint32_t cancelled = 0;
    KENTRON_UNROLLED
    for (std::size_t c = 0; c < kVectors * kWidth; c += kWidth) {
      const Doubles both = hn::Add(hn::Set(dd, lengths[i]), hn::Load(dd, center_lengths + c));
      const Doubles cost = hn::Add(both, hn::Load(dd, costs + c));
      const Doubles least = hn::Max(hn::Mul(both, hn::Set(dd, kCancelled)), hn::Set(dd, 1e-290));
      hn::Store(cost, dd, costs + c);
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(dd, hn::Lt(cost, least), bits.data());
      cancelled |= std::uint32_t{bits[0]} << c;
    }
    for (; cancelled != 0; cancelled &= cancelled - 1) {
      const std::size_t c = std::countr_zero(cancelled);
      if (c < centers.rows) costs[c] = from_differences(rows.slice(i, 1), centers.slice(c, 1));
    }
  }
}

template <class T>
void write_distances_as(const MatrixView& costs, std::size_t stride, const DistanceTable table) {
  const hn::Rebind<T, decltype(dd)> narrow;
  const Doubles factor = hn::Set(dd, table.metric == Metric::cosine ? 0.5 : 1);
  const auto distances = [&](const double* from) HWY_ATTR {
    const Doubles cost = hn::LoadU(dd, from);
    const Doubles wide = table.metric == Metric::euclidean ? hn::Sqrt(cost) : hn::Mul(cost, factor);
    if constexpr (sizeof(T) == sizeof(double)) {
      return wide;
    } else {
      // Some targets saturate, so all must.
      return hn::DemoteTo(narrow, hn::Min(wide, hn::Set(dd, std::numeric_limits<T>::max())));
    }
  };
  const std::size_t whole = costs.columns / kWidth * kWidth;
  for (std::size_t i = 0; i < costs.rows; ++i) {
    const double* from = static_cast<const double*>(costs.data) + i * stride;
    T* to = static_cast<T*>(table.data) + i * table.stride;
    for (std::size_t c = 0; c < whole; c += kWidth) hn::StoreU(distances(from + c), narrow, to + c);
    if (whole == costs.columns) continue;
    std::array<T, kWidth> last;
    hn::StoreU(distances(from + whole), narrow, last.data());
    hn::SafeCopyN(costs.columns - whole, narrow, last.data(), to + whole);
  }
}

/// In so many sums at once that it keeps up with memory.
template <class T>
double squared_length(const T* values, std::size_t count) {
  std::array<double, 32> sums{};
  std::size_t j = 0;
  for (; j + sums.size() <= count; j += sums.size()) {
    for (std::size_t s = 0; s < sums.size(); ++s) sums[s] += double{values[j + s]} * values[j + s];
  }
  for (; j < count; ++j) sums[0] += double{values[j]} * values[j];
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

void lay_out(const Panels& panels) {
  const std::size_t columns = panels.centers.columns;
  for (std::size_t first = 0; first < panels.centers.rows; first += kPanel) {
    const std::size_t count = std::min(kPanel, panels.centers.rows - first);
    const std::size_t width = round_up(count, kWidth);
    double* lines = panels.values + first * (columns + 1);
    if (count < width) std::fill_n(lines, width * (columns + 1), 0.0);
    with_values(panels.centers.slice(first, count), [&](const auto* values) HWY_ATTR {
      for (std::size_t c = 0; c < count; ++c) {
        lines[columns * width + c] = squared_distance(values + c * columns, panels.origin, columns);
      }
      for (std::size_t from = 0; from < columns; from += kStretch) {
        const std::size_t to = std::min(from + kStretch, columns);
        for (std::size_t c = 0; c < count; ++c) {
          for (std::size_t j = from; j < to; ++j) {
            lines[j * width + c] = -2 * (values[c * columns + j] - panels.origin[j]);
          }
        }
      }
    });
  }
}

void write_distances(const MatrixView& costs, std::size_t stride, const DistanceTable& table) {
  table.type == ElementType::float32 ? write_distances_as<float>(costs, stride, table)
                                     : write_distances_as<double>(costs, stride, table);
}

bool dense_distances(const MatrixView& rows, const Panels& panels, const DistanceTable& table) {
  const std::size_t columns = rows.columns;
  // Against one panel nothing is gained by large blocks, and small ones stay in the cache.
  const std::size_t room = panels.centers.rows <= kPanel ? 1 << 12 : 1 << 20;
  const std::size_t most =
      std::clamp(room / columns / kTileRows * kTileRows, kTileRows, kBlockRows);
  const Buffer<double> shifted(std::min(most, round_up(rows.rows, kTileRows)) * columns);
  alignas(64) std::array<double, kBlockRows * kPanel> costs;
  std::array<double, kBlockRows> lengths;
  bool near = true;
  for (std::size_t first = 0; first < rows.rows; first += most) {
    const MatrixView block = rows.slice(first, std::min(most, rows.rows - first));
    shift(block, panels.origin, shifted.data(), lengths.data());
    std::fill(&shifted[block.rows * columns], &shifted[round_up(block.rows, kTileRows) * columns],
              0.0);
    for (std::size_t i = 0; i < block.rows; ++i) near &= lengths[i] < 1e270;
    for (std::size_t c = 0; c < panels.centers.rows; c += kPanel) {
      const MatrixView centers = panels.centers.slice(c, std::min(kPanel, panels.centers.rows - c));
      panel_costs(block, shifted.data(), lengths.data(), centers, panels.values + c * (columns + 1),
                  costs.data());
      HWY_NAMESPACE::write_distances({costs.data(), block.rows, centers.rows}, kPanel,
                                     table.from(first, c));
    }
  }
  return near;
}

void sparse_products(const MatrixView& rows, std::span<const std::int32_t> columns,
                     const MatrixView& centers, double* lengths, double* products) {
  const Buffer<double> lines(columns.size() * kSparseGroup);
  with_values(centers, [&](const auto* values) HWY_ATTR {
    for (std::size_t c = 0; c < centers.rows; ++c) {
      lengths[c] = squared_length(values + c * centers.columns, centers.columns);
    }
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t c = 0; c < kSparseGroup; ++c) {
        const std::size_t center = std::min(c, centers.rows - 1);
        lines[j * kSparseGroup + c] = values[center * centers.columns + columns[j]];
      }
    }
  });
  with_values(rows, [&](const auto* cells) HWY_ATTR {
    for (std::size_t i = 0; i < rows.rows; ++i, products += kSparseGroup) {
      std::array<Doubles, kSparseGroup / kWidth> sums;
      sums.fill(hn::Zero(dd));
      for (auto at = rows.row_starts[i]; at < rows.row_starts[i + 1]; ++at) {
        const double* line = &lines[rows.indices[at] * kSparseGroup];
        KENTRON_UNROLLED
        for (std::size_t v = 0; v < kSparseGroup / kWidth; ++v) {
          sums[v] =
              hn::Add(sums[v], hn::Mul(hn::Set(dd, cells[at]), hn::Load(dd, line + v * kWidth)));
        }
      }
      for (std::size_t v = 0; v < sums.size(); ++v) hn::StoreU(sums[v], dd, products + v * kWidth);
    }
  });
}

}  // namespace kentron::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kentron::simd {

void lay_out(const Panels& panels) { KENTRON_DISPATCH(lay_out, panels); }

void write_distances(const MatrixView& costs, std::size_t stride, const DistanceTable& table) {
  KENTRON_DISPATCH(write_distances, costs, stride, table);
}

bool dense_distances(const MatrixView& rows, const Panels& panels, const DistanceTable& table) {
  KENTRON_DISPATCH(dense_distances, rows, panels, table);
}

void sparse_products(const MatrixView& rows, std::span<const std::int32_t> columns,
                     const MatrixView& centers, double* lengths, double* products) {
  KENTRON_DISPATCH(sparse_products, rows, columns, centers, lengths, products);
}

}  // namespace kentron::simd
#endif
