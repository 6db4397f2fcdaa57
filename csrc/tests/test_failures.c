/* Runs each scenario once for every allocation in it, failing that one, and once for every poll, stopping there. The
 * failed call is then made again: the scenario must reach the same result as it does undisturbed, and leak nothing. */
#include "kinds.h"

enum {
    STEPS = 1100,
    LONG_STEPS = 9000,
    VOCABULARY = 70,
    LIMIT = 20
};

/* A scenario returns a digest of everything that it saw. */
typedef uint32_t scenario(const pb_hooks *hooks, const uint32_t *stream);

static uint32_t digest(uint32_t so_far, double value) {
    return pb_hash_bytes(&value, sizeof value, so_far);
}

static uint32_t digest_matches(uint32_t seen, const pb_match *matches, size_t count) {
    CHECK(count > 0);
    for (size_t i = 0; i < count; i++) seen = digest(digest(seen, matches[i].score), matches[i].end);
    return seen;
}

static uint32_t use_localizer(const pb_hooks *hooks, const uint32_t *stream) {
    pb_localizer_options options = pb_localizer_defaults();
    options.contexts[0] = 2; /* A single token then has no column, and is scanned for. */
    options.contexts[1] = 3;
    options.column_count = 2;
    options.grid_check = true;
    pb_localizer *localizer;
    RETRY(pb_localizer_create(&options, hooks, &localizer));
    RETRY(pb_localizer_extend(localizer, stream, 20));
    RETRY(pb_localizer_remove(localizer, 7));
    pb_localizer_truncate(localizer, 6);
    RETRY(pb_localizer_extend(localizer, stream + 6, STEPS - 6));
    RETRY(pb_localizer_remove(localizer, 700));

    uint32_t damaged[12], seen = digest(0, (double)pb_localizer_measure(localizer).distinct_tokens);
    memcpy(damaged, stream + 500, sizeof damaged);
    damaged[4] = VOCABULARY;
    pb_window windows[] = {{damaged, 12}, {stream + 502, 10}, {stream, 1}};
    pb_match matches[LIMIT];
    size_t count;
    for (int w = 0; w < 3; w++) {
        RETRY(pb_localizer_localize(localizer, windows[w], matches, LIMIT, &count));
        seen = digest_matches(seen, matches, count);
    }
    static pb_forecast forecast;
    RETRY(pb_localizer_predict(localizer, windows[1], &forecast));
    CHECK(forecast.count > 0 && forecast.predictions->token == stream[512]);
    RETRY(pb_localizer_consensus(localizer, windows, 2, matches, LIMIT, &count));
    pb_localizer_destroy(localizer);
    return digest_matches(seen, matches, count);
}

static uint32_t use_column(const pb_hooks *hooks, const uint32_t *stream) {
    pb_column *column;
    pb_column_options options = {{0, 2, 3, 300, 300}, 4, 3};
    RETRY(pb_column_create(&options, hooks, &column));
    for (size_t i = 0; i < 300; i++) RETRY(pb_column_step(column, stream[i], stream + i + 1, 1));
    pb_place place;
    size_t count;
    RETRY(pb_column_localize(column, stream + 290, 10, &place, 1, &count));
    CHECK(count == 1 && place.last_seen == 300);
    pb_column_stats stats = pb_column_measure(column);
    pb_column_destroy(column);
    return digest(digest(place.location, (double)stats.index.pruned), (double)stats.grid.full_cells);
}

static uint32_t use_small_parts(const pb_hooks *hooks, const uint32_t *stream) {
    pb_hitters *hitters;
    pb_grid *grid;
    pb_voter *voter;
    RETRY(pb_hitters_create(4, hooks, &hitters));
    RETRY(pb_grid_create(8, 8, 4, PB_GRID_DENSE, hooks, &grid));
    RETRY(pb_voter_create(hooks, &voter));
    for (size_t i = 0; i < STEPS; i++) RETRY(pb_voter_vote(voter, stream[i], 1));
    pb_tally winner;
    size_t count;
    RETRY(pb_voter_rank(voter, &winner, 1, &count));
    CHECK(pb_voter_count(voter) == VOCABULARY);
    double probabilities[STEPS];
    RETRY(pb_foresee(stream, STEPS, 3, hooks, probabilities));
    pb_hitters_destroy(hitters);
    pb_grid_destroy(grid);
    pb_voter_destroy(voter);
    return pb_hash_bytes(probabilities, sizeof probabilities, digest(winner.candidate, winner.share));
}

/* The stream, cut into cases of `size` activities, of which the second is running. */
static uint32_t use_cases_of(size_t size, size_t steps, const pb_hooks *hooks, const uint32_t *stream) {
    static uint32_t tokens[LONG_STEPS], numbers[LONG_STEPS];
    static pb_forecast forecast;
    for (size_t i = 0; i < steps; i++) tokens[i] = i % (size + 1) && i + 1 < steps ? stream[i] : PB_BOUNDARY;
    pb_runs runs = {tokens, steps};
    pb_window run = {tokens + 1, size};
    pb_case_map *map;
    pb_verdict verdict;
    size_t count;
    RETRY(pb_case_map_create(runs, &(uint32_t){1}, 1, hooks, &map));
    RETRY(pb_case_map_judge(map, run, true, &verdict));
    CHECK(verdict.support > 0 && verdict.followed == size);
    RETRY(pb_case_map_judge_case(map, 0, true, &verdict));
    RETRY(pb_case_map_supports(map, numbers));
    CHECK(numbers[0] == verdict.support);
    RETRY(pb_case_map_compare(map, (pb_window){tokens + 1, 5}, numbers));
    uint32_t seen = pb_hash_combine(numbers, pb_case_map_count(map), verdict.location);
    pb_case_map_destroy(map);
    RETRY(pb_runs_find(runs, run, hooks, numbers, 1, &count));
    RETRY(pb_runs_predict(runs, (pb_window){tokens + 1, 3}, hooks, &forecast));
    CHECK(count == 1 && forecast.count > 0);
    return digest(seen, forecast.predictions->probability);
}

static uint32_t use_cases(const pb_hooks *hooks, const uint32_t *stream) {
    return use_cases_of(9, STEPS, hooks, stream);
}

static uint32_t save_and_load_each_kind(const pb_hooks *hooks, const uint32_t *stream) {
    uint32_t seen = 0;
    for (const kind *k = kinds; k < kinds + KINDS; k++) {
        void *object;
        RETRY(k->create(hooks, &object));
        for (size_t i = 0; i < (k == &kinds[KINDS - 1] ? 3 : 100); i++) RETRY(k->update(object, stream[i]));
        saved s = save(k, object);
        k->destroy(object);
        RETRY(k->load(s.bytes, s.size, hooks, &object, NULL));
        seen = pb_hash_bytes(s.bytes, s.size, seen);
        CHECK(are_equal(s, save(k, object)));
        k->destroy(object);
    }
    return seen;
}

/* The scenarios from here on are long enough to be polled. */
static uint32_t reload(const kind *k, void *object, const pb_hooks *hooks, uint32_t seen) {
    saved s = save(k, object);
    k->destroy(object);
    RETRY(k->load(s.bytes, s.size, hooks, &object, NULL));
    k->destroy(object);
    seen = pb_hash_bytes(s.bytes, s.size, seen);
    free(s.bytes);
    return seen;
}

static uint32_t use_long_localizer(const pb_hooks *hooks, const uint32_t *stream) {
    pb_localizer_options options = pb_localizer_defaults();
    options.column_count = 2;
    options.grid_check = true;
    pb_localizer *localizer;
    OK(pb_localizer_create(&options, hooks, &localizer));
    RETRY(extend_localizer_to(localizer, stream, LONG_STEPS));
    uint32_t damaged[300];
    memcpy(damaged, stream + 500, sizeof damaged);
    damaged[40] = VOCABULARY;
    pb_window views[] = {{damaged, 300}, {stream + 600, 200}};
    pb_match matches[LIMIT];
    size_t count;
    RETRY(pb_localizer_consensus(localizer, views, 2, matches, LIMIT, &count));
    return reload(&kinds[1], localizer, hooks, digest_matches(0, matches, count));
}

static uint32_t scan_a_long_log(const pb_hooks *hooks, const uint32_t *stream) {
    (void)stream;
    static uint32_t same[LONG_STEPS], ends[LONG_STEPS];
    pb_localizer_options options = pb_localizer_defaults();
    pb_localizer *localizer;
    OK(pb_localizer_create(&options, hooks, &localizer));
    RETRY(extend_localizer_to(localizer, same, LONG_STEPS));
    size_t count;
    RETRY(pb_localizer_occurrences(localizer, (pb_window){same, 5}, LONG_STEPS, ends, LONG_STEPS, &count));
    pb_localizer_destroy(localizer);
    return pb_hash_combine(ends, count, 0);
}

static uint32_t use_long_column(const pb_hooks *hooks, const uint32_t *stream) {
    pb_column_options options = pb_column_defaults();
    pb_column *column;
    OK(pb_column_create(&options, hooks, &column));
    RETRY(extend_column_to(column, stream, LONG_STEPS));
    pb_place place;
    size_t count;
    RETRY(pb_column_localize(column, stream, 100, &place, 1, &count));
    CHECK(count == 1 && place.last_seen == 100);
    return reload(&kinds[0], column, hooks, place.location);
}

static uint32_t use_long_cases(const pb_hooks *hooks, const uint32_t *stream) {
    return use_cases_of(LONG_STEPS / 2, LONG_STEPS, hooks, stream);
}

static uint32_t use_long_arrays(const pb_hooks *hooks, const uint32_t *stream) {
    static double probabilities[LONG_STEPS];
    static size_t rows[LONG_STEPS];
    static int64_t sums[LONG_STEPS];
    pb_matrix matrix = {(const int8_t *)stream, LONG_STEPS, sizeof *stream};
    RETRY(pb_foresee(stream, LONG_STEPS, 2, hooks, probabilities));
    RETRY(pb_nearest_dot(matrix, matrix.values, LONG_STEPS, hooks, rows, sums));
    return pb_hash_bytes(probabilities, sizeof probabilities, pb_hash_bytes(rows, sizeof rows, 0));
}

static uint32_t run_under(host *h, scenario *run, const uint32_t *stream) {
    pb_hooks hooks = hooks_of(h);
    uint32_t seen = run(&hooks, stream);
    CHECK(h->bytes == 0 && h->allocations >= h->doomed_allocation && h->polls >= h->doomed_poll);
    return seen;
}

static size_t fail_each_allocation(scenario *run, const uint32_t *stream) {
    host calm = {0};
    uint32_t expected = run_under(&calm, run, stream);
    CHECK(calm.allocations > 0);
    for (size_t doomed = 1; doomed <= calm.allocations; doomed++)
        CHECK(run_under(&(host){.doomed_allocation = doomed}, run, stream) == expected);
    return calm.allocations;
}

static size_t stop_at_each_poll(scenario *run, const uint32_t *stream) {
    host calm = {0};
    uint32_t expected = run_under(&calm, run, stream);
    CHECK(calm.polls > 0);
    for (size_t doomed = 1; doomed <= calm.polls; doomed++) {
        host h = {.doomed_poll = doomed};
        size_t before = retries;
        CHECK(run_under(&h, run, stream) == expected);
        CHECK(retries == before + 1); /* the stop reached the caller */
    }
    return calm.polls;
}

int main(void) {
    uint32_t *stream = random_tokens(LONG_STEPS, VOCABULARY);
    scenario *short_ones[] = {use_localizer, use_column, use_small_parts, use_cases, save_and_load_each_kind};
    scenario *long_ones[] = {use_long_localizer, scan_a_long_log, use_long_column, use_long_cases, use_long_arrays};
    size_t allocations = 0, polls = 0;
    for (int i = 0; i < 5; i++) {
        allocations += fail_each_allocation(short_ones[i], stream);
        polls += stop_at_each_poll(long_ones[i], stream);
    }
    printf("failed each of %zu allocations, and stopped at each of %zu polls\n", allocations, polls);
    free(stream);
    return 0;
}
