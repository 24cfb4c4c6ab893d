// The networks' loops over floats. Sums go in a fixed order and no library is called, so every processor
// gives the same bits. Widths are multiples of eight.
#pragma once
#include <algorithm>
#include <new>

#include "integer_products.h"
#include "softmax.h"

enum { MIDDLE = 64, LARGEST_STEP = 63 };  // a value is rounded to MIDDLE, give or take LARGEST_STEP
enum { FLOAT_BLOCK = 32, FLOAT_ROWS = 3 };
typedef float Lanes __attribute__((vector_size(sizeof(Eight))));
typedef int32_t EightSums __attribute__((vector_size(sizeof(Eight)), aligned(4), may_alias));
#define EIGHT(values) (*(Eight*)(values))

// For a std::vector that starts on a cache line, so that no wide load straddles two.
template <class Value>
struct OnLines {
    typedef Value value_type;
    Value* allocate(size_t count) { return (Value*)operator new(count * sizeof(Value), std::align_val_t(64)); }
    void deallocate(Value* values, size_t) { operator delete(values, std::align_val_t(64)); }
    bool operator==(OnLines) const { return true; }
    bool operator!=(OnLines) const { return false; }
};

// Asks for memory ahead of its use. Neither the embeddings nor a batch's vectors fit the near caches.
INLINE void fetch(const void* start, long bytes) {
    for (long line = 0; line < bytes; line += 64) __builtin_prefetch((const char*)start + line);
}

INLINE float sum_of(const Lanes& x) { return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7])); }

// tanh, as the Padé approximant of degrees 5 and 4, which is within 0.002.
INLINE float squash(float x) {
    x = copysignf(std::min(3.64f, fabsf(x)), x);
    const float square = x * x;
    return x * (945 + square * (105 + square)) / (945 + square * (420 + square * 15));
}

INLINE float sigmoid(float x) { return 0.5f + 0.5f * squash(0.5f * x); }

// Beside 1.5 * 2^23 a float has no room for a fraction, and its last bits are the integer.
constexpr float WHOLE = 12582912.0f;

INLINE uint8_t nearest(float steps) {
    const float shifted = steps + (WHOLE + MIDDLE);
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    return bits & 127;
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
    for (int i = 0; i < width; i++) rounded[i] = nearest((row[i] - mean) * steps);
    return normalise ? step / sqrtf(sum_of(squares) / width + 1e-5f) : step;
}

// One row of a product as floats, with the biases.
FOR_EACH_CPU static void add_sums(const Dense* matrix, const int32_t* sums, float step, float* __restrict out) {
    const float *scales = matrix->scales, *biases = matrix->biases;
    for (int i = 0, end = matrix->outputs; i < end; i++) out[i] = biases[i] + sums[i] * (step * scales[i]);
}

// The same for an LSTM's gates, to which the product of its last state adds.
FOR_EACH_CPU static void add_gates(const Dense* inputs, const int32_t* sums, float step, const Dense* memory,
                                   const int32_t* memory_sums, float* __restrict out) {
    const float *scales = inputs->scales, *biases = inputs->biases, *memory_scales = memory->scales;
    for (int i = 0, end = inputs->outputs; i < end; i++)
        out[i] = biases[i] + sums[i] * (step * scales[i]) + memory_sums[i] * (1.0f / LARGEST_STEP * memory_scales[i]);
}

// One step of an LSTM, which uses up its gates, given in PyTorch's order. The new state is added to `output`.
// It lies between -1 and 1, so it is rounded in steps of 1 / LARGEST_STEP.
//   cell = sigmoid(forget) * cell + sigmoid(admit) * tanh(news);  state = sigmoid(show) * tanh(cell)
FOR_EACH_CPU static void advance_cells(float* __restrict gates, int width, float* __restrict cells,
                                       uint8_t* __restrict state, float* __restrict output) {
    const float *admit = gates, *forget = admit + width, *news = forget + width;
    float* show = gates + 3 * width;
    for (int i = 0; i < width; i++) cells[i] = sigmoid(forget[i]) * cells[i] + sigmoid(admit[i]) * squash(news[i]);
    for (int i = 0; i < width; i++) output[i] += show[i] = sigmoid(show[i]) * squash(cells[i]);
    for (int i = 0; i < width; i++) state[i] = nearest(show[i] * LARGEST_STEP);
}

// GELU, in its form with tanh.
FOR_EACH_CPU static void gelu(float* row, int width) {
    for (int i = 0; i < width; i++) row[i] *= sigmoid(row[i] * (1.5957691f + 0.0713548f * row[i] * row[i]));
}

FOR_EACH_CPU static void add_embedding(const int8_t* __restrict row, float scale, int width, float* __restrict out) {
    for (int i = 0; i < width; i++) out[i] += row[i] * scale;
}

// out[r][j] += the sum over i of rows[r][i] * matrix[i][j]. Both need room to the end of a FLOAT_BLOCK.
template <int ROWS>
INLINE void add_rows(const float* rows, long inputs, const float* matrix, long stride, int outputs, float* out) {
    for (int first = 0; first < outputs; first += FLOAT_BLOCK) {
        float sums[ROWS][FLOAT_BLOCK];
        FOR_EACH(r, ROWS) memcpy(sums[r], out + r * stride + first, sizeof sums[r]);
        for (long i = 0; i < inputs; i++)
            FOR_EACH(r, ROWS) for (int j = 0; j < FLOAT_BLOCK; j++)
                sums[r][j] += rows[r * inputs + i] * matrix[i * stride + first + j];
        FOR_EACH(r, ROWS) memcpy(out + r * stride + first, sums[r], sizeof sums[r]);
    }
}

// For up to FLOAT_ROWS rows, which share the cost of fetching the matrix.
FOR_EACH_CPU static void add_product(const float* rows, int count, int inputs, const float* matrix, long stride,
                                     int outputs, float* out) {
    if (count == 1) return add_rows<1>(rows, inputs, matrix, stride, outputs, out);
    if (count == 2) return add_rows<2>(rows, inputs, matrix, stride, outputs, out);
    add_rows<FLOAT_ROWS>(rows, inputs, matrix, stride, outputs, out);
}

// The first of equals. The values need room to the next multiple of eight, where none may be larger.
FOR_EACH_CPU static int place_of_largest(const float* values, int count) {
    const float largest = largest_of(values, count);
    for (int i = 0; i < count; i++)
        if (values[i] == largest) return i;
    return 0;
}

struct Tags {
    int count, columns;
    const int *sizes, *pieces;  // by tag; of one tag after another
    const int32_t* values;      // [tag][column], hashed
};

// The best tag of eight words at once. It scores the sum of scores[piece][word] over its pieces, and far more
// for each value that it shares with given[column][word], if there is such a table.
FOR_EACH_CPU static void choose_tags(const Tags* tags, const float* scores, const int32_t* given, int32_t* best) {
    const int* pieces = tags->pieces;
    const int32_t* value = tags->values;
    Lanes top = Lanes{} - INFINITY;
    EightSums chosen = {};
    for (int tag = 0; tag < tags->count; tag++) {
        Lanes total = {};
        for (int left = tags->sizes[tag]; left; left--) total += EIGHT(scores + 8 * *pieces++);
        for (int column = 0; given && column < tags->columns; column++)
            total = *(const EightSums*)(given + 8 * column) == *value++ ? total + 1e3f : total;
        chosen = total > top ? tag : chosen;
        top = total > top ? total : top;
    }
    *(EightSums*)best = chosen;
}
