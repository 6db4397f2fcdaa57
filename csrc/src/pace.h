/* Counts the work of one call, so that the call asks the hooks now and then whether to stop. */
#ifndef PB_PACE_H
#define PB_PACE_H

#include "pybrain/base.h"

/* A unit of work is about what one token or one look-up in a table costs. */
#define PB_PACE_INTERVAL 4096

typedef struct {
    const pb_hooks *hooks; /* may be NULL */
    size_t work;           /* since it last asked */
} pb_pace;

static inline pb_status pb_spend(pb_pace *pace, size_t work) {
    if ((pace->work += work) < PB_PACE_INTERVAL) return PB_OK;
    pace->work = 0;
    const pb_hooks *hooks = pace->hooks;
    return hooks && hooks->should_stop && hooks->should_stop(hooks->context) ? PB_INTERRUPTED : PB_OK;
}

#endif
