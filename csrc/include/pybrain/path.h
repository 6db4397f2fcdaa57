/* How tokens move a column over its grid. The same tokens trace the same shape wherever they start. */
#ifndef PYBRAIN_PATH_H
#define PYBRAIN_PATH_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

#define PB_MAX_CONTEXT 64
#define PB_MAX_STEP 32767

typedef struct {
    uint32_t seed;
    uint32_t context_length; /* how many of the latest tokens decide a move: 1..PB_MAX_CONTEXT */
    uint32_t max_step;       /* the longest move along an axis: 1..PB_MAX_STEP */
    uint32_t width, height;  /* 1..PB_MAX_SIDE */
} pb_path_options;

typedef struct {
    int32_t dx, dy;
} pb_move;

/* The move that follows `tokens`. With h = pb_hash_u32(pb_hash_combine(the last context_length tokens)), both under
 * the seed, and m = max_step: dx = h mod (2m + 1) - m and dy = (h >> 16) mod (2m + 1) - m.
 * PB_INVALID_ARGUMENT if an option is out of range. */
PB_API pb_status pb_displacement(const pb_path_options *options, const uint32_t *tokens, size_t count, pb_move *move);

PB_END_DECLARATIONS

#endif
