add_library(kentron STATIC
  base/buffer.cpp
  base/context.cpp
  base/exact_total.cpp
  base/median.cpp
  simd/bounds.cpp
  simd/distances.cpp
  simd/exact.cpp
  simd/orthonormal.cpp
  simd/packed.cpp
  simd/priorities.cpp
  simd/scan.cpp
  simd/sweep.cpp
  simd/targets.cpp
  space/mean_space.cpp
  space/mixed_space.cpp
  space/refusals.cpp
  space/space.cpp
  shard/block_search.cpp
  shard/cpu_shard.cpp
  shard/filter_labeler.cpp
  shard/filter_pool.cpp
  shard/host_rows.cpp
  shard/host_survey.cpp
  shard/medians.cpp
  shard/packed_rows.cpp
  shard/pool.cpp
  shard/projection.cpp
  shard/scan_labeler.cpp
  shard/scanner.cpp
  shard/sketch_choice.cpp
  shard/tallies.cpp
  fit/api.cpp
  fit/best_run.cpp
  fit/choose_k.cpp
  fit/distinct_rows.cpp
  fit/evolution.cpp
  fit/farthest.cpp
  fit/hartigan.cpp
  fit/lloyd.cpp
  fit/mini_batch.cpp
  fit/moves.cpp
  fit/options.cpp
  fit/plus_plus.cpp
  fit/regions.cpp
  fit/runs.cpp
  fit/search.cpp
  fit/search_plan.cpp
  fit/seeding.cpp
  fit/shards.cpp
  fit/silhouette.cpp
  fit/stand_in.cpp
  fit/transform.cpp
  fit/ward.cpp
)
add_library(kentron::kentron ALIAS kentron)
target_include_directories(kentron
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(kentron PUBLIC cxx_std_20)
target_link_libraries(kentron PRIVATE hwy::hwy TBB::tbb fmt::fmt)
# Lets loops with comparisons vectorize. No result depends on floating-point traps.
target_compile_options(kentron PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>)
set_source_files_properties(fit/api.cpp PROPERTIES
  COMPILE_DEFINITIONS KENTRON_VERSION="${PROJECT_VERSION}")

# The kernels keep vectors in arrays, which needs a width that is known when compiling.
set(KENTRON_HIGHWAY_TARGETS HWY_WANT_AVX3_DL
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_compile_definitions(kentron PUBLIC
  "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:${KENTRON_HIGHWAY_TARGETS}>>")

if(KENTRON_CUDA)
  add_subdirectory(cuda)
  target_sources(kentron PRIVATE $<TARGET_OBJECTS:kentron_cuda>)
  target_compile_definitions(kentron PRIVATE KENTRON_CUDA)
  target_link_libraries(kentron PRIVATE CUDA::cudart_static)
endif()
