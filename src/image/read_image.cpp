#include <utility>

#include "image/codecs.hpp"
#include "image/image.hpp"
#include "image/orientation.hpp"

namespace kentron::image {

Image read_image(std::string_view file) {
  if (file.empty()) throw DataError("the file is empty");
  const bool png = file.starts_with("\x89PNG");
  if (!png && !file.starts_with("\xFF\xD8\xFF")) {
    throw DataError("this is not a PNG or JPEG image; convert it to one of those");
  }
  Decoded decoded = png ? read_png(file) : read_jpeg(file);
  turn_upright(decoded.image, decoded.exif);
  return std::move(decoded.image);
}

}  // namespace kentron::image
