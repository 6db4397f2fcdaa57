/* Judging a run by the counts of a map of cases. */
#include <string.h>

#include "case_map_internal.h"

enum {
    STRAY = 1000, /* a way that less than one case of so many has gone vouches only for the very same tally */
};

/* A run on trial. If it is one of the map's own cases, it has to be taken off the counts that it is in. */
typedef struct {
    const pb_case_map *map;
    const pb_variant *variant;
    uint32_t own, own_end; /* 1 if its activities were counted, and 1 if its end was */
    pb_verdict verdict;
} trial;

static uint32_t others(const trial *t, uint32_t cases, uint32_t activity) {
    return cases - (activity == PB_END ? t->own_end : t->own);
}

/* Some trait of a long run is rare by chance, so each counts for as many cases as the run has distinct activities. */
static uint64_t weighed(const trial *t, uint32_t cases) {
    return (uint64_t)cases * t->variant->distinct;
}

static bool note(trial *t, uint64_t support, pb_trait trait, uint32_t sharing, uint32_t position) {
    pb_verdict *v = &t->verdict;
    if (support > v->support || (support == v->support && position >= v->position)) return false;
    *v = (pb_verdict){v->known, (uint32_t)support, trait, sharing, position, 0, 0, 0};
    return true;
}

static void check_prerequisites(trial *t, pb_occurrence seen, const uint32_t *met) {
    const size_t columns = t->map->columns;
    const uint32_t *row = t->map->without + seen.activity * columns;
    uint32_t least = UINT32_MAX;
    for (size_t column = 0; column < columns; column++)
        least = (row[column] | met[column]) < least ? row[column] | met[column] : least;
    uint32_t cases = others(t, least, seen.activity);
    if (least == UINT32_MAX || !note(t, weighed(t, cases), PB_TRAIT_PREREQUISITE, cases, seen.first)) return;
    size_t column = 0;
    while ((row[column] | met[column]) != least) column++;
    t->verdict.lacking = t->map->activities[t->map->commonest[column]].token;
}

static void check_activities(trial *t) {
    uint32_t met[PB_PREREQUISITES + 1] = {0}; /* all ones in the columns of the activities so far */
    for (const pb_occurrence *seen = t->variant->tally; seen < t->variant->tally + t->variant->distinct; seen++) {
        const pb_activity *activity = &t->map->activities[seen->activity];
        uint32_t cases = others(t, *activity->at_least, seen->activity), half = seen->times / 2;
        note(t, weighed(t, cases), PB_TRAIT_ACTIVITY, cases, seen->first);
        cases = half < activity->most ? others(t, activity->at_least[half], seen->activity) : 0;
        note(t, weighed(t, cases), PB_TRAIT_REPEATS, cases, seen->first);
        check_prerequisites(t, *seen, met);
        met[activity->column] = UINT32_MAX;
    }
}

static uint32_t count_succession(const trial *t, uint32_t position) {
    const uint32_t *run = t->variant->run;
    uint32_t number =
        pb_table_get(&t->map->succession_numbers, pb_pair(position ? run[position - 1] : PB_END, run[position]));
    return number ? others(t, t->map->successions[number - 1].cases, run[position]) : 0;
}

/* Where known cases have successions of their own, they vouch for a new one. None does for a new way to end. */
static void check_successions(trial *t) {
    uint32_t lone = t->map->lone_cases > t->own ? t->map->lone_cases - t->own : 0;
    uint32_t length = t->variant->length - pb_has_ended(t->variant);
    for (uint32_t i = 0; i < length && weighed(t, lone) <= t->verdict.support; i++) {
        uint32_t cases = count_succession(t, i);
        note(t, weighed(t, cases > lone ? cases : lone), PB_TRAIT_SUCCESSION, cases, i);
    }
    if (length == t->variant->length) return;
    uint32_t cases = count_succession(t, length);
    note(t, weighed(t, cases), PB_TRAIT_SUCCESSION, cases, length);
}

static void check_tally(trial *t) {
    const pb_case_map *map = t->map;
    uint64_t prints[PB_LEVELS];
    pb_print_levels(map, t->variant, prints);
    uint32_t best = pb_table_get(&map->endings, *prints) - t->own_end;
    uint32_t ended = *map->activities[PB_END].at_least;
    for (size_t level = 1; level < PB_LEVELS; level++) {
        if (map->varying[level] <= best + t->own_end) continue;
        uint64_t cases = pb_table_get(&map->endings, prints[level]);
        if (cases >= 2 + t->own_end && (cases - t->own_end) * STRAY >= ended)
            best = (uint32_t)pb_max(best, pb_min((size_t)cases, map->varying[level]) - t->own_end);
    }
    note(t, best, PB_TRAIT_TALLY, best, t->variant->length - 1);
}

static pb_verdict weigh(const pb_case_map *map, const pb_variant *variant, bool own, bool own_end) {
    uint32_t known = (uint32_t)map->case_count - own;
    trial t = {map, variant, own, own_end, {known, known, PB_TRAIT_ACTIVITY, known, 0, 0, 0, 0}};
    if (variant->length == 0) return t.verdict;
    check_activities(&t);
    if (pb_has_ended(variant)) check_tally(&t);
    check_successions(&t);
    return t.verdict;
}

/* The weights of a cell's hitters add up to the cases that went on from it or ended in it, whichever it keeps. */
static pb_status follow(const pb_case_map *map, pb_window run, size_t own_cells, pb_verdict *verdict) {
    pb_pace pace = {.hooks = &map->hooks};
    for (size_t i = 0; i < run.length && run.tokens[i] != PB_END; i++) {
        uint32_t location = pb_moved(verdict->location, map->activities[run.tokens[i]].move);
        pb_hitter top[PB_CASE_MAP_K];
        double cases = 0;
        for (size_t n = pb_grid_top(map->grid, location, top); n > 0; n--) cases += top[n - 1].count;
        if (cases <= (i + 1 < own_cells)) break;
        verdict->followed++;
        verdict->location = location;
        PB_TRY(pb_spend(&pace, 1));
    }
    return PB_OK;
}

/* `run` has room for one more activity. `own` is the variant that it was counted as, or NULL. */
static pb_status judge(const pb_case_map *map, uint32_t *run, size_t length, bool ended, const pb_variant *own,
                       pb_verdict *verdict) {
    run[length] = PB_END;
    pb_variant variant = {.run = run, .length = (uint32_t)length + ended};
    pb_occurrence *tally = pb_allocate(&map->hooks, pb_min(variant.length, map->activity_count), sizeof *tally);
    uint32_t *places = pb_allocate_zeroed(&map->hooks, map->activity_count, sizeof *places);
    pb_status status = tally && places ? PB_OK : PB_NO_MEMORY;
    if (status == PB_OK) {
        pb_take_tally(&variant, tally, places);
        *verdict = weigh(map, &variant, own != NULL, own && pb_has_ended(own));
        status = follow(map, (pb_window){run, length}, own ? own->length : 0, verdict);
    }
    pb_release(&map->hooks, tally);
    pb_release(&map->hooks, places);
    return status;
}

pb_status pb_case_map_judge(const pb_case_map *map, pb_window run, bool ended, pb_verdict *verdict) {
    if (run.length > PB_MAX_LOG) return PB_TOO_LARGE;
    if (run.length == 0) return PB_INVALID_ARGUMENT;
    for (size_t i = 0; i < run.length; i++)
        if (run.tokens[i] == PB_BOUNDARY) return PB_INVALID_ARGUMENT;
    uint32_t *numbered = pb_allocate(&map->hooks, run.length + 1, sizeof *numbered), length = 0;
    if (!numbered) return PB_NO_MEMORY;
    while (length < run.length && (numbered[length] = pb_table_get(&map->numbers, run.tokens[length]))) length++;

    /* An activity that no case has settles the matter, unless something before it does. */
    pb_status status = judge(map, numbered, length, ended && length == run.length, NULL, verdict);
    if (status == PB_OK && length < run.length && verdict->support > 0)
        *verdict = (pb_verdict){verdict->known, .trait = PB_TRAIT_ACTIVITY, .position = length,
                                .followed = verdict->followed, .location = verdict->location};
    pb_release(&map->hooks, numbered);
    return status;
}

pb_status pb_case_map_judge_case(const pb_case_map *map, size_t number, bool ended, pb_verdict *verdict) {
    if (number >= map->case_count) return PB_INVALID_ARGUMENT;
    const pb_variant *own = &map->variants[map->variant_of[number]];
    size_t length = own->length - pb_has_ended(own);
    uint32_t *numbered = pb_allocate(&map->hooks, length + 1, sizeof *numbered);
    if (!numbered) return PB_NO_MEMORY;
    pb_status status = judge(map, memcpy(numbered, own->run, length * sizeof *numbered), length, ended, own, verdict);
    pb_release(&map->hooks, numbered);
    return status;
}

pb_status pb_case_map_supports(const pb_case_map *map, uint32_t *supports) {
    pb_pace pace = {.hooks = &map->hooks};
    for (size_t number = 0; number < map->variant_count; number++) {
        const pb_variant *variant = &map->variants[number];
        supports[number] = weigh(map, variant, true, pb_has_ended(variant)).support;
        PB_TRY(pb_spend(&pace, variant->length));
    }
    pb_spread_to_cases(map, supports);
    return PB_OK;
}
