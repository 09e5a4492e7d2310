#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "image/codecs.hpp"
#include "image/png_handle.hpp"

namespace kentron::image {
namespace {

/// The chunks that libpng is to hand over as they are. Each name ends in a zero.
constexpr std::string_view kWanted{"acTL\0eXIf\0cHRM\0cICP\0gAMA\0iCCP\0sRGB\0", 35};
constexpr int kNameSize = 5;

void take_bytes(png_structp png, png_bytep to, std::size_t count) {
  std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (rest.size() < count) png_error(png, "the file is truncated");
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(to), count));
}

void take_chunks(const PngHandle& handle, Decoded& decoded) {
  Image& image = decoded.image;
  png_unknown_chunkp chunks = nullptr;
  const int count = png_get_unknown_chunks(handle.png, handle.info, &chunks);
  for (const png_unknown_chunk& found : std::span(chunks, count)) {
    Chunk chunk{{found.name, found.name + kNameSize - 1}, {found.data, found.data + found.size}};
    if (chunk.name == "eXIf") {
      decoded.exif = chunk.content;
    } else if (chunk.name == "acTL") {
      image.notes.emplace_back("the image is animated; only its still picture is kept");
    } else if (chunk.name == "iCCP" && image.channels < 3) {
      image.notes.emplace_back(kProfileLeftOut);
    } else if (found.location != PNG_AFTER_IDAT) {
      image.color_space.push_back(std::move(chunk));
    }
  }
}

}  // namespace

Decoded read_png(std::string_view file) {
  PngHandle handle(PngHandle::Use::read);
  png_structp png = handle.png;
  png_infop info = handle.info;
  Decoded decoded;
  Image& image = decoded.image;
  handle.trap.run([&] {
    png_set_read_fn(png, &file, take_bytes);
    // By default a damaged chunk that is optional, as transparency is, would just be skipped.
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // No chunk is unpacked, so any that fits in the file is harmless.
    png_set_chunk_malloc_max(png, std::max(png_get_chunk_malloc_max(png), file.size()));
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                                reinterpret_cast<png_const_bytep>(kWanted.data()),
                                kWanted.size() / kNameSize);
    png_read_info(png, info);
    const std::size_t width = png_get_image_width(png, info);
    const std::size_t height = png_get_image_height(png, info);
    check_size(width, height);
    const bool deep = png_get_bit_depth(png, info) == 16;

    png_set_expand(png);
    png_set_scale_16(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image = blank_image(width, height, png_get_channels(png, info));
    if (deep) image.notes.emplace_back("16-bit samples are rounded to 8 bits, and compared so");
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t y = 0; y < height; ++y) png_read_row(png, image.row(y), nullptr);
    }
    png_read_end(png, info);
  });
  take_chunks(handle, decoded);
  return decoded;
}

}  // namespace kentron::image
