/* The loops that have a SIMD form. Each level has one table of them, and all levels give the same results. */
#ifndef PB_KERNELS_H
#define PB_KERNELS_H

#include "pybrain/vectors.h"

/* On Windows, GCC does not align the stack for the vectors that it spills. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define PB_X86_KERNELS
#endif

#define PB_PROBES 4

/* A cheap test for a window: a few of its tokens, and their offsets in it. */
typedef struct {
    size_t offsets[PB_PROBES];
    uint32_t tokens[PB_PROBES];
} pb_probes;

/* Writes one sum for each row. With at most this many dimensions, every sum fits in 32 bits. */
#define PB_KERNEL_DIMENSIONS 65536
typedef void pb_row_kernel(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums);

/* A row of an alignment's band: one token of the window against `count` of the log. Each cell is the best of
 * `above[i]` with the two tokens paired, `above[i + 1]` less `insert`, and the cell before it less `drop`. Each
 * array has room for PB_BAND_ROOM cells, and `above` for one more; what lies past `count` has no effect. */
#define PB_BAND_ROOM 64
typedef struct {
    const int32_t *above;
    const uint32_t *text;
    size_t count;
    uint32_t token;
    int32_t reward, replace, insert, drop;
} pb_band;

typedef struct {
    const char *name;
    void (*hash)(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes);
    /* Hashes each value with its place in `hashes` as the seed, and leaves the result there. */
    void (*combine)(const uint32_t *values, size_t count, uint32_t *hashes);
    /* Writes the row's cells, and returns the first of the greatest. */
    size_t (*fill_band)(const pb_band *band, int32_t *cells);
    /* One more than the last start below `starts` at which every probe matches, or 0. */
    size_t (*find_last)(const uint32_t *log, size_t starts, const pb_probes *probes);
    pb_row_kernel *distances;
    pb_row_kernel *products; /* ignores the mask */
    bool (*in_box)(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask, size_t dimensions);
    void (*add)(const int8_t *a, const int8_t *b, bool negate, size_t dimensions, int8_t *result);
} pb_kernels;

extern const pb_kernels pb_portable_kernels, pb_avx2_kernels, pb_avx512_kernels;

#ifdef PB_X86_KERNELS
/* A band is too narrow to gain from longer vectors, so the level above has this one too. */
size_t pb_avx2_fill_band(const pb_band *band, int32_t *cells);
#endif

const pb_kernels *pb_best_kernels(void);

#endif
