#include "exercise.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  kentron::fuzz::exercise_model(kentron::fuzz::borrow(data, size));
  return 0;
}
