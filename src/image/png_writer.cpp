#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "base/integers.hpp"
#include "image/codecs.hpp"
#include "image/png_handle.hpp"

namespace kentron::image {
namespace {

/// 1, 2, 4 or 8.
unsigned bit_depth(std::size_t colors) {
  return std::bit_ceil(static_cast<unsigned>(std::bit_width(colors - 1)));
}

/// The rows of packed indices. Each begins with a zero, for no filter: indices are not amounts.
std::string scanlines(const PaletteImage& image, unsigned depth) {
  const std::size_t per_byte = 8 / depth;
  const std::size_t line_size = 1 + divide_up(image.width, per_byte);
  std::string lines(line_size * image.height, '\0');
  for (std::size_t y = 0; y < image.height; ++y) {
    const std::uint8_t* indices = &image.indices[y * image.width];
    auto* line = reinterpret_cast<std::uint8_t*>(&lines[y * line_size + 1]);
    for (std::size_t place = 0; place < per_byte; ++place) {
      const std::size_t shift = 8 - depth * (place + 1);
      const std::size_t count = (image.width + per_byte - 1 - place) / per_byte;
      for (std::size_t i = 0; i < count; ++i) line[i] |= indices[i * per_byte + place] << shift;
    }
  }
  return lines;
}

void append_bytes(png_structp png, png_bytep bytes, std::size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
}

void write_chunk(png_structp png, const char* name, std::string_view content) {
  png_write_chunk(png, reinterpret_cast<png_const_bytep>(name),
                  reinterpret_cast<png_const_bytep>(content.data()), content.size());
}

}  // namespace

std::string write_png(const PaletteImage& image, const std::vector<Chunk>& color_space,
                      Effort effort) {
  std::vector<png_color> colors;
  std::vector<png_byte> alphas;
  for (const Color color : image.palette) {
    colors.push_back({color.red, color.green, color.blue});
    if (!color.opaque()) alphas.push_back(color.alpha);
  }
  const unsigned depth = bit_depth(colors.size());
  // libdeflate packs tighter than the zlib in libpng, and several times as fast.
  const std::string pixels = deflated(scanlines(image, depth), effort == Effort::best ? 12 : 9);

  std::string file;
  PngHandle handle(PngHandle::Use::write);
  png_structp png = handle.png;
  png_infop info = handle.info;
  handle.trap.run([&] {
    png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
    png_set_IHDR(png, info, image.width, image.height, static_cast<int>(depth),
                 PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colors.data(), static_cast<int>(colors.size()));
    if (!alphas.empty()) {
      png_set_tRNS(png, info, alphas.data(), static_cast<int>(alphas.size()), nullptr);
    }
    png_write_info_before_PLTE(png, info);
    for (const Chunk& chunk : color_space) write_chunk(png, chunk.name.c_str(), chunk.content);
    png_write_info(png, info);
    write_chunk(png, "IDAT", pixels);
    write_chunk(png, "IEND", {});
  });
  return file;
}

}  // namespace kentron::image
