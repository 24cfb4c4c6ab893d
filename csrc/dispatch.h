// FOR_EACH_CPU compiles a function for several generations of processor; the loader picks one.
#pragma once
#include <stdint.h>  // defines __GLIBC__

#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__clang__) || defined(__SANITIZE_ADDRESS__)
#define FOR_EACH_CPU __attribute__((unused))
#elif __GNUC__ >= 12
#define FOR_EACH_CPU __attribute__((unused, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_CPU __attribute__((unused, target_clones("avx2", "default")))
#endif
#define INLINE static inline __attribute__((always_inline))
