/* The voter as the searches use it: on the stack, and ranked lazily since they look at only the leaders. */
#ifndef PB_VOTER_INTERNAL_H
#define PB_VOTER_INTERNAL_H

#include "pybrain/voter.h"
#include "table.h"

typedef struct {
    uint32_t candidate;
    uint32_t note; /* the caller's own, from the candidate's first vote */
    double weight;
} pb_ballot;

/* Empty when zeroed but for the hooks. */
struct pb_voter {
    pb_hooks hooks;
    pb_ballot *ballots;
    size_t count, capacity;
    pb_table numbers; /* candidate -> 1 + its place in `ballots` */
    double total;
};

pb_status pb_voter_cast(pb_voter *voter, pb_ballot ballot);
double pb_voter_weight(const pb_voter *voter, uint32_t candidate);

/* Ends the voting. From then on only pb_voter_take_leader and pb_voter_release may be called. */
void pb_voter_close(pb_voter *voter);

/* Removes the leading ballot and returns it. One must be left. */
pb_ballot pb_voter_take_leader(pb_voter *voter);

/* Frees what the voter holds, leaving it empty. */
void pb_voter_release(pb_voter *voter);

#endif
