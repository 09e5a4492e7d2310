#pragma once

#include "base/context.hpp"
#include "kentron/palette.hpp"

namespace kentron::uses {

/// Chooses the pixels' indices anew by error diffusion, given the nearest ones. Returns the sum of
/// the pixels' squared distances.
double dither(Context& context, const ImageView& original, PaletteImage& reduced);

}  // namespace kentron::uses
