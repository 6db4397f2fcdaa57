/* Votes for the ends of a window. There are many, and most are for an end that gets no other, so they are put in a
 * voter as they come and counted by sorting: a table would miss the cache for each. */
#ifndef PB_BALLOTS_H
#define PB_BALLOTS_H

#include "voter_internal.h"

/* One vote's share among `count`. It is rounded so that sums are exact, and equal votes tie in any order. */
static inline double pb_ballots_share(size_t count) {
    return (double)((UINT64_C(1) << 32) / count) * 0x1p-32;
}

/* Makes room for more ballots, which the caller appends. */
pb_status pb_ballots_reserve(pb_voter *voter, size_t extra);

/* Leaves one ballot for each end, with the least of its notes, and closes the voter. Gaps scatter a window's votes over
 * nearby ends, so an end weighs its own votes and also all those of its district of 8 ends and of the two beside it. */
pb_status pb_ballots_count(pb_voter *voter);

#endif
