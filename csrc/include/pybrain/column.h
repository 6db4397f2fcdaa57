/* A column with no log: a path, a grid and a location index. Its memory is bounded by the area of the grid and
 * the size of the vocabulary, however long the stream. */
#ifndef PYBRAIN_COLUMN_H
#define PYBRAIN_COLUMN_H

#include "pybrain/grid.h"
#include "pybrain/index.h"
#include "pybrain/path.h"

PB_BEGIN_DECLARATIONS

typedef struct {
    pb_path_options path;
    uint32_t k;             /* how many tokens a cell keeps: 1..PB_MAX_K */
    uint32_t max_locations; /* how many locations the index keeps for each token: at least 1 */
} pb_column_options;

/* Where a window may have ended. */
typedef struct {
    uint32_t location;  /* the cell of the window's last token */
    uint64_t last_seen; /* the step of that token, as far as the index can tell */
    double score;       /* the share of the window's path that the index or the grid confirms */
} pb_place;

typedef struct {
    uint64_t steps;
    uint32_t location; /* where the next token will be written */
    pb_grid_stats grid;
    pb_index_stats index;
} pb_column_stats;

typedef struct pb_column pb_column;

/* A 512 by 512 grid, as in Python. */
PB_API pb_column_options pb_column_defaults(void);

/* PB_INVALID_ARGUMENT if an option is out of range. PB_TOO_LARGE as for pb_grid_create. */
PB_API pb_status pb_column_create(const pb_column_options *options, const pb_hooks *hooks, pb_column **column);
PB_API void pb_column_destroy(pb_column *column);

/* Writes the token and any extras to the current cell, indexes the token, adds it to the context, and moves. */
PB_API pb_status pb_column_step(pb_column *column, uint32_t token, const uint32_t *extras, size_t extra_count);

/* One step for each token. Interruptible. After a failure the steps before it stay: pb_column_measure counts them. */
PB_API pb_status pb_column_extend(pb_column *column, const uint32_t *tokens, size_t count);

/* Shifts each token's sightings along the window's own path, so that they vote for where it ended. Writes up to
 * `limit` places that score over one half, best first and then newest. The first context_length - 1 tokens only
 * steer. Interruptible. PB_INVALID_ARGUMENT if the window is empty. */
PB_API pb_status pb_column_localize(const pb_column *column, const uint32_t *window, size_t length, pb_place *places,
                                    size_t limit, size_t *count);

/* These belong to the column and last as long as it does. */
PB_API const pb_grid *pb_column_grid(const pb_column *column);
PB_API const pb_index *pb_column_index(const pb_column *column);

PB_API pb_column_options pb_column_get_options(const pb_column *column);
PB_API pb_column_stats pb_column_measure(const pb_column *column);

PB_END_DECLARATIONS

#endif
