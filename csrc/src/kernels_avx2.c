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

TARGET static inline __m256i fold(__m256i lanes, int bits) {
    return _mm256_xor_si256(lanes, _mm256_srli_epi32(lanes, bits));
}

TARGET static inline __m256i absorb(__m256i values, uint32_t seed) {
    __m256i h = times(rotate(times(values, PB_MURMUR_C1), 15), PB_MURMUR_C2);
    h = rotate(_mm256_xor_si256(h, spread(seed)), 13);
    return _mm256_add_epi32(_mm256_add_epi32(h, _mm256_slli_epi32(h, 2)), spread(PB_MURMUR_ADD));
}

TARGET static inline __m256i finish(__m256i h) {
    h = times(fold(_mm256_xor_si256(h, spread(4)), 16), PB_MURMUR_F1);
    return fold(times(fold(h, 13), PB_MURMUR_F2), 16);
}

/* Four vectors at a time, since one hash is a long chain of dependent multiplications. */
TARGET static void hash(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes) {
    enum {
        WAYS = 4
    };
    for (; count >= WAYS * LANES; count -= WAYS * LANES, values += WAYS * LANES, hashes += WAYS * LANES) {
        __m256i h[WAYS];
        for (int w = 0; w < WAYS; w++) h[w] = absorb(load(values + w * LANES), seed);
        for (int w = 0; w < WAYS; w++) _mm256_storeu_si256((void *)(hashes + w * LANES), finish(h[w]));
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

const pb_kernels pb_avx2_kernels = {"avx2", hash, find_last};

#endif
