#include "kinds.h"

size_t retries;
static pb_hitter top[PB_MAX_K];

static pb_status create_column(const pb_hooks *hooks, void **object) {
    return pb_column_create(&(pb_column_options){{7, 3, 2, 200, 9}, 2, 5}, hooks, (pb_column **)object);
}

static pb_status update_column(void *column, uint32_t token) {
    return pb_column_step(column, token, &(uint32_t){token / 3}, 1);
}

static pb_status ask_column(const void *column, uint32_t token, double *answer) {
    pb_place place = {0};
    size_t count;
    pb_status status = pb_column_localize(column, (uint32_t[]){token, 1, 2, token}, 4, &place, 1, &count);
    *answer =
        place.score + place.location + (double)place.last_seen + (double)pb_column_measure(column).grid.full_cells;
    return status;
}

static pb_status create_localizer(const pb_hooks *hooks, void **object) {
    pb_localizer_options options = {{7, 3, 2, 200, 9}, 2, 2, {2, 4}, 100, 0, true};
    return pb_localizer_create(&options, hooks, (pb_localizer **)object);
}

static pb_status update_localizer(void *localizer, uint32_t token) {
    return pb_localizer_extend(localizer, &token, 1);
}

static pb_status ask_localizer(const void *localizer, uint32_t token, double *answer) {
    pb_match match = {0};
    size_t count;
    pb_status status = pb_localizer_localize(localizer, (pb_window){(uint32_t[]){token, 1, 2}, 3}, &match, 1, &count);
    *answer = match.score + match.location + match.end;
    return status;
}

static pb_status create_grid(const pb_hooks *hooks, void **object) {
    return pb_grid_create(5, 3, 3, PB_GRID_DENSE, hooks, (pb_grid **)object);
}

static pb_status update_grid(void *grid, uint32_t token) {
    return pb_grid_update(grid, pb_hash_u32(token, 0), token, 0.1);
}

static pb_status ask_grid(const void *grid, uint32_t token, double *answer) {
    *answer = pb_grid_top(grid, token, top) ? top->count + (double)pb_grid_measure(grid).full_cells : 0;
    return PB_OK;
}

static pb_status create_index(const pb_hooks *hooks, void **object) {
    return pb_index_create(3, hooks, (pb_index **)object);
}

static pb_status update_index(void *index, uint32_t token) {
    return pb_index_update(index, token % 7, token, pb_hash_u32(token, 0) % 3);
}

static pb_status ask_index(const void *index, uint32_t token, double *answer) {
    *answer = (double)(pb_index_count(index, token) + pb_index_measure(index).pruned);
    return PB_OK;
}

static pb_status create_hitters(const pb_hooks *hooks, void **object) {
    return pb_hitters_create(20, hooks, (pb_hitters **)object);
}

static pb_status update_hitters(void *hitters, uint32_t token) {
    return pb_hitters_update(hitters, token, 0.1);
}

static pb_status ask_hitters(const void *hitters, uint32_t token, double *answer) {
    *answer = token < pb_hitters_top(hitters, top) ? top[token].count + pb_hitters_k(hitters) : 0;
    return PB_OK;
}

static pb_status create_voter(const pb_hooks *hooks, void **object) {
    return pb_voter_create(hooks, (pb_voter **)object);
}

static pb_status update_voter(void *voter, uint32_t token) {
    return pb_voter_vote(voter, token, 0.1 + token);
}

static pb_status ask_voter(const void *voter, uint32_t token, double *answer) {
    pb_tally winner = {0};
    size_t count;
    pb_status status = pb_voter_rank(voter, &winner, 1, &count);
    *answer = winner.share + token;
    return status;
}

/* A map never changes, so its object is a box in which each update puts a new one. */
typedef struct {
    pb_case_map *map;
    const pb_hooks *hooks;
} box;

static pb_status boxed(pb_status status, box made, void **object) {
    if (status != PB_OK) return status;
    CHECK((*object = malloc(sizeof made)));
    *(box *)*object = made;
    return PB_OK;
}

static pb_status create_case(const pb_hooks *hooks, void **object) {
    box made = {NULL, hooks};
    pb_status status = pb_case_map_create((pb_runs){&(uint32_t){PB_BOUNDARY}, 1}, NULL, 0, hooks, &made.map);
    return boxed(status, made, object);
}

/* It keeps the latest few cases, and adds one that is running if the token is odd. */
static pb_status update_case(void *object, uint32_t token) {
    enum {
        KEPT = 60
    };
    box *b = object;
    pb_runs old = pb_case_map_runs(b->map);
    size_t first = old.length > KEPT ? old.length - KEPT : 0, length = 0;
    while (old.tokens[first] != PB_BOUNDARY) first++;
    uint32_t tokens[KEPT + 4], number = 0;
    for (size_t i = first; i < old.length; i++) number += (tokens[length++] = old.tokens[i]) == PB_BOUNDARY;
    memcpy(tokens + length, (uint32_t[]){1, token % 5, token % 3, PB_BOUNDARY}, 4 * sizeof *tokens);
    pb_case_map *map;
    pb_runs runs = {tokens, length + 4};
    pb_status status = pb_case_map_create(runs, &(uint32_t){number - 1}, token % 2, b->hooks, &map);
    if (status != PB_OK) return status;
    pb_case_map_destroy(b->map);
    b->map = map;
    return PB_OK;
}

static pb_status ask_case(const void *object, uint32_t token, double *answer) {
    const pb_case_map *map = ((const box *)object)->map;
    pb_verdict run = {0}, own = {0};
    pb_status status = pb_case_map_judge(map, (pb_window){(uint32_t[]){1, token % 6, 2}, 3}, true, &run);
    if (status == PB_OK && token < pb_case_map_count(map)) status = pb_case_map_judge_case(map, token, true, &own);
    *answer = (double)run.support + run.location + own.support + own.position;
    return status;
}

static pb_status save_case(const void *object, void *bytes, size_t capacity, size_t *size) {
    return pb_case_map_save(((const box *)object)->map, bytes, capacity, size);
}

static pb_status load_case(const void *bytes, size_t size, const pb_hooks *hooks, void **object, const char **reason) {
    box made = {NULL, hooks};
    pb_status status = pb_case_map_load(bytes, size, hooks, &made.map, reason);
    return boxed(status, made, object);
}

static void destroy_case(void *object) {
    pb_case_map_destroy(((box *)object)->map);
    free(object);
}

#define UNTYPED(name)                                                                                                  \
    static pb_status save_##name(const void *object, void *bytes, size_t capacity, size_t *size) {                     \
        return pb_##name##_save(object, bytes, capacity, size);                                                        \
    }                                                                                                                  \
    static pb_status load_##name(const void *bytes, size_t size, const pb_hooks *hooks, void **object,                 \
                                 const char **reason) {                                                                \
        return pb_##name##_load(bytes, size, hooks, (pb_##name **)object, reason);                                     \
    }                                                                                                                  \
    static void destroy_##name(void *object) {                                                                         \
        pb_##name##_destroy(object);                                                                                   \
    }
#define KIND(name)                                                                                                     \
    { #name, create_##name, update_##name, ask_##name, save_##name, load_##name, destroy_##name }

UNTYPED(column)
UNTYPED(localizer)
UNTYPED(grid)
UNTYPED(index)
UNTYPED(hitters)
UNTYPED(voter)

const kind kinds[KINDS] = {KIND(column),  KIND(localizer), KIND(grid), KIND(index),
                           KIND(hitters), KIND(voter),     KIND(case)};

saved save(const kind *k, const void *object) {
    saved s;
    size_t written;
    RETRY(k->save(object, NULL, 0, &s.size));
    CHECK((s.bytes = malloc(s.size)));
    RETRY(k->save(object, s.bytes, s.size, &written));
    CHECK(written == s.size);
    return s;
}

bool are_equal(saved a, saved b) {
    bool equal = a.size == b.size && !memcmp(a.bytes, b.bytes, a.size);
    free(a.bytes);
    free(b.bytes);
    return equal;
}

static void put(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

void repair_frame(const kind *k, saved s) {
    if (s.size < 28) return;
    memcpy(s.bytes, "\x89PBM\r\n\x1a\n", 8);
    put(s.bytes + 8, PB_FORMAT_VERSION, 4);
    put(s.bytes + 12, (uint64_t)(k - kinds) + 1, 4);
    put(s.bytes + 16, s.size, 8);
    put(s.bytes + s.size - 4, pb_hash_bytes(s.bytes, s.size - 4, 0), 4);
}

pb_status load_untrusted(const kind *k, saved s, const char **reason) {
    host h = {.most_bytes = 1 << 20};
    pb_hooks hooks = hooks_of(&h);
    void *object;
    *reason = NULL;
    pb_status status = k->load(s.bytes, s.size, &hooks, &object, reason);
    CHECK(status == PB_BAD_FORMAT ? *reason != NULL : status == PB_OK || status == PB_NO_MEMORY);
    if (status == PB_OK) {
        h.most_bytes = 0;
        saved again = save(k, object);
        CHECK(again.size == s.size && !memcmp(again.bytes, s.bytes, s.size));
        free(again.bytes);
        for (uint32_t token = 0; token < 12; token++) {
            OK(k->ask(object, token, &(double){0}));
            OK(k->update(object, token * token % 7));
        }
        k->destroy(object);
    }
    CHECK(h.bytes == 0);
    return status;
}
