#pragma once

#include <cstddef>
#include <cstdint>

#include "base/paged_rows.hpp"

namespace kentron {

/// Consecutive rows in memory, with their weights and labels. Either of those may be null.
struct RowRun {
  [[nodiscard]] std::size_t size() const { return rows.rows; }
  [[nodiscard]] double weight(std::size_t i) const { return weights == nullptr ? 1 : weights[i]; }

  [[nodiscard]] RowRun slice(std::size_t from, std::size_t count) const {
    return {rows.slice(from, count), first + from, index + from,
            weights == nullptr ? nullptr : weights + from,
            labels == nullptr ? nullptr : labels + from};
  }

  MatrixView rows;
  /// As in `Window`.
  std::size_t first = 0;
  std::size_t index = 0;
  const double* weights = nullptr;
  std::int32_t* labels = nullptr;
};

/// Rows, each with a weight and a label unless those are empty.
struct LabelledRows {
  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] bool in_one_window() const {
    return rows.in_one_window() && weights.paged_bytes() + labels.paged_bytes() == 0;
  }

  /// As `PagedRows::for_each_window`, with a `RowRun`.
  template <class Work>
  void for_each_window(const Memory& memory, std::size_t further, const Work& work) const {
    further += weights.paged_bytes() + labels.paged_bytes();
    rows.for_each_window(memory, further, [&](const Window& window) {
      const auto own_weights = weights.pin(window.first, window.rows.rows);
      const auto own_labels = labels.pin(window.first, window.rows.rows);
      work(RowRun{window.rows, window.first, window.index, own_weights.data(), own_labels.data()});
    });
  }

  PagedRows rows;
  Paged<double> weights{};
  Paged<std::int32_t> labels{};
};

}  // namespace kentron
