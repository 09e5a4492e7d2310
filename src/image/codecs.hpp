#pragma once

// What the readers and the writer share.

#include <string>
#include <string_view>

#include "image/image.hpp"

namespace kentron::image {

/// An image as it is stored, which its Exif data may say to turn.
struct Decoded {
  Image image;
  /// From the TIFF header on, or empty.
  std::string exif;
};

/// What precedes Exif data in a JPEG.
inline constexpr std::string_view kExifMark{"Exif\0\0", 6};

inline constexpr const char* kProfileLeftOut =
    "the color profile is left out, because a palette PNG takes only RGB profiles; tones may shift";

Decoded read_png(std::string_view file);
Decoded read_jpeg(std::string_view file);

/// Refuses an outsize image, before any memory is spent on it.
void check_size(std::size_t width, std::size_t height);

/// An image whose samples are yet to be written.
Image blank_image(std::size_t width, std::size_t height, std::size_t channels);

/// The bytes in zlib's format, at a level from 1 to 12.
std::string deflated(std::string_view bytes, int level);

}  // namespace kentron::image
