#include "simd/targets.hpp"

#include <fmt/format.h>
#include <hwy/highway.h>

#include <cstdlib>
#include <mutex>
#include <string_view>
#include <vector>

#include "kentron/errors.hpp"

namespace kentron::simd {

void apply_target_setting() {
  static std::once_flag once;
  std::call_once(once, [] {
    const char* setting = std::getenv("KENTRON_SIMD");
    if (setting == nullptr || *setting == '\0') return;
    std::vector<std::string_view> names;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      names.emplace_back(hwy::TargetName(target));
      // Better targets have lower bits.
      if (names.back() == setting) return hwy::DisableTargets(target - 1);
    }
    throw OptionError(fmt::format("KENTRON_SIMD is '{}', but this machine runs {}", setting,
                                  fmt::join(names, ", ")));
  });
}

}  // namespace kentron::simd
