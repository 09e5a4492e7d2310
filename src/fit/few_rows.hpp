#pragma once

#include <optional>

#include "base/context.hpp"
#include "kentron/kentron.hpp"

namespace kentron {

/// Labels rows so few that a shard would spend more time on taking in the centers than on them. The
/// error is the sum of the costs. There is no answer if the rows are more, or a label is in doubt.
std::optional<Labelling> label_few_rows(Context& context, const ModelView& model,
                                        const MatrixView& given, std::span<const double> weights,
                                        bool with_error);

}  // namespace kentron
