/* MurmurHash3 x86_32. Integers hash as four little-endian bytes on every platform. */
#ifndef PYBRAIN_HASH_H
#define PYBRAIN_HASH_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

PB_API uint32_t pb_hash_bytes(const void *bytes, size_t size, uint32_t seed);
PB_API uint32_t pb_hash_u32(uint32_t value, uint32_t seed);

/* hashes[i] = pb_hash_u32(values[i], seed). The two arrays may be the same, but may not otherwise overlap. */
PB_API void pb_hash_u32_many(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes);

/* Hashes each value with the previous result as its seed. No values give `seed`. */
PB_API uint32_t pb_hash_combine(const uint32_t *values, size_t count, uint32_t seed);

PB_END_DECLARATIONS

#endif
