#include "io/foreign.hpp"

#include <fmt/format.h>

namespace kentron::io {

static const ForeignFormats* lent_formats = nullptr;

void use_foreign_formats(const ForeignFormats* formats) { lent_formats = formats; }

const ForeignFormats& formats_for(std::string_view what) {
  if (lent_formats != nullptr) return *lent_formats;
  throw DataError(fmt::format(
      "this build cannot read {}; save the data as CSV, or use the kentron command that "
      "pip install 'kentron[files]' gives",
      what));
}

}  // namespace kentron::io
