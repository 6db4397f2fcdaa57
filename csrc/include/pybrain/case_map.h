/* The map of some known cases, against which a run is judged. It never changes.
 *
 * Every case starts at the origin of one grid, and each activity is a move. Moves add up in any order, so a cell stands
 * for what a case has done and how often, and its heavy hitters for what was done next: PB_BOUNDARY if the case ended.
 *
 * A new cell alone is no fault, since cases retry and interleave in ever new ways. A run is as usual as the rarest of
 * its traits: see pb_trait. For its tally, an activity's count is ignored if at least 2 cases and 1% vary in it. Two
 * tallies share a cell by a chance of 1 in 2^32, so the verdict is taken from 64-bit sums. */
#ifndef PYBRAIN_CASE_MAP_H
#define PYBRAIN_CASE_MAP_H

#include "pybrain/grid.h"
#include "pybrain/runs.h"

PB_BEGIN_DECLARATIONS

#define PB_CASE_MAP_K 4 /* the hitters in a cell of its grid */

/* What a run has in common with other cases. "It" is the activity at the verdict's `position`, or there the end. */
typedef enum {
    PB_TRAIT_ACTIVITY,     /* they have it too */
    PB_TRAIT_REPEATS,      /* they have it more than half as often */
    PB_TRAIT_PREREQUISITE, /* they too first have it without `lacking` before it */
    PB_TRAIT_SUCCESSION,   /* they too have it straight after the same activity, or at the start */
    PB_TRAIT_TALLY,        /* they ended with the same activities, as often, but for those in which cases often vary */
} pb_trait;

typedef struct {
    uint32_t known;    /* the cases that it was compared with */
    uint32_t support;  /* how many of them vouch for it. With 0 it is unusual */
    pb_trait trait;    /* the rarest, which sets the support */
    uint32_t sharing;  /* the known cases that have the trait */
    uint32_t position; /* where in the run the trait shows, from 0. The run's length stands for its end */
    uint32_t lacking;  /* for PB_TRAIT_PREREQUISITE */
    uint32_t followed; /* how many of its activities led to cells that known cases have reached */
    uint32_t location; /* the cell after those */
} pb_verdict;

typedef struct pb_case_map pb_case_map;

/* `running` lists, ascending, the cases that have not ended. Interruptible. PB_INVALID_ARGUMENT if that or the runs are
 * ill-formed; PB_TOO_LARGE past PB_MAX_LOG steps. */
PB_API pb_status pb_case_map_create(pb_runs runs, const uint32_t *running, size_t running_count, const pb_hooks *hooks,
                                    pb_case_map **map);
PB_API void pb_case_map_destroy(pb_case_map *map);

/* The number of cases. */
PB_API size_t pb_case_map_count(const pb_case_map *map);

/* These belong to the map and last as long as it does. */
PB_API pb_runs pb_case_map_runs(const pb_case_map *map);
PB_API const pb_grid *pb_case_map_grid(const pb_case_map *map);

/* Judges a whole run if it has `ended`, and otherwise the beginning of one. Interruptible. PB_INVALID_ARGUMENT if it is
 * empty or holds a boundary; PB_TOO_LARGE past PB_MAX_LOG steps. */
PB_API pb_status pb_case_map_judge(const pb_case_map *map, pb_window run, bool ended, pb_verdict *verdict);

/* The same for one of the map's own cases, against the others. PB_INVALID_ARGUMENT if there is no such case. */
PB_API pb_status pb_case_map_judge_case(const pb_case_map *map, size_t number, bool ended, pb_verdict *verdict);

/* Writes the support of each case, running or ended as it is, against the others. Interruptible. */
PB_API pb_status pb_case_map_supports(const pb_case_map *map, uint32_t *supports);

/* Writes for each case the length of the longest subsequence that it has in common with the run. Interruptible. */
PB_API pb_status pb_case_map_compare(const pb_case_map *map, pb_window run, uint32_t *common);

PB_END_DECLARATIONS

#endif
