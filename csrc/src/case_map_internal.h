/* What a map of cases holds. case_map.c counts, and judge.c reads the counts.
 *
 * Activities are numbered from 1. The end of a case is activity 0, so that every rule holds for it too. */
#ifndef PB_CASE_MAP_INTERNAL_H
#define PB_CASE_MAP_INTERNAL_H

#include "pace.h"
#include "pybrain/case_map.h"
#include "table.h"

enum {
    PB_END = 0,
    PB_PREREQUISITES = 64, /* only this many activities, the commonest, can be found lacking before another */
    PB_LEVELS = 8,         /* level n > 0 ignores the activities that vary in at least 1 case in 2^n */
};

typedef struct {
    uint64_t print; /* a tally's is the sum of its activities'. Unlike cells, prints do not collide in practice */
    uint32_t token;
    uint32_t move;      /* the cell that it leads to from the origin */
    uint32_t column;    /* its rank by the number of cases that have it, or PB_PREREQUISITES */
    uint32_t level;     /* the first that ignores it, or PB_LEVELS */
    uint32_t most;      /* the most times that one case has it */
    uint32_t *at_least; /* [n]: the cases that have it more than n times, for n < most */
} pb_activity;

typedef struct {
    uint32_t activity, times, first; /* the position of its first time */
} pb_occurrence;

/* A run of numbered activities, with PB_END last if it has ended, and its tally in order of first occurrence. */
typedef struct {
    const uint32_t *run;
    const pb_occurrence *tally;
    uint32_t length, distinct;
    uint32_t cases;
} pb_variant;

typedef struct {
    uint32_t cases;
    uint32_t variant; /* 1 + the latest that was counted */
} pb_succession;

struct pb_case_map {
    pb_hooks hooks;
    uint32_t *tokens;
    size_t length;

    uint32_t *variant_of; /* for each case */
    size_t case_count;
    pb_variant *variants;
    size_t variant_count;
    uint32_t *numbered; /* the variants' runs */
    size_t numbered_count;
    pb_occurrence *tallies;

    pb_table numbers; /* token -> activity */
    pb_activity *activities;
    size_t activity_count, activity_capacity;
    uint32_t *repeats; /* every `at_least` */

    size_t columns;
    uint32_t commonest[PB_PREREQUISITES]; /* the activity of each column */
    uint32_t *without; /* [activity][column]: the cases that first have the activity without that other before it */

    pb_table succession_numbers; /* two activities -> 1 + a place in `successions`. A run starts after PB_END */
    pb_succession *successions;
    size_t succession_capacity;
    uint32_t lone_cases; /* those with a succession that no other case has */

    pb_table endings;             /* a level's print of a tally -> the cases that ended with it */
    uint32_t varying[PB_LEVELS];  /* of the activities that a level is the first to ignore, the least number of cases
                                     that vary in one. 0 if there is none */
    pb_grid *grid;
};

static inline bool pb_has_ended(const pb_variant *variant) {
    return variant->run[variant->length - 1] == PB_END;
}

/* Moves wrap at the edges of the grid, which is 65,536 on a side. */
static inline uint32_t pb_moved(uint32_t location, uint32_t move) {
    return ((location & 0xffff0000u) + (move & 0xffff0000u)) | ((location + move) & 0xffff);
}

/* Turns a number for each variant into one for each case, in place: no case comes before its variant. */
static inline void pb_spread_to_cases(const pb_case_map *map, uint32_t *numbers) {
    for (size_t i = map->case_count; i > 0; i--) numbers[i - 1] = numbers[map->variant_of[i - 1]];
}

/* Writes the tally of the variant's run, and points the variant at it. `places` has a zero for each activity, before
 * and after. */
void pb_take_tally(pb_variant *variant, pb_occurrence *tally, uint32_t *places);

/* The print of the variant's tally at each level. */
void pb_print_levels(const pb_case_map *map, const pb_variant *variant, uint64_t prints[PB_LEVELS]);

#endif
