/* Weighing a window against a place in the log.
 *
 * Evidence is the log-odds that the window is a damaged copy of the place and not random tokens drawn with the
 * frequencies of the log. A random window reaches e bits at a given place with a probability of about 2^-e at most,
 * so log2(places) bits are what chance alone may give somewhere. It is in fixed point, to be the same everywhere. */
#ifndef PB_ALIGN_H
#define PB_ALIGN_H

#include "localizer_internal.h"

enum {
    PB_BIT = 256,
    /* -log2 of how often each thing is taken to happen to a token. Gaps are cheap, since real streams drop often. */
    PB_KEEP_COST = PB_BIT / 2,
    PB_DROP_COST = PB_BIT * 11 / 4,
    PB_REPLACE_COST = PB_BIT * 13 / 4,
    PB_INSERT_COST = PB_BIT * 15 / 4,
    PB_ANY_EVIDENCE = INT32_MIN / 2, /* less than any alignment has */
};

typedef struct {
    const uint32_t *tokens;
    size_t length;
    int32_t *rewards; /* the evidence from each token, where it matches */
    int32_t perfect;  /* their sum */
    int32_t refund;   /* how much more that would be if damage were taken to be rare */
} pb_query;

/* A point that an alignment passes through: the window from `offset` on lies along the log from `position` on. */
typedef struct {
    size_t offset, position;
} pb_anchor;

typedef struct {
    size_t from, to; /* positions, half-open */
    int32_t evidence;
} pb_alignment;

/* log2(number) in fixed point, for a number of at least 1. */
int32_t pb_bits(uint64_t number);

/* The evidence that chance alone may give a window of this length somewhere in the log. */
int32_t pb_chance(const pb_localizer *localizer, size_t length);

/* The caller releases `rewards`. The log must not be empty. */
pb_status pb_query_weigh(const pb_localizer *localizer, pb_window window, pb_query *query);

/* The best alignment of the whole window through the anchor, within a band that follows it. False, as soon as
 * that is certain, if its evidence is less than `least`. */
bool pb_align(const pb_localizer *localizer, const pb_query *query, pb_anchor anchor, int32_t least,
              pb_alignment *alignment);

/* The evidence to hold against chance. The costs above expect heavy damage, which undersells a long window of common
 * tokens with one fault. So this is the better of that reading and one that expects light damage. */
int32_t pb_significance(const pb_query *query, int32_t evidence);

/* The least evidence whose significance exceeds the threshold. */
int32_t pb_least_significant(const pb_query *query, int32_t threshold);

/* Evidence on a scale from 0, every token replaced, to 1, every token kept. */
double pb_query_score(const pb_query *query, int32_t evidence);

#endif
