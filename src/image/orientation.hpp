#pragma once

#include <string>

#include "image/image.hpp"

namespace kentron::image {

/// Turns and mirrors the image as its Exif data says, if it does.
void turn_upright(Image& image, const std::string& exif);

}  // namespace kentron::image
