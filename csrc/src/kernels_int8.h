/* The int8 kernels, written once for both x86 levels. The file that includes this one defines TARGET, the type
 * `pack`, SIMD(name) for an intrinsic of that width, and `narrow`, which adds a vector's 128-bit parts as int32. */
#include <string.h>

#include "allocate.h"

#define INLINE TARGET static inline __attribute__((always_inline))

enum {
    BYTES = sizeof(pack),
    ROWS = 4,        /* measured together, so that they share the loads of the query and one reduction */
    LOOK_AHEAD = 256 /* bytes */
};

INLINE pack load_bytes(const void *from) {
    pack loaded;
    memcpy(&loaded, from, BYTES);
    return loaded;
}

/* The first `count` bytes, and then zeros. */
INLINE pack load_part(const void *from, size_t count) {
    pack loaded = SIMD(set1_epi8)(0);
    memcpy(&loaded, from, count);
    return loaded;
}

/* All ones in each of the `count` dimensions from `first` that the mask lets count, and zeros elsewhere. */
INLINE pack counted(const uint8_t *mask, size_t first, size_t count) {
    pack ones = SIMD(set1_epi8)(1), given = load_part(mask ? (const void *)(mask + first) : &ones, count);
    return SIMD(sub_epi8)(SIMD(set1_epi8)(0), SIMD(min_epu8)(given, ones));
}

/* The terms give int32 lanes that add up to the measure of the dimensions in `keep`. */
typedef pack term(pack row, pack query, pack keep);

INLINE pack distance_term(pack row, pack query, pack keep) {
    pack sign = SIMD(set1_epi8)(INT8_MIN); /* flipping it maps int8 to uint8 in order */
    return SIMD(sad_epu8)((row ^ sign) & keep, (query ^ sign) & keep);
}

INLINE pack even_bytes(pack bytes) {
    return SIMD(srai_epi16)(SIMD(slli_epi16)(bytes, 8), 8);
}

INLINE pack product_term(pack row, pack query, pack keep) {
    query &= keep;
    return SIMD(add_epi32)(SIMD(madd_epi16)(even_bytes(row), even_bytes(query)),
                           SIMD(madd_epi16)(SIMD(srai_epi16)(row, 8), SIMD(srai_epi16)(query, 8)));
}

/* Lane r of the result is the sum of the lanes of totals[r]. */
INLINE __m128i reduce(const pack totals[ROWS]) {
    pack ab = SIMD(add_epi32)(SIMD(unpacklo_epi32)(totals[0], totals[1]), SIMD(unpackhi_epi32)(totals[0], totals[1]));
    pack cd = SIMD(add_epi32)(SIMD(unpacklo_epi32)(totals[2], totals[3]), SIMD(unpackhi_epi32)(totals[2], totals[3]));
    return narrow(SIMD(add_epi32)(SIMD(unpacklo_epi64)(ab, cd), SIMD(unpackhi_epi64)(ab, cd)));
}

/* What is left of a row, of the query and of the mask after their whole vectors. */
typedef struct {
    size_t first, count;
    pack query, keep;
} leftover;

/* Measures `ways` rows that lie `apart` rows from each other. With `overread`, a row's leftover is loaded as a
 * whole vector, whose excess belongs to later rows and does not count. */
INLINE void measure_group(term *of, size_t ways, size_t apart, bool overread, const int8_t *row, const int8_t *query,
                          const uint8_t *mask, const leftover *rest, int64_t *sums) {
    const size_t stride = apart * (rest->first + rest->count);
    pack totals[ROWS];
    for (size_t r = 0; r < ROWS; r++) totals[r] = SIMD(set1_epi8)(0);
    for (size_t i = 0; i < rest->first; i += BYTES) {
        pack asked = load_bytes(query + i), keep = counted(mask, i, BYTES);
#pragma GCC unroll 4
        for (size_t r = 0; r < ways; r++) {
            __builtin_prefetch((const void *)((uintptr_t)(row + r * stride + i) + LOOK_AHEAD));
            totals[r] = SIMD(add_epi32)(totals[r], of(load_bytes(row + r * stride + i), asked, keep));
        }
    }
    if (rest->count > 0) {
#pragma GCC unroll 4
        for (size_t r = 0; r < ways; r++) {
            const int8_t *from = row + r * stride + rest->first;
            pack last = overread ? load_bytes(from) : load_part(from, rest->count);
            totals[r] = SIMD(add_epi32)(totals[r], of(last, rest->query, rest->keep));
        }
    }
    int32_t reduced[ROWS];
    _mm_storeu_si128((void *)reduced, reduce(totals));
#pragma GCC unroll 4
    for (size_t r = 0; r < ways; r++) sums[r * apart] = reduced[r];
}

/* A group takes one row from each quarter of the matrix, since memory serves four streams faster than one. */
INLINE void measure_rows(term *of, pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums) {
    const size_t width = matrix.dimensions, count = width % BYTES, first = width - count;
    const leftover rest = {first, count, load_part(query + first, count), counted(mask, first, count)};
    const size_t near_the_end = count ? (BYTES - count + width - 1) / width : 0; /* too near to be overread */
    const size_t quarter = (matrix.rows - pb_min(near_the_end, matrix.rows)) / ROWS;
    for (size_t i = 0; i < quarter; i++)
        measure_group(of, ROWS, quarter, true, matrix.values + i * width, query, mask, &rest, sums + i);
    for (size_t i = quarter * ROWS; i < matrix.rows; i++)
        measure_group(of, 1, 0, false, matrix.values + i * width, query, mask, &rest, sums + i);
}

TARGET static void distances(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums) {
    if (mask)
        measure_rows(distance_term, matrix, query, mask, sums);
    else
        measure_rows(distance_term, matrix, query, NULL, sums); /* compiled apart, without the masking */
}

TARGET static void products(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums) {
    (void)mask;
    measure_rows(product_term, matrix, query, NULL, sums);
}

TARGET static bool in_box(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask,
                          size_t dimensions) {
    pack zero = SIMD(set1_epi8)(0), furthest = zero;
    size_t i = 0;
    for (; dimensions - i >= BYTES; i += BYTES) {
        pack value = load_bytes(vector + i);
        pack below = SIMD(subs_epi8)(load_bytes(low + i), value), above = SIMD(subs_epi8)(value, load_bytes(high + i));
        furthest = SIMD(max_epi8)(furthest, SIMD(max_epi8)(below, above) & counted(mask, i, BYTES));
    }
    return !memcmp(&furthest, &zero, BYTES) &&
           pb_portable_kernels.in_box(vector + i, low + i, high + i, mask ? mask + i : NULL, dimensions - i);
}

TARGET static void add(const int8_t *a, const int8_t *b, bool negate, size_t dimensions, int8_t *result) {
    for (; dimensions >= BYTES; dimensions -= BYTES, a += BYTES, b += BYTES, result += BYTES) {
        pack left = load_bytes(a), right = load_bytes(b);
        pack sum = negate ? SIMD(subs_epi8)(left, right) : SIMD(adds_epi8)(left, right);
        sum = SIMD(max_epi8)(sum, SIMD(set1_epi8)(-INT8_MAX));
        memcpy(result, &sum, BYTES);
    }
    pb_portable_kernels.add(a, b, negate, dimensions, result);
}
