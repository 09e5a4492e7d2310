add_library(kentron STATIC)
kentron_sources(kentron
  base/*.cpp simd/*.cpp space/*.cpp shard/*.cpp fit/*.cpp data/*.cpp uses/*.cpp)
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
