/* The promises of base.h about threads, for the thread sanitizer to check. */
#include <pthread.h>

#include "kinds.h"

enum {
    THREADS = 8,
    STEPS = 6000,
    LENGTH = 12,
};

typedef struct {
    const uint32_t *stream;
    const pb_column *column; /* with the localizer, NULL for a thread that is to build its own */
    const pb_localizer *localizer;
    const pb_case_map *map;
    uint32_t digest;
} job;

static void build(const uint32_t *stream, pb_column **column, pb_localizer **localizer) {
    pb_column_options bare = pb_column_defaults();
    pb_localizer_options options = pb_localizer_defaults();
    options.grid_check = true;
    OK(pb_column_create(&bare, NULL, column));
    OK(pb_column_extend(*column, stream, STEPS));
    OK(pb_localizer_create(&options, NULL, localizer));
    OK(pb_localizer_extend(*localizer, stream, STEPS));
}

static uint32_t digest_of(saved s, uint32_t so_far) {
    so_far = pb_hash_bytes(s.bytes, s.size, so_far);
    free(s.bytes);
    return so_far;
}

static uint32_t ask_everything(const uint32_t *stream, const pb_column *column, const pb_localizer *localizer) {
    uint32_t digest = 0;
    for (size_t end = LENGTH; end < STEPS; end += 97) {
        uint32_t damaged[LENGTH], newest;
        memcpy(damaged, stream + end - LENGTH, sizeof damaged);
        damaged[5] = UINT32_MAX;
        pb_window views[] = {{damaged, LENGTH}, {stream + end - LENGTH, LENGTH}};
        pb_match match, agreed;
        pb_place place;
        size_t count, row;
        int64_t distance;
        OK(pb_localizer_localize(localizer, views[0], &match, 1, &count));
        OK(pb_localizer_consensus(localizer, views, 2, &agreed, 1, &count));
        OK(pb_localizer_occurrences(localizer, (pb_window){damaged, 1}, STEPS, &newest, 1, &count));
        OK(pb_column_localize(column, views[1].tokens, LENGTH, &place, 1, &count));
        pb_matrix matrix = {(const int8_t *)stream, STEPS / LENGTH, sizeof damaged};
        OK(pb_nearest_l1(matrix, (const int8_t *)damaged, NULL, 1, NULL, &row, &distance));
        CHECK(match.end == end && agreed.end == end && place.last_seen == end);
        digest = pb_hash_combine((uint32_t[]){match.location, place.location, newest, (uint32_t)row}, 4, digest);
    }
    return digest_of(save(&kinds[0], column), digest_of(save(&kinds[1], localizer), digest));
}

static pb_case_map *map_of(const uint32_t *stream) {
    uint32_t tokens[STEPS + 1];
    for (size_t i = 0; i <= STEPS; i++) tokens[i] = i % LENGTH ? stream[i] % 3 : PB_BOUNDARY;
    pb_case_map *map;
    OK(pb_case_map_create((pb_runs){tokens, STEPS + 1}, NULL, 0, NULL, &map));
    return map;
}

static uint32_t ask_cases(const pb_case_map *map) {
    uint32_t supports[STEPS / LENGTH], common[STEPS / LENGTH];
    pb_window run = {pb_case_map_runs(map).tokens + 1, LENGTH - 1};
    pb_verdict verdict;
    pb_forecast forecast;
    OK(pb_case_map_supports(map, supports));
    OK(pb_case_map_compare(map, run, common));
    OK(pb_case_map_judge(map, run, true, &verdict));
    OK(pb_runs_predict(pb_case_map_runs(map), run, NULL, &forecast));
    uint32_t digest = pb_hash_combine(common, STEPS / LENGTH, verdict.support + forecast.predictions->count);
    return pb_hash_combine(supports, STEPS / LENGTH, digest);
}

static void *work(void *argument) {
    job *j = argument;
    pb_column *column = NULL;
    pb_localizer *localizer = NULL;
    if (!j->column) build(j->stream, &column, &localizer);
    j->digest = ask_everything(j->stream, column ? column : j->column, localizer ? localizer : j->localizer);
    j->digest ^= ask_cases(j->map);
    pb_column_destroy(column);
    pb_localizer_destroy(localizer);
    return NULL;
}

static uint32_t run_together(job given) {
    pthread_t threads[THREADS];
    job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = given;
        CHECK(!pthread_create(&threads[i], NULL, work, &jobs[i]));
    }
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL) && jobs[i].digest == jobs[0].digest);
    return jobs[0].digest;
}

int main(void) {
    uint32_t *stream = random_tokens(STEPS, 100);
    pb_case_map *map = map_of(stream);
    uint32_t apart = run_together((job){stream, NULL, NULL, map, 0}); /* first, so that they race to probe the CPU */
    pb_column *column;
    pb_localizer *localizer;
    build(stream, &column, &localizer);
    CHECK(run_together((job){stream, column, localizer, map, 0}) == apart);
    CHECK((ask_everything(stream, column, localizer) ^ ask_cases(map)) == apart);
    pb_case_map_destroy(map);
    pb_column_destroy(column);
    pb_localizer_destroy(localizer);
    free(stream);
    return 0;
}
