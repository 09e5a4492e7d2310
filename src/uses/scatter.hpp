#pragma once

#include "data/encoding.hpp"
#include "kentron/explanation.hpp"

namespace kentron::uses {

/// `groups` has one for each row of the sample.
Scatter scatter_of(Context& context, const TableModel& model, const data::Conformed& sample,
                   const Labels& groups);

}  // namespace kentron::uses
