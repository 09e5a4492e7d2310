#include "space/refusals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "kentron/table.hpp"

namespace kentron {
namespace {

constexpr double kLargestValue = 1e140;
constexpr double kSmallestValue = 1e-140;
/// Leaves room to divide a cost by the least random fraction.
constexpr double kLargestError = 1e290;
constexpr double kSmallestWeight = 1e-100;
/// Below this, the last bits of a weight times a value would underflow.
constexpr double kFinestProduct = 1e-290;

}  // namespace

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
  const double widest = std::max(2 * std::max(survey.values.largest, survey.reach), 1.0);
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

void refuse_row(const MatrixView& view, std::size_t index) {
  Matrix dense(0, view.columns);
  append_row(dense, view, 0);
  const std::vector<double>& row = dense.values;
  const auto bad = std::find_if(row.begin(), row.end(), [](double x) { return !std::isfinite(x); });
  if (bad != row.end()) {
    const char* what = std::isnan(*bad) ? "NaN" : "infinity";
    const std::size_t column = bad - row.begin();
    throw CellError(
        fmt::format("the data contains {} at row index {}, column index {}", what, index, column),
        index, column, fmt::format("{} cannot be clustered", what));
  }
  const bool zeros = std::all_of(row.begin(), row.end(), [](double x) { return x == 0; });
  throw RowError(index,
                 fmt::format("has no direction for the cosine metric: {}",
                             zeros ? "it is all zeros" : "its length is out of range; rescale it"));
}

}  // namespace kentron
