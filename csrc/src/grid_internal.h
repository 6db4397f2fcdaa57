/* What the columns and the saved form need of a grid beyond its public face. */
#ifndef PB_GRID_INTERNAL_H
#define PB_GRID_INTERNAL_H

#include "pybrain/grid.h"
#include "table.h"

struct pb_grid {
    pb_hooks hooks;
    uint32_t width, height;
    size_t k;
    bool sparse;
    pb_hitter *cells; /* dense: every cell, row by row; sparse: the used ones, in order of first use */
    size_t capacity;  /* in cells */
    pb_table numbers; /* sparse: location -> 1 + its place in `cells` */
    uint64_t used_cells, full_cells;
};

/* NULL for a sparse cell that was never written. */
pb_hitter *pb_grid_cell(const pb_grid *grid, uint32_t location);

static inline bool pb_grid_has(const pb_grid *grid, uint32_t location) {
    return location >> 16 < grid->width && (location & 0xffff) < grid->height;
}

/* Makes room for `extra` new cells, so that writing to them cannot fail. */
pb_status pb_grid_reserve(pb_grid *grid, size_t extra);
void pb_grid_write(pb_grid *grid, uint32_t location, uint32_t token, double weight);

/* Empties every cell, and keeps the room. */
void pb_grid_clear(pb_grid *grid);

/* Takes an unused cell into use, with room reserved. The caller writes its first `count` hitters, at least one. */
pb_hitter *pb_grid_occupy(pb_grid *grid, uint32_t location, size_t count);
bool pb_grid_holds(const pb_grid *grid, uint32_t location, uint32_t token);

#endif
