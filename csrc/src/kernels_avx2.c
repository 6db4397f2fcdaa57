#include "kernels.h"
#include "murmur.h"

#ifdef PB_X86_KERNELS

#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))

enum {
    LANES = 8
};

TARGET static inline __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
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

TARGET static void combine(const uint32_t *values, size_t count, uint32_t *hashes) {
    for (size_t i = 0; i < count; i++) hashes[i] = pb_murmur_u32(values[i], hashes[i]);
}

/* In each lane, the greatest up to it. */
TARGET static inline __m256i running_max(__m256i lanes) {
    lanes = _mm256_max_epi32(lanes, _mm256_shuffle_epi32(lanes, _MM_SHUFFLE(2, 1, 0, 0)));
    lanes = _mm256_max_epi32(lanes, _mm256_shuffle_epi32(lanes, _MM_SHUFFLE(1, 0, 0, 0)));
    return _mm256_max_epi32(lanes, _mm256_permutevar8x32_epi32(lanes, _mm256_setr_epi32(0, 1, 2, 3, 3, 3, 3, 3)));
}

/* In every lane, the greatest of all. */
TARGET static inline __m256i overall_max(__m256i lanes) {
    lanes = _mm256_max_epi32(lanes, _mm256_shuffle_epi32(lanes, _MM_SHUFFLE(2, 3, 0, 1)));
    lanes = _mm256_max_epi32(lanes, _mm256_shuffle_epi32(lanes, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_max_epi32(lanes, _mm256_permute2x128_si256(lanes, lanes, 1));
}

/* With i drops added to cell i, what each cell takes from the one before it is a running maximum. */
TARGET size_t pb_avx2_fill_band(const pb_band *band, int32_t *cells) {
    const pb_band b = *band;
    const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), lowest = _mm256_set1_epi32(INT32_MIN);
    __m256i drops = times(places, (uint32_t)b.drop), before = lowest, greatest = lowest;
    for (size_t i = 0; i < b.count; i += LANES) {
        __m256i equal = _mm256_cmpeq_epi32(load(b.text + i), spread(b.token));
        __m256i gain = _mm256_blendv_epi8(_mm256_set1_epi32(-b.replace), _mm256_set1_epi32(b.reward), equal);
        __m256i own = _mm256_max_epi32(_mm256_add_epi32(load(b.above + i), gain),
                                       _mm256_sub_epi32(load(b.above + i + 1), _mm256_set1_epi32(b.insert)));
        __m256i raised = _mm256_max_epi32(running_max(_mm256_add_epi32(own, drops)), before);
        _mm256_storeu_si256((void *)(cells + i), _mm256_sub_epi32(raised, drops));
        before = _mm256_permutevar8x32_epi32(raised, spread(LANES - 1));
        drops = _mm256_add_epi32(drops, _mm256_set1_epi32(LANES * b.drop));
        __m256i inside = _mm256_cmpgt_epi32(spread((uint32_t)(b.count - i)), places);
        greatest = _mm256_max_epi32(greatest, _mm256_blendv_epi8(lowest, own, inside));
    }
    greatest = overall_max(greatest);
    uint64_t found = 0;
    for (size_t i = 0; i < b.count; i += LANES)
        found |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(load(cells + i), greatest))) << i;
    return (size_t)__builtin_ctzll(found);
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

const pb_kernels pb_avx2_kernels = {
    "avx2", hash, combine, pb_avx2_fill_band, find_last, distances, products, in_box, add,
};

#endif
