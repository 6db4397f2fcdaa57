/* A log of tokens that finds any past window of itself, exact or damaged. Steps count from 1.
 *
 * Each column indexes the contexts of one length. Their indexes propose places, votes rank them, and alignment
 * against the log decides. Results depend on the tokens and the options, not on how the tokens were batched. */
#ifndef PYBRAIN_LOCALIZER_H
#define PYBRAIN_LOCALIZER_H

#include "pybrain/path.h"

PB_BEGIN_DECLARATIONS

#define PB_MAX_COLUMNS 8
#define PB_MAX_VIEWS 256
#define PB_MAX_WINDOW 65536
#define PB_MAX_LOG 4000000000u
#define PB_MAX_CANDIDATES 65536
#define PB_MAX_EVIDENCE 1024

typedef struct {
    pb_path_options path; /* column i walks with seed + i */
    uint32_t k;
    uint32_t column_count;
    uint32_t contexts[PB_MAX_COLUMNS]; /* the length that each column indexes: ascending, in 1..PB_MAX_CONTEXT */
    uint32_t max_candidates;           /* the occurrences of a context that are followed: 1..PB_MAX_CANDIDATES */
    uint32_t min_evidence;             /* the bits by which an inexact match must beat chance: 0..PB_MAX_EVIDENCE */
    bool grid_check;                   /* keep a grid for each column, and rank proposals by it too */
} pb_localizer_options;

typedef struct {
    const uint32_t *tokens;
    size_t length;
} pb_window;

typedef struct {
    uint32_t start, end; /* steps, inclusive */
    uint32_t location;   /* the first column's cell at `end` */
    double score;        /* 1 if exact, else the share of the window's evidence that is left after the damage */
    double agreement;    /* of the columns whose context fits the window, the share that find one intact here */
} pb_match;

typedef struct {
    uint64_t distinct_tokens;
    uint64_t bytes;
} pb_localizer_stats;

typedef struct pb_localizer pb_localizer;

PB_API pb_localizer_options pb_localizer_defaults(void);

/* PB_INVALID_ARGUMENT if an option is out of range. */
PB_API pb_status pb_localizer_create(const pb_localizer_options *options, const pb_hooks *hooks,
                                     pb_localizer **localizer);
PB_API void pb_localizer_destroy(pb_localizer *localizer);

/* Appends and indexes the tokens. PB_TOO_LARGE past PB_MAX_LOG steps. Interruptible: the tokens that were appended by
 * then stay, and pb_localizer_length counts them. After any other failure none is appended. */
PB_API pb_status pb_localizer_extend(pb_localizer *localizer, const uint32_t *tokens, size_t count);

/* These two leave the localizer as if it had only ever been given the tokens that remain. Neither is
 * interruptible. With the grid check, both write every grid again.
 *
 * Removes the token at one step, and the later ones move up. It takes a pass over their part of the indexes, and
 * hashes only the contexts that spanned the token. PB_INVALID_ARGUMENT if there is no such step. After any failure
 * nothing has changed. */
PB_API pb_status pb_localizer_remove(pb_localizer *localizer, size_t step);

/* Keeps only the first `length` tokens, in time proportional to those that go. */
PB_API void pb_localizer_truncate(pb_localizer *localizer, size_t length);

PB_API pb_localizer_options pb_localizer_get_options(const pb_localizer *localizer);
PB_API size_t pb_localizer_length(const pb_localizer *localizer);
PB_API pb_localizer_stats pb_localizer_measure(const pb_localizer *localizer);

/* The token of each step, and the first column's cell at each step. Valid until the log next changes. */
PB_API const uint32_t *pb_localizer_tokens(const pb_localizer *localizer);
PB_API const uint32_t *pb_localizer_locations(const pb_localizer *localizer);

/* Writes the end steps of the newest `limit` exact occurrences that end at or before step `latest`, newest first.
 * None is ever missed. Interruptible. PB_INVALID_ARGUMENT if the window is empty. */
PB_API pb_status pb_localizer_occurrences(const pb_localizer *localizer, pb_window window, size_t latest,
                                          uint32_t *ends, size_t limit, size_t *count);

/* Writes up to `limit` matches, best first and then newest: every exact occurrence, then alignments that beat chance.
 * Interruptible. PB_INVALID_ARGUMENT if the window is empty; PB_TOO_LARGE if it is longer than PB_MAX_WINDOW. */
PB_API pb_status pb_localizer_localize(const pb_localizer *localizer, pb_window window, pb_match *matches, size_t limit,
                                       size_t *count);

/* The same for 1..PB_MAX_VIEWS views that end at the same step. A match's score is the mean of theirs. */
PB_API pb_status pb_localizer_consensus(const pb_localizer *localizer, const pb_window *views, size_t view_count,
                                        pb_match *matches, size_t limit, size_t *count);

PB_END_DECLARATIONS

#endif
