#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "weka/engine.hpp"
#include "weka/java_random.hpp"

namespace kentron::weka {

/// The first centers, with all of the table's columns. There may be fewer than were asked for.
class Starts {
 public:
  explicit Starts(std::size_t columns) : centers_(0, columns) {}

  [[nodiscard]] std::size_t size() const { return centers_.rows; }
  [[nodiscard]] const Matrix& centers() const { return centers_; }
  /// The row that a center is, if it is one.
  [[nodiscard]] std::optional<std::size_t> row_behind(std::size_t j) const { return rows_[j]; }
  /// Whether a center has these values and these gaps.
  [[nodiscard]] bool has(std::span<const double> cells) const;

  void add(std::span<const double> cells, std::optional<std::size_t> row);

 private:
  Matrix centers_;
  std::vector<std::optional<std::size_t>> rows_;
  std::set<std::vector<double>> keys_;
};

/// Draws from the rows in `order`, passing over duplicates, until there are k starts.
void add_random_rows(Starts& starts, const MatrixView& cells, std::vector<std::size_t> order,
                     std::size_t k, JavaRandom random);

/// Weka's k-means++, which draws in proportion to the distance and not its square.
Starts plus_plus_starts(const MatrixView& cells, Engine& engine, std::size_t k, JavaRandom random);

/// `table` has its gaps filled.
Starts farthest_starts(Context& context, const Table& table, std::size_t k);

}  // namespace kentron::weka
