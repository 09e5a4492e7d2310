#pragma once

#include <png.h>

#include <new>

#include "image/trap.hpp"

namespace kentron::image {

/// libpng's state for reading or writing one file.
struct PngHandle {
  enum class Use { read, write };

  explicit PngHandle(Use purpose)
      : use(purpose),
        trap(use == Use::read ? "the PNG is damaged" : "the PNG cannot be made"),
        png((use == Use::read ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, &trap, on_error, on_warning)),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
    // The limit on pixels is ours, and has a better message.
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngHandle(const PngHandle&) = delete;
  PngHandle& operator=(const PngHandle&) = delete;
  ~PngHandle() {
    use == Use::read ? png_destroy_read_struct(&png, &info, nullptr)
                     : png_destroy_write_struct(&png, &info);
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<Trap*>(png_get_error_ptr(png))->spring(message);
  }
  /// Warnings are about chunks that do not change the pixels.
  static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

  Use use;
  Trap trap;
  png_structp png;
  png_infop info;
};

}  // namespace kentron::image
