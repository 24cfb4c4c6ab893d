// Products of a matrix of 8-bit weights with rows of 7-bit values, for each kind of processor.
// They are exact, so all give the same sums.
#pragma once
#include <stdint.h>
#include <string.h>

#include <vector>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#if defined(__linux__)
#include <sys/auxv.h>
#endif
#endif

// models/network/matrices.py lays the weights out as [panel of outputs][quad of inputs][output][input].
// Inputs come in whole runs, and outputs in whole fours of panels.
enum { PANEL = 16, QUAD = 4, RUN = 32, TILE_ROWS = 4 };

struct Dense {
    int inputs, outputs;
    const int8_t* weights;
    const int32_t* starts;  // of each output's sum
    const float *scales, *biases;
};

// sums[row][output] = starts[output] + the sum over the inputs of weight * values[row][input]
typedef void (*Product)(const Dense* matrix, const uint8_t* values, int rows, int32_t* sums);

static inline int32_t quad_at(const uint8_t* values) {
    int32_t quad;
    memcpy(&quad, values, QUAD);
    return quad;
}

// Each kind works out a tile of ROWS rows and WIDTH outputs, whose sums stay in registers.
template <class Kind>
static void product(const Dense* matrix, const uint8_t* values, int rows, int32_t* sums) {
    const long inputs = matrix->inputs, outputs = matrix->outputs;
    for (long first = 0; first < outputs; first += Kind::WIDTH)
        for (int row = 0; row < rows; row += TILE_ROWS) {
            const int left = rows - row;
            const auto tile = left > 3    ? Kind::template tile<4>
                              : left == 3 ? Kind::template tile<3>
                              : left == 2 ? Kind::template tile<2>
                                          : Kind::template tile<1>;
            tile(matrix->weights + first * inputs, matrix->starts + first, values + row * inputs, inputs,
                 sums + row * outputs + first, outputs);
        }
}

#define TILE \
    tile(const int8_t* weights, const int32_t* starts, const uint8_t* values, long inputs, int32_t* sums, long outputs)
#define FOR_EACH(index, count) _Pragma("GCC unroll 8") for (int index = 0; index < count; index++)

struct Plain {
    enum { WIDTH = PANEL };
    template <int ROWS>
    static void TILE {
        for (int row = 0; row < ROWS; row++) {
            int32_t lanes[PANEL * QUAD] = {};
            uint8_t repeated[PANEL * QUAD];
            for (long input = 0; input < inputs; input += QUAD) {
                for (int output = 0; output < PANEL; output++)
                    memcpy(repeated + output * QUAD, values + row * inputs + input, QUAD);
                for (int lane = 0; lane < PANEL * QUAD; lane++)
                    lanes[lane] += int16_t(weights[input * PANEL + lane] * repeated[lane]);
            }
            for (int output = 0; output < PANEL; output++) {
                const int32_t* own = lanes + output * QUAD;
                sums[row * outputs + output] = starts[output] + own[0] + own[1] + own[2] + own[3];
            }
        }
    }
};

#if defined(__x86_64__)
// Widening to 32 bits costs as much as multiplying, so it waits for the end of a run. The weights are
// scaled such that no run overflows 16 bits.
struct Avx2 {
    enum { WIDTH = PANEL };
    template <int ROWS>
    __attribute__((target("avx2"))) static void TILE {
        __m256i wide[ROWS][2];
        FOR_EACH(row, ROWS) FOR_EACH(half, 2) wide[row][half] = _mm256_loadu_si256((const __m256i*)starts + half);
        for (long run = 0; run < inputs; run += RUN) {
            __m256i narrow[ROWS][2] = {};
            FOR_EACH(quad, RUN / QUAD) {
                const __m256i* own = (const __m256i*)(weights + (run + quad * QUAD) * PANEL);
                const __m256i halves[2] = {_mm256_loadu_si256(own), _mm256_loadu_si256(own + 1)};
                FOR_EACH(row, ROWS) {
                    const __m256i four = _mm256_set1_epi32(quad_at(values + row * inputs + run + quad * QUAD));
                    FOR_EACH(half, 2) {
                        narrow[row][half] = _mm256_add_epi16(narrow[row][half], _mm256_maddubs_epi16(four, halves[half]));
                        asm("" : "+x"(narrow[row][half]));  // or GCC reorders the sums and runs out of registers
                    }
                }
            }
            FOR_EACH(row, ROWS) FOR_EACH(half, 2) wide[row][half] =
                _mm256_add_epi32(wide[row][half], _mm256_madd_epi16(narrow[row][half], _mm256_set1_epi16(1)));
        }
        FOR_EACH(row, ROWS) FOR_EACH(half, 2) _mm256_storeu_si256((__m256i*)(sums + row * outputs) + half, wide[row][half]);
    }
};

#ifndef VNNI_TARGET  // The tests emulate these instructions where the processor lacks them.
#define VNNI_TARGET __attribute__((target("avx512f,avx512vnni")))
#define HAS_VNNI __builtin_cpu_supports("avx512vnni")
#endif
struct Vnni {
    enum { PANELS = 4, WIDTH = PANELS * PANEL };
    template <int ROWS>
    VNNI_TARGET static void TILE {
        __m512i wide[ROWS][PANELS], own[PANELS];
        FOR_EACH(row, ROWS) FOR_EACH(panel, PANELS) wide[row][panel] = _mm512_loadu_si512(starts + panel * PANEL);
        for (long input = 0; input < inputs; input += QUAD) {
            FOR_EACH(panel, PANELS) own[panel] = _mm512_loadu_si512(weights + (panel * inputs + input) * PANEL);
            FOR_EACH(row, ROWS) {
                const __m512i four = _mm512_set1_epi32(quad_at(values + row * inputs + input));
                FOR_EACH(panel, PANELS) wide[row][panel] = _mm512_dpbusd_epi32(wide[row][panel], four, own[panel]);
            }
        }
        FOR_EACH(row, ROWS) FOR_EACH(panel, PANELS) _mm512_storeu_si512(sums + row * outputs + panel * PANEL, wide[row][panel]);
    }
};
#elif defined(__ARM_FEATURE_DOTPROD) || (defined(__aarch64__) && defined(__linux__) && !defined(__clang__))
#ifdef __ARM_FEATURE_DOTPROD
#define DOT_TARGET
#define HAS_DOT true
#else
#define DOT_TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#define HAS_DOT getauxval(AT_HWCAP) & HWCAP_ASIMDDP
#endif
// Values have seven bits, so they may be taken as signed.
struct Dot {
    enum { WIDTH = PANEL, PARTS = PANEL / 4 };
    template <int ROWS>
    DOT_TARGET static void TILE {
        int32x4_t wide[ROWS][PARTS];
        int8x16_t own[PARTS];
        FOR_EACH(row, ROWS) FOR_EACH(part, PARTS) wide[row][part] = vld1q_s32(starts + 4 * part);
        for (long input = 0; input < inputs; input += QUAD) {
            FOR_EACH(part, PARTS) own[part] = vld1q_s8(weights + input * PANEL + 16 * part);
            FOR_EACH(row, ROWS) {
                const int8x16_t four = vreinterpretq_s8_s32(vdupq_n_s32(quad_at(values + row * inputs + input)));
                FOR_EACH(part, PARTS) wide[row][part] = vdotq_s32(wide[row][part], own[part], four);
            }
        }
        FOR_EACH(row, ROWS) FOR_EACH(part, PARTS) vst1q_s32(sums + row * outputs + 4 * part, wide[row][part]);
    }
};
#endif

struct NamedProduct {
    const char* name;
    Product product;
};

// Those that this processor can run, the fastest first.
static std::vector<NamedProduct> usable_products() {
    std::vector<NamedProduct> found;
#if defined(__x86_64__)
    if (HAS_VNNI) found.push_back({"vnni", product<Vnni>});
    if (__builtin_cpu_supports("avx2")) found.push_back({"avx2", product<Avx2>});
#elif defined(DOT_TARGET)
    if (HAS_DOT) found.push_back({"dotprod", product<Dot>});
#endif
    found.push_back({"plain", product<Plain>});
    return found;
}
