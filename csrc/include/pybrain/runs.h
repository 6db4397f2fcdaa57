/* The runs of many cases in one array, and exact search that stays within a case. */
#ifndef PYBRAIN_RUNS_H
#define PYBRAIN_RUNS_H

#include "pybrain/localizer.h"

PB_BEGIN_DECLARATIONS

/* It stands before, between and after the runs. Any other token is an activity. */
#define PB_BOUNDARY 0xffffffffu

/* A boundary, and then each case's activities and a boundary, the oldest case first. No run is empty. Cases are
 * numbered from 0, and steps, which count the boundaries too, from 1. */
typedef struct {
    const uint32_t *tokens;
    size_t length;
} pb_runs;

/* Writes the end steps of the newest `limit` occurrences of the window, newest first. A boundary at an end of the
 * window ties it to that end of a case. Interruptible. PB_INVALID_ARGUMENT if the window is empty; PB_TOO_LARGE past
 * PB_MAX_LOG steps. */
PB_API pb_status pb_runs_find(pb_runs runs, pb_window window, const pb_hooks *hooks, uint32_t *ends, size_t limit,
                              size_t *count);

PB_END_DECLARATIONS

#endif
