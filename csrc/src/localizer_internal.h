/* What a localizer holds. Positions count from 0, so a step is also the position just past its token. */
#ifndef PB_LOCALIZER_INTERNAL_H
#define PB_LOCALIZER_INTERNAL_H

#include "contexts.h"
#include "pybrain/grid.h"
#include "pybrain/localizer.h"
#include "table.h"

/* A column over the log. Without the grid check it has no grid, and only the first column traces its path. */
typedef struct {
    pb_contexts contexts;
    pb_path_options path;
    uint32_t *locations;
    size_t location_capacity;
    pb_grid *grid;
} pb_log_column;

struct pb_localizer {
    pb_hooks hooks;
    pb_localizer_options options;
    uint32_t *log;
    size_t length, capacity;
    pb_table frequencies; /* token -> how often it is in the log */
    pb_log_column columns[PB_MAX_COLUMNS];
};

/* How many columns have a context of at most `length` tokens. They are the first ones. */
static inline size_t pb_columns_within(const pb_localizer *localizer, size_t length) {
    size_t count = 0;
    while (count < localizer->options.column_count && localizer->options.contexts[count] <= length) count++;
    return count;
}

#endif
