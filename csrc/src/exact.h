/* Exact search in runs, which have no index. */
#ifndef PB_EXACT_H
#define PB_EXACT_H

#include "pybrain/runs.h"

/* As pb_runs_find, for the occurrences that an activity follows. */
pb_status pb_runs_find_followed(pb_runs runs, pb_window window, const pb_hooks *hooks, uint32_t *ends, size_t limit,
                                size_t *count);

#endif
