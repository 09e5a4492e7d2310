#pragma once

namespace kentron::simd {

/// Honors KENTRON_SIMD, which names the best Highway target that may be used, such as AVX2.
void apply_target_setting();

}  // namespace kentron::simd
