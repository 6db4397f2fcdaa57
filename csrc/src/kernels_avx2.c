#include "kernels.h"
#include "murmur.h"

#ifdef PB_X86_KERNELS

#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))

enum {
    LANES = 8
};

TARGET static inline __m256i load(const uint32_t *from) {
    return _mm256_loadu_si256((const void *)from);
}

TARGET static inline __m256i spread(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

TARGET static inline __m256i times(__m256i lanes, uint32_t factor) {
    return _mm256_mullo_epi32(lanes, spread(factor));
}

TARGET static inline __m256i rotate(__m256i lanes, int bits) {
    return _mm256_or_si256(_mm256_slli_epi32(lanes, bits), _mm256_srli_epi32(lanes, 32 - bits));
}

TARGET static inline __m256i fold13(__m256i lanes) {
    return _mm256_xor_si256(lanes, _mm256_srli_epi32(lanes, 13));
}

/* The shift by 16 is a shuffle of bytes, since the rest of the hash keeps the shifter busy. */
TARGET static inline __m256i fold16(__m256i lanes) {
    __m128i upper_halves = _mm_setr_epi8(2, 3, -1, -1, 6, 7, -1, -1, 10, 11, -1, -1, 14, 15, -1, -1);
    return _mm256_xor_si256(lanes, _mm256_shuffle_epi8(lanes, _mm256_broadcastsi128_si256(upper_halves)));
}

TARGET static inline __m256i absorb(__m256i scrambled, uint32_t seed) {
    __m256i h = rotate(_mm256_xor_si256(scrambled, spread(seed)), 13);
    return _mm256_add_epi32(_mm256_add_epi32(h, _mm256_slli_epi32(h, 2)), spread(PB_MURMUR_ADD));
}

/* A hash is one long chain of multiplications, so four vectors go through each stage together. The vector multiplier
 * is then the limit, and the idle scalar one takes a few values more. */
TARGET static void hash(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes) {
    enum {
        WAYS = 4,
        SCALARS = 4,
        BLOCK = WAYS * LANES + SCALARS
    };
    for (; count >= BLOCK; count -= BLOCK, values += BLOCK, hashes += BLOCK) {
        __m256i h[WAYS];
        for (int w = 0; w < WAYS; w++) h[w] = times(load(values + w * LANES), PB_MURMUR_C1);
        for (int w = 0; w < WAYS; w++) h[w] = times(rotate(h[w], 15), PB_MURMUR_C2);
        for (int w = 0; w < WAYS; w++) h[w] = absorb(h[w], seed);
        for (int w = 0; w < WAYS; w++) h[w] = times(fold16(_mm256_xor_si256(h[w], spread(4))), PB_MURMUR_F1);
        for (int i = BLOCK - SCALARS; i < BLOCK; i++) {
            uint32_t value = values[i];
            __asm__("" : "+r"(value)); /* keeps the compiler from vectorising this loop too */
            hashes[i] = pb_murmur_u32(value, seed);
        }
        for (int w = 0; w < WAYS; w++) h[w] = times(fold13(h[w]), PB_MURMUR_F2);
        for (int w = 0; w < WAYS; w++) _mm256_storeu_si256((void *)(hashes + w * LANES), fold16(h[w]));
    }
    pb_portable_kernels.hash(values, count, seed, hashes);
}

TARGET static size_t find_last(const uint32_t *log, size_t starts, const pb_probes *probes) {
    for (; starts >= LANES; starts -= LANES) {
        const uint32_t *block = log + starts - LANES;
        __m256i equal = spread(UINT32_MAX);
        for (int p = 0; p < PB_PROBES; p++) {
            __m256i probe = _mm256_cmpeq_epi32(load(block + probes->offsets[p]), spread(probes->tokens[p]));
            equal = _mm256_and_si256(equal, probe);
        }
        unsigned found = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(equal));
        if (found) return starts - LANES + (size_t)(32 - __builtin_clz(found));
    }
    return pb_portable_kernels.find_last(log, starts, probes);
}

typedef __m256i pack;
#define SIMD(name) _mm256_##name

TARGET static inline __m128i narrow(pack wide) {
    return _mm_add_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
}

#include "kernels_int8.h"

const pb_kernels pb_avx2_kernels = {"avx2", hash, find_last, distances, products, in_box, add};

#endif
