#pragma once

// Seeded inputs that lead the engine down each of its paths.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::testing {

enum class Kind {
  groups,    ///< overlapping groups with a decaying spectrum
  uniform,   ///< no structure
  lattice,   ///< small integers: equal rows and exact ties
  outliers,  ///< a few values 20 orders of magnitude out
  islands,   ///< tight groups, far from each other and from the origin
  skewed,    ///< heavy tails, and columns of very different scales
  tiny,      ///< near the bottom of the type's range
  huge,      ///< near its top
  sparse,    ///< a few ones, or nearly nothing: exact ties among long rows
};
constexpr int kKinds = 9;

struct Case {
  Kind kind = Kind::groups;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t k = 0;
  ElementType type = ElementType::float32;
  bool weighted = false;
  Metric metric = Metric::euclidean;
  std::int64_t max_iter = 12;
  double tol = 0;
  std::uint64_t seed = 1;
};

std::ostream& operator<<(std::ostream& out, const Case& spec);

class Input {
 public:
  explicit Input(const Case& spec);

  [[nodiscard]] MatrixView rows() const;
  /// They start from random rows, which may repeat.
  [[nodiscard]] FitOptions options() const;

 private:
  Case spec_;
  Matrix doubles_;
  std::vector<float> floats_;
  std::vector<double> weights_;
  Matrix start_;
};

/// Small cases of every kind, with random shapes and options.
std::vector<Case> small_cases(std::size_t count);

/// Cases large enough for threads, tiers, sketches, shared tallies and the change to float rows.
std::vector<Case> large_cases();

::testing::AssertionResult same_bits(const Fit& actual, const Fit& expected);

}  // namespace kentron::testing
