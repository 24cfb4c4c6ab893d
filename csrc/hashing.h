// Hashes of text and of hashes. Models store their results, so changing one changes the model format.
#pragma once
#include <stdint.h>
#include <string.h>

static inline uint64_t mix64(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93ULL;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93ULL;
    return x ^ (x >> 32);
}

// The order of the two matters.
static inline uint32_t combine(uint32_t first, uint32_t second) {
    return (uint32_t)mix64(((uint64_t)first << 32 | second) + 0x9e3779b97f4a7c15ULL);
}

static inline uint64_t hash_bytes(const char* text, int size) {
    uint64_t state = 0x9e3779b97f4a7c15ULL * (uint64_t)(size + 1), chunk;
    for (; size >= 8; text += 8, size -= 8) {
        memcpy(&chunk, text, 8);
        state = (state ^ chunk) * 0xd6e8feb86659fd93ULL;
        state ^= state >> 29;
    }
    for (chunk = 0; size > 0; size--) chunk = chunk << 8 | (uint8_t)text[size - 1];
    return mix64(state ^ chunk);
}
