add_library(kentron_cuda OBJECT
  centers.cu chunks.cpp cuda_shard.cpp halves.cu rows.cu runtime.cpp search.cu staging.cpp sweep.cu
  tallies.cu)
target_include_directories(kentron_cuda PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kentron_cuda PRIVATE CUDA::cudart_static fmt::fmt)
# As on the CPU, nothing fuses a multiplication and an addition unless it says so.
target_compile_options(kentron_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>"
  # CMake before 3.25.2 does not know that nvcc has this standard.
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>"
  # Hopper has its own kernels. Ampere's also run on Ada, and later GPUs compile them when loading.
  "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=compute_90a,code=sm_90a>")
set_target_properties(kentron_cuda PROPERTIES CUDA_ARCHITECTURES 80 CUDA_STANDARD_REQUIRED OFF
  CXX_STANDARD_REQUIRED OFF)
