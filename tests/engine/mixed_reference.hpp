#pragma once

// Mixed rows and medians as docs/tables.md defines them, sharing no code with the engine.

#include <span>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::reference {

/// By sorting. Cells that are NaN or have no weight do not count.
double median(std::vector<std::pair<double, double>> values_and_weights);

struct Mixed {
  [[nodiscard]] double cost(std::span<const double> row, std::span<const double> center) const;
  [[nodiscard]] std::vector<double> center(const Matrix& rows, std::span<const std::size_t> members,
                                           std::span<const double> weights) const;
  /// The center that an empty cluster gets from a row.
  [[nodiscard]] std::vector<double> standing_on(std::span<const double> row) const;

  std::vector<Feature> features;
  bool manhattan = false;
};

}  // namespace kentron::reference
