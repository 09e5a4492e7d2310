#include "image/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "image/codecs.hpp"

namespace kentron::image {
namespace {

/// How to walk the stored image so as to read it upright.
struct Turn {
  bool along_columns;
  bool from_right;
  bool from_bottom;
};

/// For the orientations from 2 on; 1 is upright.
constexpr std::array<Turn, 7> kTurns{{{false, true, false},
                                      {false, true, true},
                                      {false, false, true},
                                      {true, false, false},
                                      {true, false, true},
                                      {true, true, true},
                                      {true, true, false}}};

std::size_t orientation_in(const std::string& exif) {
  if (exif.empty()) return 1;
  const std::string marked = std::string(kExifMark) + exif;
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(marked.data()), marked.size()),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

void turn_upright(Image& image, const std::string& exif) {
  const std::size_t orientation = orientation_in(exif);
  if (orientation < 2 || orientation >= 2 + kTurns.size()) return;
  const Turn turn = kTurns[orientation - 2];
  const auto pixel = static_cast<std::ptrdiff_t>(image.channels);
  const auto line = static_cast<std::ptrdiff_t>(image.width) * pixel;
  const std::uint8_t* corner =
      image.row(turn.from_bottom ? image.height - 1 : 0) + (turn.from_right ? line - pixel : 0);
  std::ptrdiff_t rightward = turn.from_right ? -pixel : pixel;
  std::ptrdiff_t downward = turn.from_bottom ? -line : line;
  if (turn.along_columns) {
    std::swap(rightward, downward);
    std::swap(image.width, image.height);
  }

  const Buffer<std::uint8_t> stored =
      std::exchange(image.samples, Buffer<std::uint8_t>(image.view().pixels() * image.channels));
  const auto width = static_cast<std::ptrdiff_t>(image.width);
  const auto height = static_cast<std::ptrdiff_t>(image.height);
  // In narrow bands, the stored rows that are crossed stay in the cache.
  constexpr std::ptrdiff_t kBand = 128;
  for (std::ptrdiff_t first = 0; first < width; first += kBand) {
    for (std::ptrdiff_t y = 0; y < height; ++y) {
      std::uint8_t* to = image.row(y) + first * pixel;
      for (std::ptrdiff_t x = first; x < std::min(first + kBand, width); ++x) {
        to = std::copy_n(corner + y * downward + x * rightward, pixel, to);
      }
    }
  }
}

}  // namespace kentron::image
