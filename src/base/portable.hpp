#pragma once

// Marks the arithmetic that decides results. The CPU's kernels and the GPU's compile the same
// source, which is how they reach the same bits. It is forced inline so that each caller compiles
// it for its own instruction set.
#ifdef __CUDACC__
#define KENTRON_PORTABLE __host__ __device__ __forceinline__
#else
#define KENTRON_PORTABLE [[gnu::always_inline]] inline
#endif
