#include "pybrain/hash.h"

#include "kernels.h"
#include "murmur.h"

/* The size % 4 bytes after the last whole block. Where it can, it reads them in one load, with no branch on size. */
static inline uint32_t tail_of(const uint8_t *bytes, size_t size) {
    if (size >= 4) return (uint32_t)((uint64_t)pb_little_endian(bytes + size - 4) >> (32 - size % 4 * 8));
    uint32_t tail = 0;
    while (size > 0) tail = tail << 8 | bytes[--size];
    return tail;
}

uint32_t pb_hash_bytes(const void *bytes, size_t size, uint32_t seed) {
    uint32_t hash = seed;
    for (size_t i = 0; i < size / 4; i++)
        hash = pb_murmur_absorb(hash, pb_little_endian((const uint8_t *)bytes + 4 * i));
    return pb_murmur_finish(hash ^ pb_murmur_scramble(tail_of(bytes, size)), (uint32_t)size);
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
