#include "weka/filling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/rows.hpp"
#include "weka/cells.hpp"

namespace kentron::weka {
namespace {

/// A filled mean becomes data, so its last bit counts, and with it the order of these sums.
class Totals {
 public:
  Totals(const Column& column, double total_weight)
      : present_(total_weight), labels_(column.values.size()) {
    if (is_nominal()) labels_[0] = total_weight;
  }

  void add(double cell, double weight) {
    if (is_nominal()) {
      // The first label gets what the others and the gaps leave of the total.
      if (!std::isnan(cell)) labels_[static_cast<std::size_t>(cell)] += weight;
      labels_[0] -= weight;
    } else if (std::isnan(cell)) {
      present_ -= weight;
    } else {
      sum_ += weight * cell;
      low_ = std::min(low_, cell);
      high_ = std::max(high_, cell);
    }
  }

  [[nodiscard]] double fill() const {
    if (is_nominal()) return std::ranges::max_element(labels_) - labels_.begin();
    if (present_ <= 1e-6) return 0;
    // A rounded mean would give a constant column a range, which scaling would then stretch.
    return low_ == high_ ? low_ : sum_ / present_;
  }

 private:
  [[nodiscard]] bool is_nominal() const { return !labels_.empty(); }

  double present_;
  double sum_ = 0;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
  std::vector<double> labels_;
};

}  // namespace

std::vector<double> fill_values(const Table& table) {
  const std::vector<double>& weights = table.weights;
  const double total = weights.empty() ? static_cast<double>(table.cells.rows)
                                       : std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<Totals> totals;
  for (const Column& column : table.columns) totals.emplace_back(column, total);
  for (std::size_t i = 0; i < table.cells.rows; ++i) {
    const auto row = row_of(table.cells, i);
    const double weight = weights.empty() ? 1 : weights[i];
    for (std::size_t j = 0; j < row.size(); ++j) totals[j].add(row[j], weight);
  }
  std::vector<double> fills(totals.size());
  std::ranges::transform(totals, fills.begin(), &Totals::fill);
  return fills;
}

Table filled(const Table& table, const std::vector<double>& fills) {
  const data::Rows rows = data::Rows::allocate(table.cells.rows, fills.size());
  double* out = rows.writable;
  for (std::size_t i = 0; i < table.cells.rows; ++i) {
    out = std::transform(fills.begin(), fills.end(), row_of(table.cells, i).begin(), out,
                         [](double fill, double cell) { return std::isnan(cell) ? fill : cell; });
  }
  Table copy = table;
  copy.cells = rows.view;
  copy.owner = rows.owner;
  return copy;
}

}  // namespace kentron::weka
