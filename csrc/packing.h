// Rounding a matrix of floats into the layout of integer_products.h. Training does so afresh for each product.
#pragma once
#include <algorithm>

#include "network_loops.h"

// AVX2 sums the products of half a run's weights in 16 bits, and rounding may add a half to each of them.
enum { LARGEST_WEIGHT = 127, LARGEST_RUN = 32767 / 127 - RUN / 4, PACKED_COLUMNS = 4 * PANEL };

// Copies a block, whose numbers lie `down` and `across` apart, into rows that are `width` long.
FOR_EACH_CPU static void copy_block(const float* block, long down, long across, int rows, int columns,
                                    float* __restrict out, long width) {
    if (across == 1) {
        for (int row = 0; row < rows; row++) {
            for (int ahead = 0; columns <= PACKED_COLUMNS && ahead < columns; ahead += 16)
                __builtin_prefetch(block + std::min(row + 16, rows - 1) * down + ahead);
            memcpy(out + row * width, block + row * down, columns * sizeof(float));
        }
        return;
    }
    // Eight columns at a time, or the lines that they are read from would evict each other.
    int first = 0;
    for (; first + 8 <= columns; first += 8)
        for (int row = 0; row < rows; row++)
            FOR_EACH(next, 8) out[row * width + first + next] = block[row * down + (first + next) * across];
    for (; first < columns; first++)
        for (int row = 0; row < rows; row++) out[row * width + first] = block[row * down + first * across];
}

// For each of columns[input][PACKED_COLUMNS], the finest scale at which no weight and no run is too large.
FOR_EACH_CPU static void scale_columns(const float* columns, int inputs, float* scales) {
    enum { PARTS = PACKED_COLUMNS / 8 };
    Lanes scale[PARTS] = {};
    for (long run = 0; run < inputs; run += RUN)
        for (int part = 0; part < PARTS; part++)
            FOR_EACH(half, 2) {
                Lanes above = {}, below = {}, largest = {};
                FOR_EACH(quad, RUN / QUAD) FOR_EACH(one, 2) {
                    const Lanes x = EIGHT(columns + (run + QUAD * quad + 2 * half + one) * PACKED_COLUMNS + 8 * part);
                    const Lanes positive = x > 0 ? x : 0, negative = positive - x, size = positive + negative;
                    above += positive, below += negative, largest = size > largest ? size : largest;
                }
                const Lanes by_run = (above > below ? above : below) * (1.0f / LARGEST_RUN);
                largest *= 1.0f / LARGEST_WEIGHT;
                largest = by_run > largest ? by_run : largest;
                scale[part] = largest > scale[part] ? largest : scale[part];
            }
    for (int part = 0; part < PARTS; part++) EIGHT(scales + 8 * part) = scale[part] + 1e-18f;
}

FOR_EACH_CPU static void pack_columns(const float* columns, int inputs, const float* scales, int8_t* weights,
                                      int32_t* starts) {
    typedef uint32_t Bytes __attribute__((vector_size(sizeof(Eight)), aligned(4), may_alias));
    enum { PARTS = PACKED_COLUMNS / 8 };
    Lanes steps[PARTS], sums[PARTS] = {};
    for (int part = 0; part < PARTS; part++) steps[part] = 1 / EIGHT(scales + 8 * part);
    for (long input = 0; input < inputs; input += QUAD)
        FOR_EACH(part, PARTS) {
            Bytes quads = {};
            FOR_EACH(one, QUAD) {
                const Lanes shifted = EIGHT(columns + (input + one) * PACKED_COLUMNS + 8 * part) * steps[part] + WHOLE;
                quads |= ((Bytes)shifted & 255) << 8 * one;
                sums[part] += shifted - WHOLE;
            }
            *(Bytes*)(weights + (part / 2 * long(inputs) + input) * PANEL + part % 2 * 8 * QUAD) = quads;
        }
    for (int column = 0; column < PACKED_COLUMNS; column++) starts[column] = -MIDDLE * sums[column / 8][column % 8];
}
