#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "kentron/palette.hpp"

namespace kentron::image {

/// A part of a PNG file.
struct Chunk {
  std::string name;
  std::string content;
};

struct Image {
  [[nodiscard]] ImageView view() const { return {samples.data(), width, height, channels}; }
  [[nodiscard]] std::uint8_t* row(std::size_t y) const { return &samples[y * width * channels]; }

  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t channels = 0;
  Buffer<std::uint8_t> samples;
  /// What says which colors the samples mean: a profile, gamma and the like.
  std::vector<Chunk> color_space;
  /// What the file has that a palette PNG will lack.
  std::vector<std::string> notes;
};

/// The upright image in a PNG or JPEG file. A damaged or outsize one is a DataError.
Image read_image(std::string_view file);

/// A palette PNG of the least bit depth.
std::string write_png(const PaletteImage& image, const std::vector<Chunk>& color_space,
                      Effort effort);

}  // namespace kentron::image
