#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "io/input.hpp"

// Each of these may end in a kentron::Error, which is a message to the user. Anything else that
// stops them is a fault.

namespace kentron::fuzz {

/// The fuzzer's own buffer, so that a read past its end is caught.
inline io::Bytes borrow(const std::uint8_t* data, std::size_t size) {
  return {{reinterpret_cast<const char*>(data), size}, nullptr};
}

/// Reads a data file of this name, fits it, writes the results, and predicts it again.
void exercise_data(const std::string& name, const io::Bytes& bytes);

/// Reads a model file, writes its centers, and labels two rows with it.
void exercise_model(const io::Bytes& bytes);

}  // namespace kentron::fuzz
