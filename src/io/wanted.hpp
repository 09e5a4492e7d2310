#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/header.hpp"

namespace kentron::io {

/// How a column is to be read, where the file does not declare its type.
struct Wanted {
  enum class As {
    guess,   ///< by its cells; it may turn out `many`
    listed,  ///< by its cells, and text is listed however many values it has
    number,
    text,
    unused,  ///< `many`: only its gaps are found
  };

  As as = As::guess;
  /// Texts that are categories even if they are spelled like a gap.
  std::span<const std::string> categories{};
};

std::vector<Wanted> wanted_to_fit(const data::Header& header, const TableOptions& options);

/// The result points into the model.
std::vector<Wanted> wanted_to_predict(const data::Header& header, const TableModel& model);

}  // namespace kentron::io
