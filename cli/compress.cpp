#include "compress.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "console.hpp"
#include "data/texts.hpp"
#include "image/image.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "kentron/palette.hpp"

namespace kentron::cli {
namespace {

struct Outcome {
  const PaletteImage& image;
  std::size_t bytes_in;
  std::size_t bytes_out;
};

std::string as_json(const Outcome& outcome) {
  const PaletteImage& image = outcome.image;
  return fmt::format(
      R"({{"width": {}, "height": {}, "input_colors": {}, "colors": {}, "input_bytes": {}, )"
      R"("bytes": {}, "error": {}, "psnr": {}}})"
      "\n",
      image.width, image.height, image.original_colors, image.palette.size(), outcome.bytes_in,
      outcome.bytes_out, image.error, image.error > 0 ? fmt::to_string(image.psnr()) : "null");
}

std::string as_text(const Outcome& outcome) {
  const PaletteImage& image = outcome.image;
  return fmt::format(
      "Image   {} x {}\nBefore  {}, {}\nAfter   {}, {} ({:.1f}%)\nPSNR    {}\n", image.width,
      image.height, data::counted(image.original_colors, "color"),
      data::counted(outcome.bytes_in, "byte"), data::counted(image.palette.size(), "color"),
      data::counted(outcome.bytes_out, "byte"), 100.0 * outcome.bytes_out / outcome.bytes_in,
      image.error > 0 ? fmt::format("{:.2f} dB", image.psnr()) : "infinite: no color changed");
}

void require_png_name(const std::string& out) {
  if (out.empty()) throw OptionError("--out needs the name of the PNG to write");
  for (const char* other : {".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif"}) {
    if (io::has_extension(out, other)) {
      throw OptionError(fmt::format("the output is a PNG; name it .png, not {}", other));
    }
  }
}

}  // namespace

void execute(const CompressRequest& request) {
  const PaletteOptions options{request.colors, request.dither, request.effort, request.seed};
  validate(options);
  validate(request.run);
  require_png_name(request.out);
  io::Outputs outputs({request.image});
  io::Output* const out = outputs.open(request.out);
  io::Output* const summary = request.out == "-" && !request.json ? nullptr : outputs.open("-");

  const auto on_input = [&](auto work) { return io::about_file(request.image, work); };
  const io::Bytes file = on_input([&] { return io::read_file(request.image); });
  const image::Image original = on_input([&] { return image::read_image(file.view); });
  const PaletteImage reduced =
      on_input([&] { return reduce_colors(original.view(), options, request.run); });
  const std::string png = image::write_png(reduced, original.color_space, request.effort);
  out->write(png);
  out->close();

  for (const std::string& note : original.notes) tell("note", note);
  if (png.size() > file.view.size()) {
    tell("warning", "the PNG is larger than the input; fewer colors make it smaller");
  }
  const Outcome outcome{reduced, file.view.size(), png.size()};
  const std::string text = request.json ? as_json(outcome) : as_text(outcome);
  if (summary != nullptr) summary->write(text);
  outputs.commit();
  if (summary == nullptr) std::fputs(text.c_str(), stderr);
}

}  // namespace kentron::cli
