#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kentron/options.hpp"

// What the values of one column of mixed rows mean.

namespace kentron {

/// A number as distances see it.
inline double scaled(const Feature& feature, double value) {
  return feature.scale > 0 ? (value - feature.offset) / feature.scale : value - value;
}

inline bool is_category(const Feature& feature, double value) {
  return value >= 0 && value < static_cast<double>(feature.categories) &&
         value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// The first category of the greatest `weight_of(category)`, or NaN if the gaps outweigh it.
template <class WeightOf>
double mode_or_gap(std::size_t categories, const WeightOf& weight_of, double weight_of_gaps) {
  std::size_t mode = 0;
  for (std::size_t category = 1; category < categories; ++category) {
    if (weight_of(category) > weight_of(mode)) mode = category;
  }
  return weight_of_gaps > weight_of(mode) ? std::numeric_limits<double>::quiet_NaN()
                                          : static_cast<double>(mode);
}

}  // namespace kentron
