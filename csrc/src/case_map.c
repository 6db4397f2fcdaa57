/* Laying out a map of cases. Cases with the same run are one variant, which each pass below reads once. */
#include <string.h>

#include "case_map_internal.h"
#include "grid_internal.h"
#include "path_internal.h"

enum {
    RARELY = 100, /* an activity that varies in less than one case of so many is never ignored */
};

static const pb_path_options PATH = {0, 1, PB_MAX_STEP, PB_MAX_SIDE, PB_MAX_SIDE};

/* The finalizer of SplitMix64. */
static uint64_t scatter(uint64_t number) {
    number += 0x9e3779b97f4a7c15u;
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9u;
    number = (number ^ number >> 27) * 0x94d049bb133111ebu;
    return number ^ number >> 31;
}

void pb_take_tally(pb_variant *variant, pb_occurrence *tally, uint32_t *places) {
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < variant->length; i++) {
        uint32_t *place = &places[variant->run[i]];
        if (!*place) {
            tally[distinct] = (pb_occurrence){variant->run[i], 0, i};
            *place = ++distinct;
        }
        tally[*place - 1].times++;
    }
    for (size_t i = 0; i < distinct; i++) places[tally[i].activity] = 0;
    variant->tally = tally;
    variant->distinct = distinct;
}

void pb_print_levels(const pb_case_map *map, const pb_variant *variant, uint64_t prints[PB_LEVELS]) {
    uint64_t dropped[PB_LEVELS + 1] = {0};
    for (const pb_occurrence *seen = variant->tally; seen < variant->tally + variant->distinct; seen++)
        dropped[map->activities[seen->activity].level] += seen->times * map->activities[seen->activity].print;
    uint64_t kept = 0;
    for (size_t level = PB_LEVELS; level > 0; level--) prints[level - 1] = (kept += dropped[level]) + (level - 1);
}

static pb_status copy_runs(pb_case_map *map, pb_runs runs) {
    if (runs.length > PB_MAX_LOG) return PB_TOO_LARGE;
    if (runs.length == 0 || runs.tokens[0] != PB_BOUNDARY || runs.tokens[runs.length - 1] != PB_BOUNDARY)
        return PB_INVALID_ARGUMENT;
    if (!(map->tokens = pb_allocate(&map->hooks, runs.length, sizeof *map->tokens))) return PB_NO_MEMORY;
    memcpy(map->tokens, runs.tokens, runs.length * sizeof *map->tokens);
    map->length = runs.length;
    for (size_t i = 1; i < runs.length; i++) map->case_count += runs.tokens[i] == PB_BOUNDARY;
    return PB_OK;
}

/* Until they are numbered, a variant's run is that of its first case. */
static pb_status add_case(pb_case_map *map, pb_table *hashes, size_t number, pb_variant run, uint64_t hash) {
    PB_TRY(pb_table_reserve(hashes, &map->hooks, 1));
    for (;; hash++) {
        uint32_t *found = pb_table_claim(hashes, hash);
        if (!*found) {
            map->variants[map->variant_count++] = run;
            map->numbered_count += run.length;
            *found = (uint32_t)map->variant_count;
        }
        pb_variant *variant = &map->variants[*found - 1];
        if (variant->length == run.length && !memcmp(variant->run, run.run, run.length * sizeof *run.run)) {
            variant->cases++;
            map->variant_of[number] = *found - 1;
            return PB_OK;
        }
    }
}

static pb_status group_cases(pb_case_map *map, pb_window running, pb_table *hashes, pb_pace *pace) {
    map->variant_of = pb_allocate(&map->hooks, map->case_count, sizeof *map->variant_of);
    map->variants = pb_allocate(&map->hooks, map->case_count, sizeof *map->variants);
    if (!map->variant_of || !map->variants) return PB_NO_MEMORY;
    const uint32_t *run = map->tokens + 1;
    size_t listed = 0;
    for (size_t number = 0; number < map->case_count; number++) {
        bool is_running = listed < running.length && running.tokens[listed] == number;
        uint64_t hash = is_running;
        uint32_t length = 0;
        for (; run[length] != PB_BOUNDARY; length++) hash = (hash + run[length] + 1) * 0x9e3779b97f4a7c15u;
        if (length == 0) return PB_INVALID_ARGUMENT;
        PB_TRY(add_case(map, hashes, number, (pb_variant){.run = run, .length = length + !is_running}, hash));
        PB_TRY(pb_spend(pace, length));
        listed += is_running;
        run += length + 1;
    }
    return listed == running.length ? PB_OK : PB_INVALID_ARGUMENT;
}

static pb_status add_activity(pb_case_map *map, uint32_t token) {
    PB_TRY(pb_table_reserve(&map->numbers, &map->hooks, 1));
    pb_activity *grown =
        pb_grow(&map->hooks, map->activities, &map->activity_capacity, map->activity_count + 1, sizeof *grown);
    if (!grown) return PB_NO_MEMORY;
    map->activities = grown;
    if (token != PB_BOUNDARY) *pb_table_claim(&map->numbers, token) = (uint32_t)map->activity_count;
    grown[map->activity_count++] = (pb_activity){
        .print = scatter(token), .token = token, .move = pb_path_advance(&PATH, 0, &token, 1), .level = PB_LEVELS};
    return PB_OK;
}

static pb_status number_activities(pb_case_map *map, pb_pace *pace) {
    PB_TRY(add_activity(map, PB_BOUNDARY));
    uint32_t *next = map->numbered = pb_allocate(&map->hooks, map->numbered_count, sizeof *next);
    if (!next) return PB_NO_MEMORY;
    for (pb_variant *v = map->variants; v < map->variants + map->variant_count; next += v++->length) {
        for (size_t i = 0; i < v->length; i++) {
            if ((next[i] = pb_table_get(&map->numbers, v->run[i])) || v->run[i] == PB_BOUNDARY) continue;
            next[i] = (uint32_t)map->activity_count;
            PB_TRY(add_activity(map, v->run[i]));
        }
        v->run = next;
        PB_TRY(pb_spend(pace, v->length));
    }
    return PB_OK;
}

/* `places` has a zero for each activity. */
static pb_status take_tallies(pb_case_map *map, uint32_t *places, pb_pace *pace) {
    pb_occurrence *next = map->tallies = pb_allocate(&map->hooks, map->numbered_count, sizeof *next);
    if (!next) return PB_NO_MEMORY;
    for (pb_variant *v = map->variants; v < map->variants + map->variant_count; v++) {
        pb_take_tally(v, next, places);
        for (; next < v->tally + v->distinct; next++)
            if (next->times > map->activities[next->activity].most) map->activities[next->activity].most = next->times;
        PB_TRY(pb_spend(pace, v->length));
    }
    return PB_OK;
}

static pb_status count_repeats(pb_case_map *map, pb_pace *pace) {
    pb_activity *const all = map->activities, *const last = all + map->activity_count;
    all[PB_END].most = 1; /* also if no case has ended */
    size_t total = 0;
    for (pb_activity *activity = all; activity < last; activity++) total += activity->most;
    uint32_t *next = map->repeats = pb_allocate_zeroed(&map->hooks, total, sizeof *next);
    if (!next) return PB_NO_MEMORY;
    for (pb_activity *activity = all; activity < last; next += activity++->most) activity->at_least = next;
    for (const pb_variant *v = map->variants; v < map->variants + map->variant_count; v++) {
        for (size_t i = 0; i < v->distinct; i++) all[v->tally[i].activity].at_least[v->tally[i].times - 1] += v->cases;
        PB_TRY(pb_spend(pace, v->distinct));
    }
    for (pb_activity *activity = all; activity < last; activity++)
        for (size_t n = activity->most - 1; n > 0; n--) activity->at_least[n - 1] += activity->at_least[n];
    return PB_OK;
}

/* Of activities that are equally common, the first to appear. */
static void choose_columns(pb_case_map *map) {
    pb_activity *all = map->activities;
    uint32_t *leaders = map->commonest;
    for (uint32_t activity = 1; activity < map->activity_count; activity++) {
        size_t rank = map->columns;
        map->columns += rank < PB_PREREQUISITES;
        for (; rank > 0 && *all[leaders[rank - 1]].at_least < *all[activity].at_least; rank--)
            if (rank < PB_PREREQUISITES) leaders[rank] = leaders[rank - 1];
        if (rank < PB_PREREQUISITES) leaders[rank] = activity;
    }
    for (size_t activity = 0; activity < map->activity_count; activity++) all[activity].column = PB_PREREQUISITES;
    for (uint32_t column = 0; column < map->columns; column++) all[leaders[column]].column = column;
}

static pb_status count_prerequisites(pb_case_map *map, pb_pace *pace) {
    choose_columns(map);
    const size_t columns = map->columns;
    map->without = pb_allocate_zeroed(&map->hooks, map->activity_count, pb_max(columns, 1) * sizeof *map->without);
    if (!map->without) return PB_NO_MEMORY;
    for (const pb_variant *v = map->variants; v < map->variants + map->variant_count; v++) {
        uint32_t lacking[PB_PREREQUISITES + 1]; /* the variant's cases, until the column's activity has been met */
        for (size_t column = 0; column < columns; column++) lacking[column] = v->cases;
        for (size_t i = 0; i < v->distinct; i++) {
            uint32_t *row = map->without + v->tally[i].activity * columns;
            for (size_t column = 0; column < columns; column++) row[column] += lacking[column];
            lacking[map->activities[v->tally[i].activity].column] = 0;
        }
        PB_TRY(pb_spend(pace, v->distinct));
    }
    return PB_OK;
}

static pb_status add_succession(pb_case_map *map, uint64_t pair, uint32_t *number) {
    size_t count = map->succession_numbers.count;
    PB_TRY(pb_table_reserve(&map->succession_numbers, &map->hooks, 1));
    pb_succession *grown = pb_grow(&map->hooks, map->successions, &map->succession_capacity, count + 1, sizeof *grown);
    if (!grown) return PB_NO_MEMORY;
    map->successions = grown;
    grown[count] = (pb_succession){0};
    *number = *pb_table_claim(&map->succession_numbers, pair) = (uint32_t)count + 1;
    return PB_OK;
}

static pb_status count_successions(pb_case_map *map, pb_pace *pace) {
    for (uint32_t place = 1; place <= map->variant_count; place++) {
        const pb_variant *v = &map->variants[place - 1];
        for (uint32_t i = 0, before = PB_END; i < v->length; before = v->run[i++]) {
            uint32_t number = pb_table_get(&map->succession_numbers, pb_pair(before, v->run[i]));
            if (!number) PB_TRY(add_succession(map, pb_pair(before, v->run[i]), &number));
            pb_succession *seen = &map->successions[number - 1];
            *seen = (pb_succession){seen->cases + (seen->variant == place ? 0 : v->cases), place};
        }
        PB_TRY(pb_spend(pace, v->length));
    }
    /* Successions are numbered as they first appear, so the lone ones come in the order of their variants. */
    for (size_t i = 0, latest = 0; i < map->succession_numbers.count; i++) {
        if (map->successions[i].cases > 1 || map->successions[i].variant == latest) continue;
        latest = map->successions[i].variant;
        map->lone_cases++;
    }
    return PB_OK;
}

/* Counts the ended cases by their prints at level 0, or else at every other level that ignores something more. */
static pb_status count_endings(pb_case_map *map, bool exactly, pb_pace *pace) {
    for (const pb_variant *v = map->variants; v < map->variants + map->variant_count; v++) {
        if (!pb_has_ended(v)) continue;
        uint64_t prints[PB_LEVELS];
        pb_print_levels(map, v, prints);
        PB_TRY(pb_table_reserve(&map->endings, &map->hooks, PB_LEVELS));
        for (size_t level = 0; level < PB_LEVELS; level++)
            if (exactly ? level == 0 : map->varying[level]) *pb_table_claim(&map->endings, prints[level]) += v->cases;
        PB_TRY(pb_spend(pace, v->distinct));
    }
    return PB_OK;
}

/* Ended cases that differ only in how often they have one activity form a group. Those that do not have it as often as
 * most of their group vary in it. `groups` holds for each the most cases so far that agree, and the tallies done. */
static pb_status count_varying(pb_case_map *map, uint32_t *varying, pb_table *groups, pb_pace *pace) {
    for (const pb_variant *v = map->variants; v < map->variants + map->variant_count; v++) {
        if (!pb_has_ended(v)) continue;
        uint64_t prints[PB_LEVELS];
        pb_print_levels(map, v, prints);
        if (pb_table_get(groups, *prints)) continue;
        PB_TRY(pb_table_reserve(groups, &map->hooks, v->distinct));
        uint32_t cases = *pb_table_claim(groups, *prints) = pb_table_get(&map->endings, *prints);
        for (const pb_occurrence *seen = v->tally; seen->activity != PB_END; seen++) {
            const pb_activity *activity = &map->activities[seen->activity];
            uint64_t rest = *prints - seen->times * activity->print;
            uint32_t *group = pb_table_claim(groups, rest - activity->print);
            uint32_t most = *group ? *group : pb_table_get(&map->endings, rest);
            varying[seen->activity] += most < cases ? most : cases;
            *group = most > cases ? most : cases;
        }
        PB_TRY(pb_spend(pace, v->distinct));
    }
    return PB_OK;
}

static void choose_levels(pb_case_map *map, const uint32_t *varying) {
    uint64_t ended = *map->activities[PB_END].at_least;
    for (size_t activity = 1; activity < map->activity_count; activity++) {
        uint64_t cases = varying[activity];
        if (cases < 2 || cases * RARELY < ended) continue;
        uint32_t level = 1;
        while (cases << level < ended) level++;
        map->activities[activity].level = level;
        if (!map->varying[level] || cases < map->varying[level]) map->varying[level] = (uint32_t)cases;
    }
}

static pb_status walk_grid(pb_case_map *map, pb_pace *pace) {
    PB_TRY(pb_grid_create(PATH.width, PATH.height, PB_CASE_MAP_K, PB_GRID_SPARSE, &map->hooks, &map->grid));
    for (const pb_variant *v = map->variants; v < map->variants + map->variant_count; v++) {
        PB_TRY(pb_grid_reserve(map->grid, v->length));
        for (uint32_t i = 0, location = 0; i < v->length; i++) {
            const pb_activity *activity = &map->activities[v->run[i]];
            pb_grid_write(map->grid, location, activity->token, v->cases);
            location = pb_moved(location, activity->move);
            PB_TRY(pb_spend(pace, 1));
        }
    }
    return PB_OK;
}

/* The caller releases the scratch. */
static pb_status lay_out(pb_case_map *map, pb_runs runs, pb_window running, pb_table *table, uint32_t **zeros) {
    pb_pace pace = {.hooks = &map->hooks};
    PB_TRY(copy_runs(map, runs));
    PB_TRY(group_cases(map, running, table, &pace));
    pb_table_release(table, &map->hooks);
    PB_TRY(number_activities(map, &pace));
    if (!(*zeros = pb_allocate_zeroed(&map->hooks, map->activity_count, sizeof **zeros))) return PB_NO_MEMORY;
    PB_TRY(take_tallies(map, *zeros, &pace));
    PB_TRY(count_repeats(map, &pace));
    PB_TRY(count_prerequisites(map, &pace));
    PB_TRY(count_successions(map, &pace));
    PB_TRY(count_endings(map, true, &pace));
    PB_TRY(count_varying(map, *zeros, table, &pace));
    choose_levels(map, *zeros);
    PB_TRY(count_endings(map, false, &pace));
    return walk_grid(map, &pace);
}

pb_status pb_case_map_create(pb_runs runs, const uint32_t *running, size_t running_count, const pb_hooks *hooks,
                             pb_case_map **map) {
    pb_hooks chosen = pb_hooks_or_default(hooks);
    pb_case_map *made = pb_allocate(&chosen, 1, sizeof *made);
    if (!made) return PB_NO_MEMORY;
    *made = (pb_case_map){.hooks = chosen};
    pb_table table = {0};
    uint32_t *zeros = NULL;
    pb_status status = lay_out(made, runs, (pb_window){running, running_count}, &table, &zeros);
    pb_table_release(&table, &chosen);
    pb_release(&chosen, zeros);
    if (status == PB_OK)
        *map = made;
    else
        pb_case_map_destroy(made);
    return status;
}

void pb_case_map_destroy(pb_case_map *map) {
    if (!map) return;
    void *blocks[] = {map->tokens,     map->variant_of, map->variants, map->numbered,   map->tallies,
                      map->activities, map->repeats,    map->without,  map->successions};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) pb_release(&map->hooks, blocks[i]);
    pb_table_release(&map->numbers, &map->hooks);
    pb_table_release(&map->succession_numbers, &map->hooks);
    pb_table_release(&map->endings, &map->hooks);
    pb_grid_destroy(map->grid);
    pb_release(&map->hooks, map);
}

size_t pb_case_map_count(const pb_case_map *map) {
    return map->case_count;
}

pb_runs pb_case_map_runs(const pb_case_map *map) {
    return (pb_runs){map->tokens, map->length};
}

const pb_grid *pb_case_map_grid(const pb_case_map *map) {
    return map->grid;
}
