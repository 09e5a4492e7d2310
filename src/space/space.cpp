#include "space/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/buffer.hpp"
#include "kentron/errors.hpp"
#include "space/mean_space.hpp"
#include "space/mixed_space.hpp"
#include "space/refusals.hpp"

namespace kentron {

Space::Space(Metric metric, const Survey& survey, std::size_t summed)
    : metric_(metric), survey_(survey) {
  if (!survey.mixed) survey_.reach = survey.values.largest;
  check_weights(survey_);
  check_large(std::max(survey_.values.largest, survey_.reach));
  // A weighted value is added as the two halves of an exact product.
  const std::size_t terms = survey.weighted ? 2 * survey.rows : survey.rows;
  layout_ = {summed, Limbs::for_products(survey.values, survey.weights, terms),
             Limbs::for_values(survey.weights, survey.rows)};
}

void Space::check(const MatrixView& centers) const {
  if (centers.rows == 0) throw DataError("there are no centers");
  if (centers.sparse()) throw DataError("the centers must be dense");
  if (centers.columns != width()) {
    throw DataError(
        fmt::format("the data has {} columns, but the centers have {}", width(), centers.columns));
  }
  const double reach = reach_of(centers);
  check_large(reach);
  check_small(std::max(reach, survey_.reach));
}

void Space::check_fit(std::int64_t k) const {
  const std::size_t rows = survey_.rows;
  if (std::cmp_greater(k, rows)) {
    throw DataError(fmt::format("k is {}, but there {} only {} row{}", k, rows == 1 ? "is" : "are",
                                rows, rows == 1 ? "" : "s"));
  }
  check_small(survey_.reach);
}

std::optional<Matrix> Space::admit(const MatrixView& given) const {
  check(given);
  if (metric_ != Metric::cosine && size_of(given.type) <= size_of(survey_.type)) return {};
  Matrix centers = widened(given);
  const auto too_large = [](double value) {
    return std::abs(value) > std::numeric_limits<float>::max();
  };
  if (metric_ != Metric::cosine && std::ranges::any_of(centers.values, too_large)) {
    throw DataError("the starting centers are too large for float32 data; rescale them");
  }
  for (std::size_t j = 0; j < centers.rows; ++j) {
    if (settle(centers.row(j))) continue;
    throw DataError(fmt::format("the starting center at index {} has no direction", j));
  }
  return centers;
}

bool Space::settle(std::span<double> center) const {
  if (metric_ == Metric::cosine) {
    return simd::normalize({center.data(), 1, center.size()}, survey_.type, center.data()) == 1;
  }
  if (survey_.type == ElementType::float64) return true;
  for (double& value : center) value = static_cast<float>(value);
  return true;
}

double Space::error(double cost) const { return metric_ == Metric::cosine ? cost / 2 : cost; }

double Space::distance(double cost) const {
  return metric_ == Metric::euclidean ? std::sqrt(cost) : error(cost);
}

void Space::check_resolution() const {
  if (survey_.values.finest * survey_.values.finest >= std::numeric_limits<double>::min()) return;
  throw DataError(
      "some values are too small to square, so their rows cannot be told apart; "
      "rescale the data");
}

std::unique_ptr<Space> make_space(Metric metric, std::span<const Feature> features,
                                  const Survey& survey) {
  if (features.empty() && metric != Metric::manhattan)
    return std::make_unique<MeanSpace>(metric, survey);
  std::vector<Feature> each(features.begin(), features.end());
  each.resize(survey.columns);
  return std::make_unique<MixedSpace>(metric, std::move(each), survey);
}

}  // namespace kentron
