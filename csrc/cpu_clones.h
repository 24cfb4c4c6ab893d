// Marks a function to be compiled for AVX2 as well; the loader picks what the processor has.
#pragma once

#include <cstdint>

#if defined(__x86_64__) && defined(__GLIBC__)
#define CPU_CLONES __attribute__((target_clones("avx2", "default")))
#else
#define CPU_CLONES
#endif
