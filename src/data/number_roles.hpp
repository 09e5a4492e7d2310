#pragma once

#include <cstddef>
#include <string_view>

#include "kentron/matrix.hpp"

namespace kentron::data {

/// Why a column of several different numbers is no measurement; empty if it may be one.
std::string_view reason_against_numbers(const MatrixView& cells, std::size_t column,
                                        std::string_view name);

}  // namespace kentron::data
