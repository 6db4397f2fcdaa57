/* What the columns need of a grid beyond its public face. */
#ifndef PB_GRID_INTERNAL_H
#define PB_GRID_INTERNAL_H

#include "pybrain/grid.h"

/* Makes room for `extra` new cells, so that writing to them cannot fail. */
pb_status pb_grid_reserve(pb_grid *grid, size_t extra);
void pb_grid_write(pb_grid *grid, uint32_t location, uint32_t token, double weight);
bool pb_grid_holds(const pb_grid *grid, uint32_t location, uint32_t token);

#endif
