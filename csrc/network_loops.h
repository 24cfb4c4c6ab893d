// The networks' loops over floats. Sums go in a fixed order and no library is called, so every processor
// gives the same bits. Widths are multiples of eight.
#pragma once
#include "integer_products.h"
#include "softmax.h"

enum { MIDDLE = 64, LARGEST_STEP = 63 };  // a value is rounded to MIDDLE, give or take LARGEST_STEP
enum { FLOAT_BLOCK = 32 };
typedef float Lanes __attribute__((vector_size(sizeof(Eight))));
typedef int32_t EightSums __attribute__((vector_size(sizeof(Eight)), aligned(4), may_alias));
#define EIGHT(values) (*(Eight*)(values))

INLINE float sum_of(const Lanes& x) { return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7])); }

// tanh, as the Padé approximant of degrees 5 and 4, which is within 0.002.
INLINE void squash(Lanes& x) {
    x = x < 3.64f ? x : 3.64f;
    x = x > -3.64f ? x : -3.64f;
    const Lanes square = x * x;
    x = x * (945 + square * (105 + square)) / (945 + square * (420 + square * 15));
}

INLINE void sigmoid(Lanes& x) {
    squash(x *= 0.5f);
    x = 0.5f + 0.5f * x;
}

// Rounds a row to seven bits, and returns the size of a step. With `normalise`, that is the row after
// layer normalisation. Each row has its own step, so no word affects another's.
FOR_EACH_CPU static float round_row(const float* row, int width, bool normalise, uint8_t* __restrict rounded) {
    Lanes sum = {}, squares = {}, largest = {};
    for (int i = 0; normalise && i < width; i += 8) sum += EIGHT(row + i);
    const float mean = sum_of(sum) / width;
    for (int i = 0; i < width; i += 8) {
        const Lanes centred = EIGHT(row + i) - mean, square = centred * centred;
        squares += square;
        largest = square > largest ? square : largest;
    }
    const float step = sqrtf(largest_of((const float*)&largest, 8)) / LARGEST_STEP + 1e-15f, steps = 1 / step;
    for (int i = 0; i < width; i++) {
        // Beside 1.5 * 2^23 a float has no room for a fraction, and its last bits are the integer.
        const float shifted = (row[i] - mean) * steps + (12582912.0f + MIDDLE);
        uint32_t bits;
        memcpy(&bits, &shifted, sizeof bits);
        rounded[i] = bits & 127;
    }
    return normalise ? step / sqrtf(sum_of(squares) / width + 1e-5f) : step;
}

// One row of a product as floats, added to `base`.
FOR_EACH_CPU static void add_sums(const Dense* matrix, const int32_t* sums, float step, const float* base, float* out) {
    const float* scales = matrix->scales;
    for (int i = 0, end = matrix->outputs; i < end; i += 8)
        EIGHT(out + i) =
            EIGHT(base + i) + __builtin_convertvector(*(const EightSums*)(sums + i), Lanes) * (step * EIGHT(scales + i));
}

// One step of an LSTM, whose gates are in PyTorch's order. The new state is also added to `output`.
//   cell = sigmoid(forget) * cell + sigmoid(admit) * tanh(news);  state = sigmoid(show) * tanh(cell)
FOR_EACH_CPU static void advance_cells(const float* gates, int width, float* cells, float* state, float* output) {
    for (int i = 0; i < width; i += 8) {
        Lanes admit = EIGHT(gates + i), forget = EIGHT(gates + width + i), news = EIGHT(gates + 2 * width + i);
        sigmoid(admit), sigmoid(forget), squash(news);
        EIGHT(cells + i) = forget * EIGHT(cells + i) + admit * news;
    }
    for (int i = 0; i < width; i += 8) {
        Lanes show = EIGHT(gates + 3 * width + i), cell = EIGHT(cells + i);
        sigmoid(show), squash(cell);
        EIGHT(output + i) += EIGHT(state + i) = show * cell;
    }
}

// GELU, in its form with tanh.
FOR_EACH_CPU static void gelu(float* row, int width) {
    for (int i = 0; i < width; i += 8) {
        const Lanes x = EIGHT(row + i);
        Lanes gate = x * (1.5957691f + 0.0713548f * x * x);
        sigmoid(gate);
        EIGHT(row + i) = x * gate;
    }
}

FOR_EACH_CPU static void add_embedding(const int8_t* __restrict row, float scale, int width, float* __restrict out) {
    for (int i = 0; i < width; i++) out[i] += row[i] * scale;
}

// out[j] += the sum over i of row[i] * matrix[i][j]. Both need room to the end of a FLOAT_BLOCK.
FOR_EACH_CPU static void add_product(const float* row, int inputs, const float* matrix, long stride, int outputs, float* out) {
    for (int first = 0; first < outputs; first += FLOAT_BLOCK) {
        Lanes sums[FLOAT_BLOCK / 8];
        FOR_EACH(part, FLOAT_BLOCK / 8) sums[part] = EIGHT(out + first + 8 * part);
        for (int i = 0; i < inputs; i++)
            FOR_EACH(part, FLOAT_BLOCK / 8) sums[part] += row[i] * EIGHT(matrix + i * stride + first + 8 * part);
        FOR_EACH(part, FLOAT_BLOCK / 8) EIGHT(out + first + 8 * part) = sums[part];
    }
}

// For eight words at once: totals[tag] = the sum of scores[piece] over the tag's `sizes[tag]` pieces.
FOR_EACH_CPU static void sum_pieces(const float* scores, const int* pieces, const int* sizes, int tags, float* totals) {
    for (int tag = 0; tag < tags; tag++) {
        Lanes total = {};
        for (int left = sizes[tag]; left; left--) total += EIGHT(scores + 8 * *pieces++);
        EIGHT(totals + 8 * tag) = total;
    }
}
