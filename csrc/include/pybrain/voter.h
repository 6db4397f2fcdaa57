/* Merges weighted votes for steps or locations. */
#ifndef PYBRAIN_VOTER_H
#define PYBRAIN_VOTER_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

typedef struct {
    uint32_t candidate;
    double weight;
    double share; /* of all the weight cast; the winner's share is the confidence */
} pb_tally;

typedef struct pb_voter pb_voter;

PB_API pb_status pb_voter_create(const pb_hooks *hooks, pb_voter **voter);
PB_API void pb_voter_destroy(pb_voter *voter);

/* PB_INVALID_ARGUMENT unless the weight is positive and leaves the total finite. */
PB_API pb_status pb_voter_vote(pb_voter *voter, uint32_t candidate, double weight);

/* The number of candidates with a vote. */
PB_API size_t pb_voter_count(const pb_voter *voter);

/* Writes up to `limit` candidates, heaviest first. Ties go to the higher candidate: of two steps, the newer. */
PB_API pb_status pb_voter_rank(const pb_voter *voter, pb_tally *tallies, size_t limit, size_t *count);

PB_END_DECLARATIONS

#endif
