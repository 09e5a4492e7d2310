#include "mixed_cases.hpp"

#include <array>
#include <cmath>

#include "base/random.hpp"
#include "mixed_reference.hpp"

namespace kentron::testing {
namespace {

Feature random_feature(Random& random) {
  const auto kind = static_cast<Feature::Kind>(random.bits() % 4 % 3);
  if (kind != Feature::Kind::number) return {kind, 1 + random.bits() % 7};
  const std::array<Feature, 4> numbers{{{.low = 0, .high = 12},
                                        {.offset = 6, .scale = 3.3, .low = -2, .high = 2},
                                        {.offset = 0, .scale = 12, .low = 0, .high = 1},
                                        {.offset = 5, .scale = 0, .low = 0, .high = 1}}};
  return numbers.at(random.bits() % 7 % 4);
}

}  // namespace

MixedInput::MixedInput(std::uint64_t seed, std::size_t rows, std::size_t most_columns,
                       std::size_t k) {
  Random random(seed);
  const auto chance = [&](double share) { return random.fraction() < share; };
  options_ = {.k = static_cast<std::int64_t>(k), .max_iter = 15, .tol = 0};
  if (chance(0.5)) options_.metric = Metric::manhattan;
  doubles_ = Matrix(rows, 1 + random.bits() % most_columns);
  for (std::size_t j = 0; j < doubles_.columns; ++j)
    options_.features.push_back(random_feature(random));

  const double gaps = chance(0.4) ? 0 : chance(0.5) ? 0.05 : 0.6;
  const bool whole = chance(0.5);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t group = random.bits() % 5;
    for (std::size_t j = 0; j < doubles_.columns; ++j) {
      const std::uint64_t usual = chance(0.2) ? random.bits() : random_bits(group, j);
      const double number = static_cast<double>(usual % 9) + 4 * random.fraction();
      const std::size_t categories = options_.features[j].categories;
      doubles_.row(i)[j] = chance(gaps)     ? NAN
                           : categories > 0 ? static_cast<double>(usual % categories)
                           : whole          ? std::floor(number)
                                            : number;
    }
  }
  if (chance(0.4)) weights_.resize(rows);
  for (double& weight : weights_)
    weight = whole ? static_cast<double>(random.bits() % 4) : random.fraction();
  if (!weights_.empty()) weights_.front() = 1;
  if (chance(0.25)) floats_.assign(doubles_.values.begin(), doubles_.values.end());

  const reference::Mixed rules{options_.features};
  for (std::size_t j = 0; j < k; ++j) {
    const std::vector<double> center = rules.standing_on(doubles_.row(random.bits() % rows));
    start_.columns = center.size();
    start_.append(center);
  }
}

MatrixView MixedInput::rows() const {
  return floats_.empty() ? doubles_.view()
                         : MatrixView(floats_.data(), doubles_.rows, doubles_.columns);
}

FitOptions MixedInput::options() const {
  FitOptions options = options_;
  options.start = start_.view();
  options.weights = weights_;
  return options;
}

}  // namespace kentron::testing
