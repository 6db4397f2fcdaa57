/* The first stage of an inexact search: the columns propose where the views may end, and their votes rank them. */
#ifndef PB_PROPOSE_H
#define PB_PROPOSE_H

#include "align.h"
#include "pace.h"
#include "voter_internal.h"

typedef struct {
    size_t expected;  /* a context is looked up if chance alone would give it at most this many occurrences */
    size_t followed;  /* how many occurrences of each context are followed, newest first */
    size_t wanted;    /* how many proposals the caller means to take */
    bool last_resort; /* where no context is rare enough, look up the longest anyway */
} pb_round;

typedef struct {
    pb_voter ends;
    size_t longest_context; /* of those chosen; 0 if none was */
} pb_proposals;

typedef struct {
    const pb_query *view;
    pb_anchor anchor; /* where one of the view's contexts occurs */
    size_t end;       /* where the view ends if it has no gaps; may lie past the log's end */
} pb_proposal;

/* The caller releases `ends`, after a failure too. */
pb_status pb_propose(const pb_localizer *localizer, const pb_query *views, size_t view_count, pb_round round,
                     pb_proposals *proposals);

/* Takes the best that is left. There must be one. */
pb_proposal pb_proposals_take(pb_proposals *proposals, const pb_query *views);

#endif
