#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/paged.hpp"
#include "data/header.hpp"

namespace kentron::io {

/// The results of consecutive rows, in memory.
struct ResultWindow {
  std::size_t first = 0;
  Pinned<std::int32_t> labels;
  Pinned<double> distances;
  std::span<const std::string> classes;
};

/// What is added to each row on the way out.
struct RowResults {
  /// Of the new columns, which follow these.
  [[nodiscard]] std::vector<std::string> names(const data::Header& header) const {
    std::vector<std::string> added;
    if (!labels.empty()) added.push_back(header.new_name(classes.empty() ? "cluster" : "class"));
    if (!distances.empty()) added.push_back(header.new_name("distance"));
    return added;
  }

  [[nodiscard]] std::size_t paged_bytes() const {
    return labels.paged_bytes() + distances.paged_bytes();
  }

  [[nodiscard]] ResultWindow window(std::size_t first, std::size_t count) const {
    return {first, labels.pin(first, count), distances.pin(first, count), classes};
  }

  Paged<std::int32_t> labels;
  std::size_t clusters = 0;
  /// One for each row, or none.
  Paged<double> distances{};
  /// If not empty, the labels are indices of these, and their column is "class".
  std::span<const std::string> classes{};
};

}  // namespace kentron::io
