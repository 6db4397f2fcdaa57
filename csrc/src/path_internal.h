/* Walking a path, and comparing the path of a window with a grid. */
#ifndef PB_PATH_INTERNAL_H
#define PB_PATH_INTERNAL_H

#include "pybrain/grid.h"
#include "pybrain/path.h"

bool pb_path_is_valid(const pb_path_options *path);

/* The location after `location`, when the stream so far ends with the `count` tokens. */
uint32_t pb_path_advance(const pb_path_options *path, uint32_t location, const uint32_t *tokens, size_t count);

/* Fills locations[from..to) with the cell of each token, going on from those before. A path starts at (0, 0). */
void pb_path_trace(const pb_path_options *path, const uint32_t *tokens, size_t from, size_t to, uint32_t *locations);

/* Makes `locations` the path of `count` tokens, from that of the stream that had one more at `position`. */
void pb_path_remove(const pb_path_options *path, const uint32_t *tokens, size_t count, size_t position,
                    uint32_t *locations);

/* Where `location` goes when the grid slides so that `from` lands on `to`. */
uint32_t pb_path_shift(const pb_path_options *path, uint32_t location, uint32_t from, uint32_t to);

/* The first token of a window whose place on the path is known: the moves before it depend on unseen tokens. */
static inline size_t pb_path_first_placed(const pb_path_options *path, size_t length) {
    return (length < path->context_length ? length : path->context_length) - 1;
}

#endif
