#pragma once

#include "fit/solution.hpp"

namespace kentron {

/// Two solutions differ in regions that have little to do with each other. This takes from `base`
/// the centers of some regions and from `other` those of the rest, as many as before, so that the
/// error promises to be least. It returns no centers unless that promise beats both by
/// `least_gain`.
Matrix cross_regions(const Solution& base, const Solution& other, double least_gain);

}  // namespace kentron
