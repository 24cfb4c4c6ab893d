// The inner loop of a dense chart that is stored by span width.
#pragma once

#include <cmath>
#include <cstring>

#include "dispatch.h"

enum { MAX_PLUS_LANES = 16 };

// out[i] = max over t < terms of a[i + t * row] + b[i + t - t * row], for i < count: each term takes the
// left span one wider and the right span one narrower. Reads up to MAX_PLUS_LANES values past `count`.
FOR_EACH_CPU static void max_plus(double* out, int count, const double* a, const double* b, long row,
                                     int terms) {
    for (int first = 0; first < count; first += MAX_PLUS_LANES) {
        double best[MAX_PLUS_LANES];
        for (double& lane : best) lane = -INFINITY;
        for (int t = 0; t < terms; t++) {
            const double *left = a + first + t * row, *right = b + first + t - t * row;
            // Unrolled early, this loop would not be vectorised.
#pragma GCC unroll 4
            for (int lane = 0; lane < MAX_PLUS_LANES; lane++) {
                double sum = left[lane] + right[lane];
                best[lane] = best[lane] > sum ? best[lane] : sum;
            }
        }
        int used = count - first < MAX_PLUS_LANES ? count - first : MAX_PLUS_LANES;
        std::memcpy(out + first, best, used * sizeof(double));
    }
}
