/* A grid that wraps at its edges, whose cells each keep their k heaviest tokens. */
#ifndef PYBRAIN_GRID_H
#define PYBRAIN_GRID_H

#include "pybrain/hitters.h"

PB_BEGIN_DECLARATIONS

#define PB_MAX_SIDE 65536

/* A location key is x << 16 | y. */
static inline uint32_t pb_location(uint32_t x, uint32_t y) {
    return x << 16 | y;
}

/* Both kinds of storage behave alike. */
typedef enum {
    PB_GRID_AUTOMATIC, /* sparse if a side exceeds 128 */
    PB_GRID_DENSE,
    PB_GRID_SPARSE,
} pb_grid_storage;

typedef struct {
    uint32_t width, height, k;
    uint64_t cells;
    uint64_t used_cells;
    uint64_t full_cells; /* those that hold k tokens */
    uint64_t bytes;
    bool sparse;
} pb_grid_stats;

typedef struct pb_grid pb_grid;

/* PB_INVALID_ARGUMENT unless the sides are in 1..PB_MAX_SIDE and k is in 1..PB_MAX_K.
 * PB_TOO_LARGE if a dense grid would take more than 4 GiB. */
PB_API pb_status pb_grid_create(uint32_t width, uint32_t height, uint32_t k, pb_grid_storage storage,
                                const pb_hooks *hooks, pb_grid **grid);
PB_API void pb_grid_destroy(pb_grid *grid);

/* PB_INVALID_ARGUMENT unless the weight is finite and positive. */
PB_API pb_status pb_grid_update(pb_grid *grid, uint32_t location, uint32_t token, double weight);

/* Writes each token to its location with a weight of 1. */
PB_API pb_status pb_grid_update_many(pb_grid *grid, const uint32_t *locations, const uint32_t *tokens, size_t count);

/* As pb_hitters_top, for one cell. */
PB_API size_t pb_grid_top(const pb_grid *grid, uint32_t location, pb_hitter *top);
PB_API pb_grid_stats pb_grid_measure(const pb_grid *grid);

PB_END_DECLARATIONS

#endif
