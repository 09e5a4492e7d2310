#include "image/codecs.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <new>

namespace kentron::image {

void check_size(std::size_t width, std::size_t height) {
  constexpr std::size_t kMostMegapixels = 250;
  constexpr std::size_t kMillion = 1'000'000;
  if (width * height > kMostMegapixels * kMillion || std::max(width, height) > kMillion) {
    throw DataError(fmt::format(
        "the image has {} x {} pixels; the limit is {} million in all, and a million a side", width,
        height, kMostMegapixels));
  }
}

Image blank_image(std::size_t width, std::size_t height, std::size_t channels) {
  return {width, height, channels, Buffer<std::uint8_t>(width * height * channels), {}, {}};
}

std::string deflated(std::string_view bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes.size());
  const Buffer<char> packed(room);
  return {packed.data(), libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                                  packed.data(), room)};
}

}  // namespace kentron::image
