#include "shard/projection.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/random.hpp"
#include "simd/orthonormal.hpp"
#include "simd/sweep.hpp"

namespace kentron {
namespace {

using simd::kPanelRows;

simd::Frame plain_frame(std::size_t columns) { return {std::vector<float>(columns), 1}; }

PackedRows narrow_copy(Context& context, const MatrixView& rows) {
  return {context, {true, rows.columns}, rows, plain_frame(rows.columns)};
}

/// Row i of the result holds the dot products of row i of `left` with all rows of `right`.
OwnedRows multiply(Context& context, const simd::Packed& left, std::size_t left_count,
                   const simd::Packed& right, std::size_t right_count) {
  OwnedRows result(ElementType::float32, left_count, right_count);
  const std::vector<std::int32_t> lefts = all_centers(left_count);
  const std::vector<std::uint32_t> rights = all_rows(right_count);
  context.parallel(
      divide_up(right_count, kPanelRows), kPanelRows * left_count * left.columns,
      [&](const Share& share) {
        const Buffer<float> panel(simd::panel_size(right));
        const Buffer<float> products(lefts.size() * kPanelRows);
        for (std::size_t at = share.first * kPanelRows; at < share.end() * kPanelRows;
             at += kPanelRows) {
          const auto list = std::span(rights).subspan(at, std::min(kPanelRows, right_count - at));
          simd::products({right, list, left, lefts, panel.data()}, products.data(), kPanelRows);
          for (std::size_t i = 0; i < left_count; ++i) {
            std::copy_n(&products[i * kPanelRows], list.size(),
                        static_cast<float*>(result.row(i)) + at);
          }
        }
      });
  return result;
}

/// The sample's rows at one length, so that outliers weigh no more than others; and their
/// transpose.
std::array<PackedRows, 2> directions(Context& context, const MatrixView& sample,
                                     const simd::Frame& frame) {
  PackedRows rows(context, {true, sample.columns}, sample, frame);
  const simd::Packed& packed = rows.view();
  const OwnedRows turned(ElementType::float32, sample.columns, sample.rows);
  context.parallel(divide_up(sample.rows, 16), 1024 * sample.columns, [&](const Share& share) {
    for (std::size_t first = share.first * 16; first < share.end() * 16; first += 16) {
      const std::size_t end = std::min(first + 16, sample.rows);
      for (std::size_t i = first; i < end; ++i) {
        packed.step(i) = packed.norm(i) > 0 ? packed.step(i) / std::sqrt(packed.norm(i)) : 0;
      }
      for (std::size_t j = 0; j < sample.columns; ++j) {
        for (std::size_t i = first; i < end; ++i) {
          static_cast<float*>(turned.row(j))[i] = packed.integer(i, j) * packed.step(i);
        }
      }
    }
  });
  return {std::move(rows), narrow_copy(context, turned.view())};
}

}  // namespace

OwnedRows principal_axes(Context& context, const RowSource& rows, const simd::Frame& frame,
                         std::size_t count, int rounds) {
  const OwnedRows sample =
      spread_sample(context, rows, std::max<std::size_t>(64, count) * rounds * rounds * 2);
  const std::size_t sampled = sample.view().rows;
  const auto [by_row, by_column] = directions(context, sample.view(), frame);
  // Subspace iteration, from random mixtures of the sample's rows.
  OwnedRows mixtures(ElementType::float32, count, sampled);
  for (std::size_t i = 0; i < count * sampled; ++i) {
    static_cast<float*>(mixtures.row(0))[i] = static_cast<float>(random_fraction(0, i) - 0.5);
  }
  for (int round = 1;; ++round) {
    OwnedRows axes = multiply(context, narrow_copy(context, mixtures.view()).view(), count,
                              by_column.view(), rows.columns());
    simd::orthonormalize(static_cast<float*>(axes.row(0)), count, rows.columns());
    if (round == rounds) return axes;
    mixtures =
        multiply(context, narrow_copy(context, axes.view()).view(), count, by_row.view(), sampled);
  }
}

Projection::Projection(Context& context, const MatrixView& axes, std::size_t width,
                       const Filter& filter)
    : packing_(true, width),
      axes_(narrow_copy(context, axes.slice(0, width - 1))),
      axis_list_(all_centers(width - 1)) {
  // By Gershgorin's theorem, no row of the axes' Gram matrix sums to less than their squared norm.
  const OwnedRows gram = multiply(context, axes_.view(), width - 1, axes_.view(), width - 1);
  double squared_norm = 1;
  for (std::size_t i = 0; i + 1 < width; ++i) {
    const auto* row = static_cast<const float*>(gram.row(i));
    double sum = 0;
    for (std::size_t j = 0; j + 1 < width; ++j) sum += std::abs(row[j]);
    squared_norm = std::max(squared_norm, sum);
  }
  // Staying 0.1% below norm 1 keeps |Bx| above 0.04 |x|. The dozen roundings of its square then
  // move it by under 1e-5 |x|, and those of Ax move that by far less.
  shrink_ = static_cast<float>(0.999 / std::sqrt(squared_norm));
  Slack::Errors errors = packing_.errors(4 * filter.errors.floor);
  coarse_ = static_cast<float>(errors.coarse + 2e-5);
  errors.coarse = coarse_ + filter.errors.coarse;
  slack_ = Slack(errors);
}

PackedRows Projection::for_guessing(const simd::Packed& sketches, std::size_t count) const {
  PackedRows copy(packing_, count);
  std::copy_n(sketches.data, count * packing_.stride, copy.view().data);
  for (std::size_t j = 0; j < count; ++j) {
    auto* integers = reinterpret_cast<std::byte*>(copy.view().row(j));
    std::memset(integers + (packing_.columns - 1) * sizeof(std::int16_t), 0, sizeof(std::int16_t));
  }
  return copy;
}

void Projection::sketch(const simd::Packed& rows, std::size_t count,
                        const simd::Packed& sketches) const {
  const std::size_t width = packing_.columns;
  const Buffer<float> panel(simd::panel_size(rows));
  const Buffer<float> products(axis_list_.size() * kPanelRows);
  const Buffer<float> values(kPanelRows * width);
  const std::vector<std::uint32_t> list = all_rows(kPanelRows);
  const simd::Frame frame = plain_frame(width);
  for (std::size_t first = 0; first < count; first += kPanelRows) {
    const std::size_t size = std::min(kPanelRows, count - first);
    simd::products(
        {rows.from(first), std::span(list).first(size), axes_.view(), axis_list_, panel.data()},
        products.data(), kPanelRows);
    std::array<double, kPanelRows> along{};
    for (std::size_t j = 0; j + 1 < width; ++j) {
      for (std::size_t i = 0; i < size; ++i) {
        const float value = products[j * kPanelRows + i] * shrink_;
        values[i * width + j] = value;
        along[i] += static_cast<double>(value) * value;
      }
    }
    for (std::size_t i = 0; i < size; ++i) {
      const double rest = std::max(rows.norm(first + i) - along[i], 0.0);
      values[i * width + width - 1] = static_cast<float>(std::sqrt(rest));
    }
    simd::pack({values.data(), size, width}, frame, sketches.from(first));
  }
}

}  // namespace kentron
