// The vector loops of the template engine: keys of sixteen templates at a time, and sums of weights.
//
// A feature's key is seed + sum(atom * multiplier) modulo 2^32, with a random odd multiplier for each
// atom of each template, and its weight's index is the key's top bits (multiply-shift hashing). The
// sum splits by word, so each word's share is computed once a sentence, as its row.
#pragma once
#include "dispatch.h"
#include "engine.h"

FOR_EACH_CPU static void fill_rows(const Program* compiled, const Context* context, int first, int last) {
    const Program program = *compiled;
    for (long word = first; word <= last; word++) {
        const Slot* atoms = context->words + word * program.word_slots;
        for (int row = 0; row < program.rows; row++) {
            Half low = {}, high = {};
            for (int term = program.word_first[row], end = program.word_first[row + 1]; term < end; term++) {
                const uint32_t atom = atoms[program.word_offsets[term]];
                low += atom * program.word_multipliers[term].low();
                high += atom * program.word_multipliers[term].high();
            }
            const Block& out = context->rows[word * program.rows + row];
            out.low() = low, out.high() = high;
        }
    }
}

INLINE void fill_indices(const Program& program, const Block* rows, const Slot* part, int shift, Block* out) {
    for (int block = 0; block < program.blocks; block++) {
        Half low = program.seeds[block].low(), high = program.seeds[block].high();
        for (int row = program.role_first[block], end = program.role_first[block + 1]; row < end; row++) {
            const Block& share = rows[(long)(int)part[program.role_slots[row]] * program.rows + row];
            low += share.low(), high += share.high();
        }
        for (int term = program.part_first[block], end = program.part_first[block + 1]; term < end; term++) {
            const uint32_t atom = part[program.part_offsets[term]];
            low += atom * program.part_multipliers[term].low();
            high += atom * program.part_multipliers[term].high();
        }
        out[block].low() = low >> shift, out[block].high() = high >> shift;
    }
}

INLINE uint64_t set_members(const Program& program, const Slot* words, const Slot* part, int t) {
    SetSource source = program.sets[t - program.plain];
    const Slot* at = source.role < 0 ? part : words + (long)(int)part[source.role] * program.word_slots;
    return at[source.slot] | (uint64_t)at[source.slot + 1] << 32;
}

// Every feature of one part: its weight's index, and for a set's members their template. Member k lies
// k * stride on from its template's index.
INLINE int list_features(const Program& program, const Context& context, const Slot* part, int shift,
                         int stride, Block* indices, int* templates) {
    fill_indices(program, context.rows, part, shift, indices);
    const uint32_t last = stride > 1 ? UINT32_MAX >> shift : UINT32_MAX;  // single weights fit the spare end
    Slot *index = (Slot*)indices, bases[MAX_SETS];
    int count = program.plain;
    for (int t = program.plain; t < program.templates; t++) bases[t - program.plain] = index[t];
    for (int t = program.plain; t < program.templates; t++)
        for (uint64_t set = set_members(program, context.words, part, t); set; set &= set - 1) {
            templates[count] = t;
            index[count++] = (bases[t - program.plain] + __builtin_ctzll(set) * stride) & last;
        }
    return count;
}

FOR_EACH_CPU static int part_features(const Program* program, const Context* context, const void* part,
                                      int shift, int stride, Block* indices, int* templates) {
    for (int t = 0; t < program->plain; t++) templates[t] = t;
    return list_features(*program, *context, (const Slot*)part, shift, stride, indices, templates);
}

typedef int16_t Shorts __attribute__((vector_size(2 * LANES), aligned(2), may_alias));

// The sum of a set's weights. A loop over its members would end on a mispredicted branch.
INLINE int masked_sum(const int16_t* weights, uint64_t set) {
    const Shorts bits = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    Shorts sum = {};
    for (int first = 0; first < SET_SIZE; first += LANES) {
        if (first == 2 * LANES && !(set >> first)) break;
        const int16_t members = set >> first;
        sum += *(const Shorts*)(weights + first) & ((bits & members) != 0);
    }
    int total = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) total += sum[lane];
    return total;
}

INLINE int frozen_sum(const Program& program, const Slot* words, const Slot* part, const Slot* index,
                      const int16_t* weights) {
    int sum = 0, t = 0;
    for (; t + 4 <= program.plain; t += 4) {
        sum += weights[index[t]] + weights[index[t + 1]] + weights[index[t + 2]] + weights[index[t + 3]];
        asm("" : "+r"(sum));  // plain loads beat what the vectoriser makes of this loop
    }
    for (; t < program.plain; t++) sum += weights[index[t]];
    for (; t < program.templates; t++) sum += masked_sum(weights + index[t], set_members(program, words, part, t));
    return sum;
}

// The templates that dropout leaves, so that the others cost no read. Even and odd ones are summed apart.
struct Shown {
    int evens, odds, sets;
    uint8_t even[MAX_TEMPLATES], odd[MAX_TEMPLATES], set[MAX_SETS];
};

INLINE void list_shown(const Program& program, const float* keep, Shown& shown) {
    int evens = 0, odds = 0, sets = 0, t;
    for (t = 0; t < program.plain; t += 2) shown.even[evens] = t, evens += keep[t] != 0;
    for (t = 1; t < program.plain; t += 2) shown.odd[odds] = t, odds += keep[t] != 0;
    for (t = program.plain; t < program.templates; t++) shown.set[sets] = t, sets += keep[t] != 0;
    shown.evens = evens, shown.odds = odds, shown.sets = sets;
}

INLINE void prefetch(const Shown& shown, const Slot* index, const float* weights) {
    for (int i = 0; i < shown.evens; i++) __builtin_prefetch(weights + index[shown.even[i]]);
    for (int i = 0; i < shown.odds; i++) __builtin_prefetch(weights + index[shown.odd[i]]);
    for (int i = 0; i < shown.sets; i++) __builtin_prefetch(weights + index[shown.set[i]]);
}

INLINE float learning_sum(const Program& program, const Context& context, const Shown& shown, const Slot* part,
                          const Slot* index, const float* weights) {
    float even = 0, odd = 0;
    for (int i = 0; i < shown.evens; i++) {
        even += context.keep[shown.even[i]] * weights[index[shown.even[i]]];
        asm("");  // not to be vectorised
    }
    for (int i = 0; i < shown.odds; i++) {
        odd += context.keep[shown.odd[i]] * weights[index[shown.odd[i]]];
        asm("");
    }
    for (int i = 0; i < shown.sets; i++) {
        const int t = shown.set[i];
        for (uint64_t set = set_members(program, context.words, part, t); set; set &= set - 1)
            odd += context.keep[t] * weights[index[t] + __builtin_ctzll(set)];
    }
    return even + odd;
}

// scores[p] = the sum of part p's weights. Keys are made for several parts before any weight is read,
// so that the reads, which miss the cache, overlap.
FOR_EACH_CPU static void sum_weights(const Program* compiled, const Context* context, const Table* table,
                                     const void* parts, int count, float* scores) {
    enum { BUFFER = 64 };
    const Program program = *compiled;
    const int group = BUFFER / program.blocks;
    Block buffer[BUFFER];
    Shown shown;
    shown.evens = shown.odds = shown.sets = 0;
    if (!table->frozen) list_shown(program, context->keep, shown);
    for (int start = 0; start < count; start += group) {
        const int size = count - start < group ? count - start : group;
        const Slot* first = (const Slot*)parts + (long)start * program.part_slots;
        for (int p = 0; p < size; p++)
            fill_indices(program, context->rows, first + p * program.part_slots, table->shift,
                         buffer + p * program.blocks);
        if (!table->frozen)
            for (int p = 0; p < size; p++) prefetch(shown, (const Slot*)(buffer + p * program.blocks), table->learning);
        for (int p = 0; p < size; p++) {
            const Slot* index = (const Slot*)(buffer + p * program.blocks);
            const Slot* part = first + p * program.part_slots;
            scores[start + p] = table->frozen
                ? frozen_sum(program, context->words, part, index, table->frozen) * table->scale
                : learning_sum(program, *context, shown, part, index, table->learning);
        }
    }
}

// Frozen weights have 12 bits, so sixteen rows add up in 16-bit lanes before they need widening.
INLINE void frozen_row_sum(const Table& table, const Slot* index, int features, int width, float* scores) {
    enum { WIDE = 2 * LANES, SAFE = 32767 / LARGEST_WEIGHT };
    for (int c = 0; c < width; c += WIDE) {
        int32_t total[WIDE] = {};
        for (int first = 0; first < features; first += SAFE) {
            const int last = first + SAFE < features ? first + SAFE : features;
            Shorts low = {}, high = {};
            for (int f = first; f < last; f++) {
                low += *(const Shorts*)(table.frozen + index[f] + c);
                high += *(const Shorts*)(table.frozen + index[f] + c + LANES);
            }
            int16_t some[WIDE];
            *(Shorts*)some = low, *(Shorts*)(some + LANES) = high;
#pragma GCC unroll 1
            for (int lane = 0; lane < WIDE; lane++) total[lane] += some[lane];
        }
        for (int lane = 0; lane < (width - c < WIDE ? WIDE / 2 : WIDE); lane++)
            scores[c + lane] = total[lane] * table.scale;
    }
}

// So many classes from each row, which stay in registers.
template <int CLASSES>
INLINE void add_rows(const float* weights, const Slot* index, const float* keep, int features, float* scores) {
    typedef float Floats __attribute__((vector_size(2 * LANES), aligned(4), may_alias));
    enum { VECTORS = 2 * CLASSES / LANES };
    Floats sums[VECTORS] = {};
    for (int f = 0; f < features; f++)
        for (int v = 0; v < VECTORS; v++) sums[v] += keep[f] * ((const Floats*)(weights + index[f]))[v];
    for (int v = 0; v < VECTORS; v++) ((Floats*)scores)[v] = sums[v];
}

INLINE void learning_row_sum(const Context& context, const float* weights, const Slot* index, const int* templates,
                             int features, int width, float* scores) {
    Slot shown[MAX_FEATURES];
    float keep[MAX_FEATURES];
    int count = 0, c = 0;
    for (int f = 0; f < features; f++) {
        const float share = context.keep[templates[f]];
        shown[count] = index[f], keep[count] = share;
        count += share != 0;
    }
    for (int f = 0; f < count; f++)
        for (int line = 0; line <= width; line += LANES) __builtin_prefetch(weights + shown[f] + line);
    for (; c + 4 * LANES <= width; c += 4 * LANES) add_rows<4 * LANES>(weights + c, shown, keep, count, scores + c);
    if (width - c == 3 * LANES) add_rows<3 * LANES>(weights + c, shown, keep, count, scores + c);
    if (width - c == 2 * LANES) add_rows<2 * LANES>(weights + c, shown, keep, count, scores + c);
    if (width - c == LANES) add_rows<LANES>(weights + c, shown, keep, count, scores + c);
}

// scores[p * width + c] = part p's score for class c. A feature's classes lie side by side from its
// index on, so the table has MAX_CLASSES spare weights at its end. The width is a multiple of LANES.
FOR_EACH_CPU static void sum_rows(const Program* program, const Context* context, const Table* table,
                                  const void* parts, int count, int width, float* scores) {
    Block indices[MAX_FEATURES / LANES];
    int templates[MAX_FEATURES];
    const Slot* index = (const Slot*)indices;
    for (int t = 0; t < program->plain; t++) templates[t] = t;
    for (long p = 0; p < count; p++, scores += width) {
        const Slot* part = (const Slot*)parts + p * program->part_slots;
        const int features = list_features(*program, *context, part, table->shift, width + 1, indices, templates);
        if (table->frozen) {
            if (width > 2 * LANES)  // the sum comes back for the rest of each row, which can be on its way
                for (int f = 0; f < features; f++) __builtin_prefetch(table->frozen + index[f] + 4 * LANES - 1);
            frozen_row_sum(*table, index, features, width, scores);
        } else {
            learning_row_sum(*context, table->learning, index, templates, features, width, scores);
        }
    }
}
