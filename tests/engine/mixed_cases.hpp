#pragma once

#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::testing {

/// A seeded table of numbers, categories and gaps, with a start and options of every kind.
class MixedInput {
 public:
  MixedInput(std::uint64_t seed, std::size_t rows, std::size_t most_columns, std::size_t k);

  [[nodiscard]] MatrixView rows() const;
  [[nodiscard]] FitOptions options() const;

 private:
  Matrix doubles_;
  std::vector<float> floats_;
  std::vector<double> weights_;
  Matrix start_;
  FitOptions options_;
};

}  // namespace kentron::testing
