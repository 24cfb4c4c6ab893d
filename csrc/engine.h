// The data that the template engine's loops (engine_loops.h) work on.
#pragma once
#include <stdint.h>

enum { LANES = 16, MAX_TEMPLATES = 256, MAX_SETS = 16, SET_SIZE = 64, MAX_CLASSES = 4096, LARGEST_WEIGHT = 2047 };
enum { MAX_FEATURES = MAX_TEMPLATES + MAX_SETS * SET_SIZE };

// A block is handled in halves, since compilers pass vectors wider than the processor's through memory.
typedef uint32_t Half __attribute__((vector_size(2 * LANES), may_alias));
typedef uint32_t Slot __attribute__((may_alias));
struct alignas(64) Block {
    uint32_t lane[LANES];
    Half& low() const { return *(Half*)lane; }
    Half& high() const { return *(Half*)(lane + LANES / 2); }
};

// Where a set-valued template finds its 64 members: in the part (role < 0) or in one of its words.
struct SetSource {
    int role, slot;
};

// Compiled templates. Terms of row r are word_first[r] .. word_first[r + 1]; likewise by block for the
// rows (role_first) and the part's own atoms (part_first) that a block of keys adds up.
struct Program {
    int plain, templates, blocks, rows, word_slots, part_slots;
    const Block *seeds, *word_multipliers, *part_multipliers;
    const int *word_first, *word_offsets, *role_first, *role_slots, *part_first, *part_offsets;
    const SetSource* sets;  // of templates plain .. templates
};

// One sentence's words and their rows; both may be indexed below zero, where the padding is.
struct Context {
    const Slot* words;
    Block* rows;
    const float* keep;  // by template: 0 if dropped out, else what scales the others up
};

// Floats while a model learns, 16-bit integers afterwards.
struct Table {
    const float* learning;
    const int16_t* frozen;
    float scale;
    int shift;
};
