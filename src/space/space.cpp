#include "space/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/buffer.hpp"
#include "kentron/errors.hpp"
#include "simd/exact.hpp"

namespace kentron {
namespace {

constexpr double kLargestValue = 1e140;
constexpr double kSmallestValue = 1e-140;
/// Leaves room to divide a cost by the least random fraction.
constexpr double kLargestError = 1e290;
constexpr double kSmallestWeight = 1e-100;
/// Below this, the last bits of a weight times a value would underflow.
constexpr double kFinestProduct = 1e-290;

void check_large(double largest) {
  if (largest <= kLargestValue) return;
  throw DataError(
      fmt::format("values reach {:.3g}, too large to square and sum; rescale the data "
                  "to lie within {:g}",
                  largest, kLargestValue));
}

void check_small(double largest) {
  if (largest == 0 || largest >= kSmallestValue) return;
  throw DataError(
      fmt::format("values reach only {:.3g}, too small to square; rescale the data to "
                  "reach {:g} or more",
                  largest, kSmallestValue));
}

void check_weights(const Survey& survey) {
  const double heaviest = survey.weights.largest;
  const double widest = std::max(2 * survey.values.largest, 1.0);
  const double cells = static_cast<double>(survey.rows) * static_cast<double>(survey.columns);
  if (heaviest == 0) throw DataError("all weights are zero; at least one must be positive");
  const double value = survey.values.largest > 0 ? std::min(survey.values.largest, 1.0) : 1;
  if (survey.weighted && survey.weights.finest * value < kFinestProduct) {
    throw DataError("some weights are too small to compute with; set them to 0, or rescale them");
  }
  if (heaviest < kSmallestWeight || (heaviest > 1 && survey.values.largest <= kLargestValue &&
                                     heaviest * widest * widest * cells > kLargestError)) {
    throw DataError(
        fmt::format("weights that reach {:.3g} are out of range for this data; rescale "
                    "them",
                    heaviest));
  }
}

}  // namespace

Space::Space(Metric metric, const Survey& survey) : metric_(metric), survey_(survey) {
  check_weights(survey);
  check_large(survey.values.largest);
  // A weighted value is added as the two halves of an exact product.
  const std::size_t terms = survey.weighted ? 2 * survey.rows : survey.rows;
  layout_ = {survey.columns, Limbs::for_products(survey.values, survey.weights, terms),
             Limbs::for_values(survey.weights, survey.rows)};
}

void Space::check(const MatrixView& centers) const {
  if (centers.rows == 0) throw DataError("there are no centers");
  if (centers.columns != survey_.columns) {
    throw DataError(fmt::format("the data has {} columns, but the centers have {}", survey_.columns,
                                centers.columns));
  }
  const Magnitudes sizes = simd::magnitudes(centers);
  if (!sizes.finite()) throw DataError("the centers contain NaN or infinity");
  check_large(sizes.largest);
  check_small(std::max(sizes.largest, survey_.values.largest));
}

void Space::check_fit() const { check_small(survey_.values.largest); }

std::optional<Matrix> Space::admit(const MatrixView& given) const {
  check(given);
  if (metric_ == Metric::euclidean && size_of(given.type) <= size_of(survey_.type)) return {};
  Matrix centers = widened(given);
  if (metric_ == Metric::cosine) {
    const std::size_t done = simd::normalize(centers.view(), survey_.type, centers.values.data());
    if (done < centers.rows) {
      throw DataError(fmt::format("the starting center at index {} has no direction", done));
    }
  } else {
    for (double& value : centers.values) {
      if (std::abs(value) > std::numeric_limits<float>::max()) {
        throw DataError("the starting centers are too large for float32 data; rescale them");
      }
      value = static_cast<float>(value);
    }
  }
  return centers;
}

bool Space::center(const double* tally, std::span<double> center) const {
  if (layout_.weight(tally).high == 0) return false;
  simd::mean(layout_, tally, survey_.type, center.data());
  return metric_ == Metric::euclidean ||
         simd::normalize({center.data(), 1, center.size()}, survey_.type, center.data()) == 1;
}

double Space::error(double squared) const {
  return metric_ == Metric::cosine ? squared / 2 : squared;
}

double Space::distance(double squared) const {
  return metric_ == Metric::cosine ? error(squared) : std::sqrt(squared);
}

void Space::check_resolution() const {
  if (survey_.values.finest * survey_.values.finest >= std::numeric_limits<double>::min()) return;
  throw DataError(
      "some values are too small to square, so their rows cannot be told apart; "
      "rescale the data");
}

void refuse_row(const MatrixView& view, std::size_t index) {
  const std::vector<double> row = widened(view).values;
  const auto bad = std::find_if(row.begin(), row.end(), [](double x) { return !std::isfinite(x); });
  if (bad != row.end()) {
    throw DataError(fmt::format("the data contains {} at row index {}, column index {}",
                                std::isnan(*bad) ? "NaN" : "infinity", index, bad - row.begin()));
  }
  const bool zeros = std::all_of(row.begin(), row.end(), [](double x) { return x == 0; });
  throw RowError(index,
                 fmt::format("has no direction for the cosine metric: {}",
                             zeros ? "it is all zeros" : "its length is out of range; rescale it"));
}

double squared_move(std::span<const double> from, std::span<const double> to) {
  const std::int32_t only = 0;
  double squared = 0;
  simd::own_distances({from.data(), 1, from.size()}, to.data(), &only, &squared);
  const bool underflow = squared == 0 && !std::equal(from.begin(), from.end(), to.begin());
  return underflow ? std::numeric_limits<double>::denorm_min() : squared;
}

}  // namespace kentron
