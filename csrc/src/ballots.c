#include "ballots.h"

enum {
    DISTRICT_BITS = 3,
    MANY = 1 << 17, /* more ballots are merged as they come, so that their memory is bounded by the ends */
    DIGIT_BITS = 7,
    DIGITS = 1 << DIGIT_BITS,
};

/* One pass of a radix sort. */
static void sort_by_digit(const pb_ballot *from, size_t count, unsigned shift, pb_ballot *to) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i].candidate >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++) to[starts[(from[i].candidate >> shift) % DIGITS]++] = from[i];
}

/* Joins sorted ballots, of which there is at least one, by their ends. Returns how many ends there are. */
static size_t join(const pb_ballot *sorted, size_t count, pb_ballot *ends) {
    pb_ballot *last = ends;
    *last = *sorted;
    for (const pb_ballot *next = sorted + 1; next < sorted + count; next++) {
        if (next->candidate == last->candidate) {
            last->weight += next->weight;
            last->note = (uint32_t)pb_min(last->note, next->note);
        } else {
            *++last = *next;
        }
    }
    return (size_t)(last - ends) + 1;
}

/* Leaves one ballot for each end, in ascending order. */
static pb_status merge(pb_voter *voter) {
    pb_ballot *from = voter->ballots, *room = pb_allocate(&voter->hooks, voter->count, sizeof *room), *to = room;
    if (!room) return PB_NO_MEMORY;
    uint64_t bits = 0;
    for (size_t i = 0; i < voter->count; i++) bits |= from[i].candidate;
    for (unsigned shift = 0; bits >> shift; shift += DIGIT_BITS) {
        sort_by_digit(from, voter->count, shift, to);
        pb_ballot *sorted = to;
        to = from;
        from = sorted;
    }
    voter->count = join(from, voter->count, voter->ballots);
    pb_release(&voter->hooks, room);
    return PB_OK;
}

pb_status pb_ballots_reserve(pb_voter *voter, size_t extra) {
    if (extra <= voter->capacity - voter->count) return PB_OK;
    if (voter->count > MANY) PB_TRY(merge(voter));
    pb_ballot *ballots =
        pb_grow(&voter->hooks, voter->ballots, &voter->capacity, 2 * voter->count + extra, sizeof *ballots);
    if (!ballots) return PB_NO_MEMORY;
    voter->ballots = ballots;
    return PB_OK;
}

static void add_districts(const pb_ballot *ends, size_t count, pb_ballot *pooled) {
    double nearby = 0; /* the weight of ends[first..stop) */
    for (size_t i = 0, first = 0, stop = 0; i < count; i++) {
        uint32_t own = ends[i].candidate >> DISTRICT_BITS;
        while (stop < count && ends[stop].candidate >> DISTRICT_BITS <= own + 1) nearby += ends[stop++].weight;
        while ((ends[first].candidate >> DISTRICT_BITS) + 1 < own) nearby -= ends[first++].weight;
        pooled[i] = (pb_ballot){ends[i].candidate, ends[i].note, ends[i].weight + nearby};
    }
}

pb_status pb_ballots_count(pb_voter *voter) {
    if (voter->count == 0) return PB_OK;
    PB_TRY(merge(voter));
    pb_ballot *pooled = pb_allocate(&voter->hooks, voter->count, sizeof *pooled);
    if (!pooled) return PB_NO_MEMORY;
    add_districts(voter->ballots, voter->count, pooled);
    pb_release(&voter->hooks, voter->ballots);
    voter->ballots = pooled;
    voter->capacity = voter->count;
    pb_voter_close(voter);
    return PB_OK;
}
