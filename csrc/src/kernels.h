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

typedef struct {
    const char *name;
    void (*hash)(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes);
    /* One more than the last start below `starts` at which every probe matches, or 0. */
    size_t (*find_last)(const uint32_t *log, size_t starts, const pb_probes *probes);
    pb_row_kernel *distances;
    pb_row_kernel *products; /* ignores the mask */
    bool (*in_box)(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask, size_t dimensions);
    void (*add)(const int8_t *a, const int8_t *b, bool negate, size_t dimensions, int8_t *result);
} pb_kernels;

extern const pb_kernels pb_portable_kernels, pb_avx2_kernels, pb_avx512_kernels;

const pb_kernels *pb_best_kernels(void);

#endif
