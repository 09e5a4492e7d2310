#pragma once

// The limits within which squares and exact sums stay inside float64. Each throws a DataError.

#include <cstddef>

#include "kentron/matrix.hpp"
#include "space/survey.hpp"

namespace kentron {

void check_large(double largest);
void check_small(double largest);
void check_weights(const Survey& survey);

/// Refuses a row that is not finite or, failing that, has no direction.
[[noreturn]] void refuse_row(const MatrixView& view, std::size_t index);

}  // namespace kentron
