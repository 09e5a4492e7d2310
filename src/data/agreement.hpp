#pragma once

#include <cstddef>

#include "data/row_questions.hpp"
#include "kentron/table_model.hpp"

namespace kentron::data {

/// `classes` is the column whose categories `cells` counts.
Agreement measure_agreement(const ModelColumn& classes, const CountClasses::Answer& cells,
                            std::size_t clusters);

}  // namespace kentron::data
