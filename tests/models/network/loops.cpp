// Prints, for each product that this processor can run, a hash of what the networks' loops give.
#ifdef EMULATE_VNNI
#include <immintrin.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/storeu.h>
#define __m512i simde__m512i
#define _mm512_loadu_si512 simde_mm512_loadu_si512
#define _mm512_storeu_si512 simde_mm512_storeu_si512
#define _mm512_set1_epi32 simde_mm512_set1_epi32
#define _mm512_dpbusd_epi32 simde_mm512_dpbusd_epi32
#define VNNI_TARGET
#define HAS_VNNI true
#endif
#include <stdio.h>

#include "packing.h"

enum { INPUTS = 96, HIDDEN = 32, OUTPUTS = 4 * HIDDEN, ROWS = 7 };
static uint32_t state;

static int between(int least, int most) {
    state = state * 1664525 + 1013904223;
    return least + (state >> 8) % (most - least + 1);
}

template <class Value>
static void digest(uint32_t& hash, const std::vector<Value>& values) {
    for (size_t i = 0; i < values.size() * sizeof(Value); i++)
        hash = (hash ^ ((const uint8_t*)values.data())[i]) * 16777619;
}

int main() {
    for (const NamedProduct& named : usable_products()) {
        uint32_t hash = state = 1;
        std::vector<int8_t> weights(INPUTS * OUTPUTS);
        std::vector<int32_t> starts(OUTPUTS), sums(ROWS * OUTPUTS);
        std::vector<uint8_t> rounded(ROWS * INPUTS), memory(HIDDEN);
        std::vector<float> scales(OUTPUTS, 0.01f), row(INPUTS), gates(OUTPUTS), cells(3 * HIDDEN);
        for (auto& weight : weights) weight = between(-16, 16);
        for (auto& start : starts) start = between(-999, 999);
        std::vector<float> exact(INPUTS * PACKED_COLUMNS);
        for (auto& weight : exact) weight = between(-300, 999) / 77.0f;
        scale_columns(exact.data(), INPUTS, scales.data());
        pack_columns(exact.data(), INPUTS, scales.data(), weights.data(), starts.data());
        const Dense matrix = {INPUTS, OUTPUTS, weights.data(), starts.data(), scales.data(), scales.data()};
        for (int rows = 1; rows <= ROWS; rows++) {
            for (auto& value : row) value = between(-999, 999) / 77.0f;
            add_embedding(weights.data(), 0.3f, INPUTS, row.data());
            const float step = round_row(row.data(), INPUTS, rows % 2, &rounded[(rows - 1) * INPUTS]);
            named.product(&matrix, rounded.data(), rows, sums.data());
            add_sums(&matrix, &sums[(rows - 1) * OUTPUTS], step, gates.data());
            digest(hash, gates);
            add_gates(&matrix, &sums[(rows - 1) * OUTPUTS], step, &matrix, sums.data(), gates.data());
            advance_cells(gates.data(), HIDDEN, &cells[0], memory.data(), &cells[HIDDEN]);
            gelu(gates.data(), OUTPUTS);
            add_product(row.data(), 1 + rows % FLOAT_ROWS, 4, gates.data(), HIDDEN, HIDDEN, cells.data());
            const int sizes[] = {1, 2, 3}, pieces[] = {0, 1, 2, 3, 4, 5};
            const int32_t values[] = {1, 2, 3};
            const Tags tags = {3, 1, sizes, pieces, values};
            std::vector<int32_t> given(8), best(8);
            for (auto& value : given) value = between(0, 6);
            choose_tags(&tags, row.data(), rows % 2 ? given.data() : nullptr, best.data());
            best.push_back(place_of_largest(gates.data(), OUTPUTS));
            digest(hash, best), digest(hash, sums), digest(hash, gates), digest(hash, cells), digest(hash, memory);
        }
        printf("%s %u\n", named.name, hash);
    }
}
