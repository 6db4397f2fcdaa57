#include "kernels.h"
#include "murmur.h"

#ifdef PB_X86_KERNELS

#ifdef PB_EMULATE_AVX512 /* The tests run this file through SIMDe, which works on any CPU. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#undef _mm512_madd_epi16 /* SIMDe 0.7 gives this alias the wrong parameters. */
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define TARGET
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx512f,avx512bw")))
#endif

enum {
    LANES = 16
};

TARGET static inline __m512i spread(uint32_t value) {
    return _mm512_set1_epi32((int)value);
}

TARGET static inline __m512i times(__m512i lanes, uint32_t factor) {
    return _mm512_mullo_epi32(lanes, spread(factor));
}

TARGET static inline __m512i rotate(__m512i lanes, unsigned bits) {
    return _mm512_or_si512(_mm512_slli_epi32(lanes, bits), _mm512_srli_epi32(lanes, 32 - bits));
}

TARGET static inline __m512i fold(__m512i lanes, unsigned bits) {
    return _mm512_xor_si512(lanes, _mm512_srli_epi32(lanes, bits));
}

TARGET static void hash(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes) {
    for (; count >= LANES; count -= LANES, values += LANES, hashes += LANES) {
        __m512i h = times(rotate(times(_mm512_loadu_si512(values), PB_MURMUR_C1), 15), PB_MURMUR_C2);
        h = rotate(_mm512_xor_si512(h, spread(seed)), 13);
        h = _mm512_add_epi32(_mm512_add_epi32(h, _mm512_slli_epi32(h, 2)), spread(PB_MURMUR_ADD));
        h = times(fold(_mm512_xor_si512(h, spread(4)), 16), PB_MURMUR_F1);
        _mm512_storeu_si512(hashes, fold(times(fold(h, 13), PB_MURMUR_F2), 16));
    }
    pb_portable_kernels.hash(values, count, seed, hashes);
}

TARGET static void combine(const uint32_t *values, size_t count, uint32_t *hashes) {
    for (size_t i = 0; i < count; i++) hashes[i] = pb_murmur_u32(values[i], hashes[i]);
}

TARGET static size_t find_last(const uint32_t *log, size_t starts, const pb_probes *probes) {
    for (; starts >= LANES; starts -= LANES) {
        const uint32_t *block = log + starts - LANES;
        unsigned found = 0xffff;
        for (int p = 0; p < PB_PROBES; p++)
            found &= _mm512_cmpeq_epi32_mask(_mm512_loadu_si512(block + probes->offsets[p]), spread(probes->tokens[p]));
        if (found) return starts - LANES + (size_t)(32 - __builtin_clz(found));
    }
    return pb_portable_kernels.find_last(log, starts, probes);
}

typedef __m512i pack;
#define SIMD(name) _mm512_##name

TARGET static inline __m128i narrow(pack wide) {
    __m256i half = _mm256_add_epi32(_mm512_castsi512_si256(wide), _mm512_extracti64x4_epi64(wide, 1));
    return _mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
}

#include "kernels_int8.h"

const pb_kernels pb_avx512_kernels = {
    "avx512", hash, combine, pb_avx2_fill_band, find_last, distances, products, in_box, add,
};

#endif
