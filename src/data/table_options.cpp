#include <array>

#include "base/choices.hpp"
#include "data/asides.hpp"
#include "kentron/table_model.hpp"

namespace kentron {
namespace {

// In the order of each enumeration.
constexpr std::array<std::string_view, 3> kRoles{"numeric", "categorical", "left_out"};
constexpr std::array<std::string_view, 3> kScalings{"standard", "range", "none"};
constexpr std::array<std::string_view, 2> kCategories{"shares", "mode"};
constexpr std::array<std::string_view, 2> kMissing{"fill", "keep"};

}  // namespace

Scaling parse_scaling(std::string_view name) {
  return parse_choice<Scaling>("scale", kScalings, name);
}
Categories parse_categories(std::string_view name) {
  return parse_choice<Categories>("categories", kCategories, name);
}
Missing parse_missing(std::string_view name) {
  return parse_choice<Missing>("missing", kMissing, name);
}
std::string_view name_of(Role role) { return kRoles.at(static_cast<std::size_t>(role)); }
std::string_view name_of(Scaling scaling) {
  return kScalings.at(static_cast<std::size_t>(scaling));
}

void validate(const TableOptions& options) {
  validate(options.fit);
  if (options.start != nullptr && options.fit.k_range) {
    throw OptionError("starting centers fix k, so they do not go with a range");
  }
  if (options.start != nullptr && options.fit.start) {
    throw OptionError("the starting centers were given twice");
  }
  for (const std::string& name : data::aside_names(options)) {
    if (name != options.weights) continue;
    throw OptionError("the column of weights cannot also be described or hold classes");
  }
  if (options.fit.metric == Metric::cosine && options.missing == Missing::keep) {
    throw OptionError("the cosine cannot keep missing values; fill them, or use another metric");
  }
}

}  // namespace kentron
