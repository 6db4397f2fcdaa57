/* The rounds of MurmurHash3 x86_32, inline for the loops that hash once a step. */
#ifndef PB_MURMUR_H
#define PB_MURMUR_H

#include <stdint.h>

#define PB_MURMUR_C1 0xcc9e2d51u
#define PB_MURMUR_C2 0x1b873593u
#define PB_MURMUR_ADD 0xe6546b64u
#define PB_MURMUR_F1 0x85ebca6bu
#define PB_MURMUR_F2 0xc2b2ae35u

static inline uint32_t pb_little_endian(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint32_t pb_rotate(uint32_t value, unsigned bits) {
    return value << bits | value >> (32 - bits);
}

static inline uint32_t pb_murmur_scramble(uint32_t block) {
    return pb_rotate(block * PB_MURMUR_C1, 15) * PB_MURMUR_C2;
}

static inline uint32_t pb_murmur_absorb(uint32_t hash, uint32_t block) {
    return pb_rotate(hash ^ pb_murmur_scramble(block), 13) * 5 + PB_MURMUR_ADD;
}

static inline uint32_t pb_murmur_finish(uint32_t hash, uint32_t size) {
    hash ^= size;
    hash = (hash ^ hash >> 16) * PB_MURMUR_F1;
    hash = (hash ^ hash >> 13) * PB_MURMUR_F2;
    return hash ^ hash >> 16;
}

static inline uint32_t pb_murmur_u32(uint32_t value, uint32_t seed) {
    return pb_murmur_finish(pb_murmur_absorb(seed, value), 4);
}

#endif
