#include "space/mixed_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/buffer.hpp"
#include "kentron/errors.hpp"
#include "simd/scan.hpp"

namespace kentron {
namespace {

using Kind = Feature::Kind;

constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

// Where a column's sums lie, from its first.
constexpr std::size_t kPresent = 0;
constexpr std::size_t kMissing = 1;
constexpr std::size_t kValues = 2;

std::size_t sums_of(const Feature& feature, Metric metric) {
  if (feature.kind != Kind::number) return kValues + feature.categories;
  return metric == Metric::manhattan ? 0 : kValues + 1;
}

std::size_t sums_of(std::span<const Feature> features, Metric metric) {
  std::size_t count = 0;
  for (const Feature& feature : features) count += sums_of(feature, metric);
  return count;
}

bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

bool are_shares(std::span<const double> values) {
  return std::ranges::all_of(values, [](double share) { return share >= 0; }) &&
         std::accumulate(values.begin(), values.end(), 0.0) <= 1.001;
}

}  // namespace

MixedSpace::MixedSpace(Metric metric, std::vector<Feature> features, const Survey& survey)
    : Space(metric, survey, sums_of(features, metric)), features_(std::move(features)) {
  for (const Feature& feature : features_) width_ += feature.center_width();
}

/// The number that is nearest to a gap.
double MixedSpace::middle_of(const Feature& feature) const {
  const double middle = feature.offset + feature.scale * ((feature.low + feature.high) / 2);
  return survey().type == ElementType::float32 ? static_cast<float>(middle) : middle;
}

void MixedSpace::stand_on(const MatrixView& rows, std::size_t row, Matrix& centers) const {
  const std::vector<double> cells = widened(rows.slice(row, 1)).values;
  std::vector<double> center(width_);
  double* value = center.data();
  for (std::size_t j = 0; j < features_.size(); value += features_[j++].center_width()) {
    const bool gap = std::isnan(cells[j]);
    if (features_[j].kind != Kind::shares) {
      *value = gap && features_[j].kind == Kind::number ? middle_of(features_[j]) : cells[j];
    } else if (!gap) {
      value[static_cast<std::size_t>(cells[j])] = 1;
    }
  }
  centers.append(center);
}

std::vector<double> MixedSpace::least_costs(const MatrixView& rows) const {
  std::vector<double> costs(rows.rows);
  if (!survey().gaps) return costs;
  std::vector<double> terms;
  for (const Feature& feature : features_) {
    const double gap =
        simd::gap_distance(scaled(feature, middle_of(feature)), feature.low, feature.high);
    terms.push_back(feature.kind != Kind::number    ? 1
                    : metric() == Metric::manhattan ? gap
                                                    : gap * gap);
  }
  with_values(rows, [&](const auto* cell) {
    for (double& cost : costs) {
      for (const double term : terms) cost += std::isnan(*cell++) ? term : 0;
    }
  });
  return costs;
}

void MixedSpace::move_rows(const MatrixView& rows, const double* weights,
                           std::span<const simd::Move> moves, double* tallies) const {
  const bool gaps = survey().gaps;
  const bool sums_cells = layout().columns > 0;
  with_values(rows, [&](const auto* values) {
    simd::move_cells(layout(), weights, moves, tallies, [&](std::size_t row, const auto& add) {
      std::size_t at = 0;
      for (std::size_t j = 0; sums_cells && j < rows.columns; ++j) {
        const std::size_t sums = sums_of(features_[j], metric());
        const double cell = values[row * rows.columns + j];
        if (sums == 0) continue;
        if (gaps) add(at + (std::isnan(cell) ? kMissing : kPresent), 1);
        if (!std::isnan(cell)) {
          features_[j].kind == Kind::number ? add(at + kValues, cell)
                                            : add(at + kValues + static_cast<std::size_t>(cell), 1);
        }
        at += sums;
      }
    });
  });
}

bool MixedSpace::center(const double* tally, std::span<double> center) const {
  const TwoDouble weight = layout().weight(tally);
  if (weight.high == 0) return false;
  double* value = center.data();
  for (const Feature& feature : features_) {
    const auto sum = [&](std::size_t at) {
      return layout().values.total(tally + at, layout().columns);
    };
    const auto rounded = [&](std::size_t at) { return sum(at).high + sum(at).low; };
    if (feature.kind == Kind::mode) {
      const auto weight_of = [&](std::size_t category) { return rounded(kValues + category); };
      *value = mode_or_gap(feature.categories, weight_of, rounded(kMissing));
    } else if (sums_of(feature, metric()) > 0) {
      const TwoDouble present = survey().gaps ? sum(kPresent) : weight;
      const double none = feature.kind == Kind::number ? kGap : 0;
      for (std::size_t c = 0; c < feature.center_width(); ++c) {
        value[c] = present.high > 0 ? quotient(sum(kValues + c), present) : none;
      }
    }
    value += feature.center_width();
    tally += sums_of(feature, metric());
  }
  return settle(center);
}

void MixedSpace::blend(std::span<double> center, std::span<const double> other,
                       double share) const {
  std::size_t j = 0;
  for (const Feature& feature : features_) {
    for (const std::size_t end = j + feature.center_width(); j < end; ++j) {
      const double blended = center[j] + share * (other[j] - center[j]);
      const bool blends = feature.kind != Kind::mode && !std::isnan(blended);
      center[j] = blends ? blended : share > 0.5 ? other[j] : center[j];
    }
  }
  settle(center);
}

double MixedSpace::squared_move(std::span<const double> from, std::span<const double> to) const {
  const bool manhattan = metric() == Metric::manhattan;
  double sum = 0;
  std::size_t j = 0;
  for (const Feature& feature : features_) {
    double change = 0;
    if (feature.kind == Kind::shares) {
      for (std::size_t c = j; c < j + feature.categories; ++c) {
        change += (from[c] - to[c]) * (from[c] - to[c]);
      }
      // Manhattan adds this column's square, whose root is at most that of 2 on either side.
      change = std::sqrt(change) * (manhattan ? 2.84 : 1);
    } else if (!same(from[j], to[j])) {
      const double a = scaled(feature, from[j]);
      const double b = scaled(feature, to[j]);
      const double to_or_from_gap = 2 * survey().reach + std::abs(std::isnan(a) ? b : a);
      change = feature.kind == Kind::mode ? 1
               : std::isnan(a - b)        ? to_or_from_gap
                                          : std::abs(a - b);
    }
    sum += manhattan ? change : change * change;
    j += feature.center_width();
  }
  const double squared = manhattan ? sum * sum : sum;
  const bool unseen = squared == 0 && !std::ranges::equal(from, to, same);
  return unseen ? std::numeric_limits<double>::denorm_min() : squared;
}

double MixedSpace::reach_of(const MatrixView& given) const {
  const Matrix centers = widened(given);
  const double* value = centers.values.data();
  double reach = 0;
  for (std::size_t i = 0; i < centers.rows; ++i) {
    for (std::size_t j = 0; j < features_.size(); value += features_[j++].center_width()) {
      const Feature& feature = features_[j];
      const bool sound = feature.kind == Kind::shares ? are_shares({value, feature.categories})
                         : std::isnan(*value)         ? survey().mixed
                         : feature.kind == Kind::mode ? is_category(feature, *value)
                                                      : std::isfinite(*value);
      if (!sound) {
        throw DataError(fmt::format(
            "the center at index {} {} in the column at index {}", i,
            feature.kind == Kind::number ? "has NaN or infinity" : "does not fit the categories",
            j));
      }
      if (feature.kind == Kind::number) reach = std::fmax(reach, std::abs(scaled(feature, *value)));
    }
  }
  return reach;
}

}  // namespace kentron
