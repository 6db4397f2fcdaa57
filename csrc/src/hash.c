#include "pybrain/hash.h"

#include "kernels.h"
#include "murmur.h"

uint32_t pb_hash_bytes(const void *bytes, size_t size, uint32_t seed) {
    const uint8_t *next = bytes;
    uint32_t hash = seed;
    size_t left = size;
    for (; left >= 4; left -= 4, next += 4) {
        uint32_t block = next[0] | (uint32_t)next[1] << 8 | (uint32_t)next[2] << 16 | (uint32_t)next[3] << 24;
        hash = pb_murmur_absorb(hash, block);
    }
    uint32_t tail = 0;
    while (left > 0) tail = tail << 8 | next[--left];
    return pb_murmur_finish(hash ^ pb_murmur_scramble(tail), (uint32_t)size);
}

uint32_t pb_hash_u32(uint32_t value, uint32_t seed) {
    return pb_murmur_u32(value, seed);
}

void pb_hash_u32_many(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes) {
    pb_best_kernels()->hash(values, count, seed, hashes);
}

uint32_t pb_hash_combine(const uint32_t *values, size_t count, uint32_t seed) {
    for (size_t i = 0; i < count; i++) seed = pb_murmur_u32(values[i], seed);
    return seed;
}
