/* What comes next: a Witten-Bell blend of what followed the newest 256 occurrences of the last 1, 2, 3, 4, 6 and 12
 * tokens. */
#ifndef PYBRAIN_PREDICT_H
#define PYBRAIN_PREDICT_H

#include "pybrain/runs.h"

PB_BEGIN_DECLARATIONS

#define PB_PREDICTION_CONTEXT 12 /* the earlier tokens of a window do not count */
#define PB_MAX_FOLLOWERS 1536    /* 256 for each of the six contexts */

typedef struct {
    uint32_t token;
    uint32_t context;      /* the length of the longest context that the token has followed */
    uint32_t first, count; /* the part of the forecast's `steps` at which it did so, ascending */
    double probability;
} pb_prediction;

typedef struct {
    size_t count; /* 0 if nothing has followed the last token. Otherwise the probabilities sum to 1 */
    pb_prediction predictions[PB_MAX_FOLLOWERS]; /* likeliest first, and then the most recently seen */
    uint32_t steps[PB_MAX_FOLLOWERS];
} pb_forecast;

/* What may follow the window. Interruptible. PB_INVALID_ARGUMENT if the window is empty. */
PB_API pb_status pb_localizer_predict(const pb_localizer *localizer, pb_window window, pb_forecast *forecast);

/* What a case that has done `run` does next, if it goes on. No context reaches into another case, but the boundary
 * before the run is a part of it, so an empty run gives what cases begin with. Interruptible. PB_INVALID_ARGUMENT if
 * its context holds a boundary of its own; PB_TOO_LARGE past PB_MAX_LOG steps. */
PB_API pb_status pb_runs_predict(pb_runs runs, pb_window run, const pb_hooks *hooks, pb_forecast *forecast);

PB_END_DECLARATIONS

#endif
