#include <algorithm>
#include <array>
#include <cstdio>  // jpeglib.h needs it first
#include <cstdlib>
#include <string>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "image/codecs.hpp"
#include "image/trap.hpp"

namespace kentron::image {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;
/// Real files have a dozen. Each costs a pass over the image, however short it is.
constexpr int kMostScans = 500;
/// Fewer equal bytes than this, other than zeros, may be chance.
constexpr std::size_t kLeastPadding = 4;

/// libjpeg's state for reading one file.
struct JpegHandle {
  explicit JpegHandle(std::string_view bytes) : file(bytes) {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = this;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
    progress.progress_monitor = on_progress;
  }
  JpegHandle(const JpegHandle&) = delete;
  JpegHandle& operator=(const JpegHandle&) = delete;
  ~JpegHandle() {
    std::free(profile);
    jpeg_destroy_decompress(&jpeg);
  }

  static JpegHandle& of(j_common_ptr common) {
    return *static_cast<JpegHandle*>(common->client_data);
  }

  static void on_error(j_common_ptr common) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    common->err->format_message(common, message.data());
    of(common).trap.spring(message.data());
  }

  /// libjpeg only warns of damage, and makes up the pixels. A few warnings leave them whole.
  static void on_message(j_common_ptr common, int level) {
    JpegHandle& handle = of(common);
    const int code = common->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL) return;
    if (code == JWRN_EXTRANEOUS_DATA && handle.skipped_no_pixels()) return;
    if (code == JWRN_JPEG_EOF) handle.trap.spring("the file is truncated");
    if (code != JWRN_BOGUS_ICC) on_error(common);
    handle.profile_damaged = true;
  }

  static void on_progress(j_common_ptr common) {
    JpegHandle& handle = of(common);
    if (handle.jpeg.input_scan_number > kMostScans) handle.trap.spring("it has too many scans");
  }

  /// Whether the bytes that libjpeg has just passed over, up to a marker, precede the picture or
  /// are padding. Any others were meant to be pixels, and are left over because of damage.
  [[nodiscard]] bool skipped_no_pixels() const {
    if (jpeg.input_scan_number == 0) return true;
    const char* const marker = reinterpret_cast<const char*>(jpeg.src->next_input_byte);
    const std::string_view before(file.data(), marker);
    const std::size_t count = std::min<std::size_t>(errors.msg_parm.i[0], before.size());
    const std::size_t run = before.size() - 1 - before.find_last_not_of(before.back());
    return run >= count && (before.back() == '\0' || run >= kLeastPadding);
  }

  std::string_view file;
  Trap trap{"the JPEG is damaged or of a rare kind"};
  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
  JOCTET* profile = nullptr;
  unsigned int profile_size = 0;
  bool profile_damaged = false;
};

std::string exif_of(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view content(reinterpret_cast<char*>(marker->data), marker->data_length);
    if (marker->marker == kExifMarker && content.starts_with(kExifMark)) {
      return std::string(content.substr(kExifMark.size()));
    }
  }
  return {};
}

void take_profile(const JpegHandle& handle, Image& image) {
  if (handle.profile_damaged) image.notes.emplace_back("the color profile is damaged and left out");
  if (handle.profile == nullptr) return;
  const std::string_view profile(reinterpret_cast<char*>(handle.profile), handle.profile_size);
  constexpr std::size_t kSpaceAt = 16;
  if (profile.size() > kSpaceAt && profile.substr(kSpaceAt).starts_with("RGB ")) {
    const std::string name_and_method("ICC\0\0", 5);
    image.color_space.push_back({"iCCP", name_and_method + deflated(profile, 9)});
  } else {
    image.notes.emplace_back(kProfileLeftOut);
  }
}

/// Files with Adobe's marker store the light that an ink leaves, and others the ink.
void convert_cmyk(Image& image, bool stores_light) {
  std::uint8_t* samples = image.samples.data();
  const auto light = [&](std::size_t at) { return stores_light ? samples[at] : 255 - samples[at]; };
  for (std::size_t i = 0; i < image.view().pixels(); ++i) {
    const int shade = light(4 * i + 3);
    for (std::size_t j = 0; j < 3; ++j) samples[3 * i + j] = (light(4 * i + j) * shade + 127) / 255;
  }
  image.channels = 3;
  image.notes.emplace_back("CMYK is converted to RGB by formula, so colors may differ from print");
}

}  // namespace

Decoded read_jpeg(std::string_view file) {
  JpegHandle handle(file);
  jpeg_decompress_struct& jpeg = handle.jpeg;
  Decoded decoded;
  Image& image = decoded.image;
  handle.trap.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg.progress = &handle.progress;
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    for (const int marker : {kExifMarker, kProfileMarker}) jpeg_save_markers(&jpeg, marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
    check_size(jpeg.image_width, jpeg.image_height);
    if (jpeg.out_color_space == JCS_UNKNOWN) handle.trap.spring("its color space is unknown");
    decoded.exif = exif_of(jpeg);
    jpeg_read_icc_profile(&jpeg, &handle.profile, &handle.profile_size);

    jpeg_start_decompress(&jpeg);
    image = blank_image(jpeg.output_width, jpeg.output_height, jpeg.output_components);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = image.row(jpeg.output_scanline);
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
  });
  if (jpeg.out_color_space == JCS_CMYK) convert_cmyk(image, jpeg.saw_Adobe_marker != 0);
  take_profile(handle, image);
  return decoded;
}

}  // namespace kentron::image
