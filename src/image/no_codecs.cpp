// Takes the place of this folder's other sources in a build that lacks their libraries.

#include "image/image.hpp"

namespace kentron::image {

constexpr const char* kMissing =
    "this kentron was built without image formats; install pkg-config, libdeflate, libexif, "
    "libjpeg-turbo and libpng with their headers, and build it again";

Image read_image(std::string_view /*file*/) { throw Error(kMissing); }

std::string write_png(const PaletteImage& /*image*/, const std::vector<Chunk>& /*color_space*/,
                      Effort /*effort*/) {
  throw Error(kMissing);
}

}  // namespace kentron::image
