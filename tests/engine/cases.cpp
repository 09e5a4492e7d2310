#include "cases.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.hpp"
#include "reference.hpp"

namespace kentron::testing {
namespace {

double bell(Random& random) {
  return 2 * (random.fraction() + random.fraction() + random.fraction() - 1.5);
}

double cell(const Case& spec, Random& random, std::size_t group, std::size_t column) {
  Random of_group(random_bits(spec.seed + group, column));
  const double grouped = (bell(of_group) + bell(random)) / static_cast<double>(column + 1);
  const bool single = spec.type == ElementType::float32;
  switch (spec.kind) {
    case Kind::groups:
      return grouped;
    case Kind::uniform:
      return random.fraction();
    case Kind::lattice:
      return static_cast<double>(1 + random.bits() % (column < 3 ? 4 : 1));
    case Kind::outliers:
      return random.bits() % (100 * spec.columns) == 0 ? 1e20 * bell(random) : grouped;
    case Kind::islands:
      return grouped + (group % 2 == 0 ? 3e4 : -1e3);
    case Kind::skewed:
      return std::ldexp(random.fraction(), static_cast<int>(random.bits() % 24 + 7 * (column % 3)));
    case Kind::tiny:
      return grouped * (single ? 1e-36 : 1e-135);
    case Kind::huge:
      return grouped * (single ? 5e37 : 1e135);
    case Kind::sparse:
      return group % 2 == 0 && random.bits() % (spec.columns / 2 + 1) == 0 ? 1 : 0x1p-40;
  }
  return 0;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Case& spec) {
  return out << "kind " << static_cast<int>(spec.kind) << ", " << spec.rows << " x " << spec.columns
             << " of " << size_of(spec.type) << " bytes, k " << spec.k << ", "
             << name_of(spec.metric) << (spec.weighted ? ", weighted" : "") << ", seed "
             << spec.seed;
}

Input::Input(const Case& spec)
    : spec_(spec), doubles_(spec.rows, spec.columns), start_(0, spec.columns) {
  Random random(spec.seed);
  for (std::size_t i = 0; i < spec.rows; ++i) {
    const std::size_t group = random.bits() % (spec.k + 1);
    for (std::size_t j = 0; j < spec.columns; ++j)
      doubles_.row(i)[j] = cell(spec, random, group, j);
    if (!spec.weighted) continue;
    const double weight = std::ldexp(random.fraction(), static_cast<int>(random.bits() % 12));
    weights_.push_back(i % 7 == 3 ? 0 : weight);
  }
  floats_.assign(doubles_.values.begin(), doubles_.values.end());
  while (start_.rows < spec.k) start_.append(doubles_.row(random.bits() % spec.rows));
}

MatrixView Input::rows() const {
  if (spec_.type == ElementType::float64) return doubles_.view();
  return {floats_.data(), spec_.rows, spec_.columns};
}

FitOptions Input::options() const {
  return {.k = static_cast<std::int64_t>(spec_.k),
          .metric = spec_.metric,
          .start = start_.view(),
          .max_iter = spec_.max_iter,
          .tol = spec_.tol,
          .seed = spec_.seed,
          .weights = weights_};
}

std::vector<Case> small_cases(std::size_t count) {
  constexpr std::array<std::size_t, 14> kColumns{1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 31, 33, 70};
  Random random(count);
  std::vector<Case> cases;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t rows = 1 + random.bits() % (i % 5 == 0 ? 20 : 500);
    cases.push_back({.kind = static_cast<Kind>(i % kKinds),
                     .rows = rows,
                     .columns = kColumns.at(random.bits() % kColumns.size()),
                     .k = 1 + random.bits() % std::min<std::size_t>(rows, i % 3 == 0 ? 130 : 12),
                     .type = random.bits() % 2 == 0 ? ElementType::float32 : ElementType::float64,
                     .weighted = random.bits() % 3 == 0,
                     .metric = random.bits() % 4 == 0 ? Metric::cosine : Metric::euclidean,
                     .max_iter = static_cast<std::int64_t>(1 + random.bits() % 30),
                     .tol = random.bits() % 3 == 0 ? 1e-3 : 0,
                     .seed = i});
  }
  return cases;
}

std::vector<Case> large_cases() {
  constexpr auto kDoubles = ElementType::float64;
  return {
      {.kind = Kind::groups,
       .rows = 20000,
       .columns = 2,
       .k = 40,
       .type = kDoubles,
       .max_iter = 25},
      {.kind = Kind::uniform, .rows = 5000, .columns = 3, .k = 400, .weighted = true},
      {.kind = Kind::lattice, .rows = 9000, .columns = 20, .k = 50},
      {.kind = Kind::groups, .rows = 5000, .columns = 33, .k = 130, .max_iter = 20},
      {.kind = Kind::groups, .rows = 3000, .columns = 131, .k = 520, .max_iter = 6},
      {.kind = Kind::outliers, .rows = 2500, .columns = 96, .k = 300, .max_iter = 5},
      {.kind = Kind::groups,
       .rows = 2500,
       .columns = 96,
       .k = 300,
       .type = kDoubles,
       .weighted = true,
       .metric = Metric::cosine,
       .max_iter = 5},
      {.kind = Kind::lattice, .rows = 5000, .columns = 40, .k = 30, .metric = Metric::cosine},
      {.kind = Kind::islands, .rows = 5000, .columns = 24, .k = 60, .type = kDoubles},
      {.kind = Kind::skewed, .rows = 6000, .columns = 12, .k = 150},
      {.kind = Kind::uniform, .rows = 6000, .columns = 200, .k = 100, .max_iter = 15},
      {.kind = Kind::sparse, .rows = 2000, .columns = 150, .k = 60},
      {.kind = Kind::uniform, .rows = 700, .columns = 1030, .k = 9, .max_iter = 5},
  };
}

::testing::AssertionResult same_bits(const Fit& actual, const Fit& expected) {
  const auto differ = [](const char* what) { return ::testing::AssertionFailure() << what; };
  if (actual.iterations != expected.iterations) {
    return differ("iterations: ") << actual.iterations << ", not " << expected.iterations;
  }
  if (actual.labels != expected.labels) return differ("the labels differ");
  if (!reference::same(actual.model.centers.values, expected.model.centers.values))
    return differ("the centers differ");
  if (actual.sizes != expected.sizes) return differ("the sizes differ");
  if (actual.error != expected.error) {
    return differ("error: ") << actual.error << ", not " << expected.error;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace kentron::testing
