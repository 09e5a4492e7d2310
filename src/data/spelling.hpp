#pragma once

#include <string>
#include <string_view>

// Which texts people mean as the same, though they are typed differently.

namespace kentron::data {

/// The same for spellings that differ only in capitals, or in a final period.
std::string category_key(std::string_view text);

/// The same for names that differ only in capitals, or as "a b", "a_b", "a-b" and "a.b" do.
std::string name_key(std::string_view name);

}  // namespace kentron::data
