#pragma once

#include <cstddef>
#include <numeric>

#include "kentron/table_model.hpp"

// A model is explained by groups: its clusters, or the classes of a classifier.

namespace kentron::uses {

inline std::size_t count_groups(const TableModel& model) {
  return model.target ? model.target->classes.size() : model.centers.rows;
}

inline Labels groups_of_centers(const TableModel& model) {
  if (model.target) return model.target->of_centers;
  Labels groups(model.centers.rows);
  std::iota(groups.begin(), groups.end(), 0);
  return groups;
}

}  // namespace kentron::uses
