#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kentron::weka {

/// As Java prints a double: 3.0, 0.25, 1.5E7.
std::string java_text(double value);

/// With at most `places` decimals. Halves go away from zero.
std::string rounded(double value, int places);

/// The width that Weka allows for a count. It goes by logarithms, which give 1000 three digits.
std::size_t width_for(std::size_t count);

/// The length as Java counts it, in UTF-16 units.
std::size_t length_of(std::string_view text);

/// Text that is too long is kept whole.
std::string align_left(std::string_view text, std::size_t width);
std::string align_right(std::string_view text, std::size_t width);

}  // namespace kentron::weka
