/* What a column holds. */
#ifndef PB_COLUMN_INTERNAL_H
#define PB_COLUMN_INTERNAL_H

#include "pybrain/column.h"

struct pb_column {
    pb_hooks hooks;
    pb_path_options path;
    pb_grid *grid;
    pb_index *index;
    uint64_t steps;
    uint32_t location;
    uint32_t context[PB_MAX_CONTEXT];
    size_t context_count;
};

#endif
