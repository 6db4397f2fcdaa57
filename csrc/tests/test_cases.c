/* The map of cases and prediction on a worked example. tests/memory/test_case_map.py holds them to their rules. */
#include "kinds.h"

#define B PB_BOUNDARY
#define RUN(...) ((pb_window){(uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})

static const uint32_t TOKENS[] = {B, 1, 2, 4, B, 1, 2, 4, B, 1, 2, 3, 4, B, 1, 2, 3, 4, B, 1, 2, B};
static const pb_runs RUNS = {TOKENS, sizeof TOKENS / sizeof *TOKENS};
static const uint32_t RUNNING[] = {4};

static void a_run_is_judged_by_its_rarest_trait(const pb_case_map *map) {
    pb_verdict v;
    OK(pb_case_map_judge(map, RUN(1, 2, 3, 4), true, &v));
    CHECK(v.known == 5 && v.support == 2 && v.trait == PB_TRAIT_TALLY && v.followed == 4);
    OK(pb_case_map_judge(map, RUN(1, 3, 4), true, &v));
    CHECK(v.support == 0 && v.trait == PB_TRAIT_PREREQUISITE && v.position == 1 && v.lacking == 2 && v.followed == 1);
    OK(pb_case_map_judge(map, RUN(1, 2, 9), false, &v));
    CHECK(v.support == 0 && v.trait == PB_TRAIT_ACTIVITY && v.position == 2);
    pb_hitter top[PB_CASE_MAP_K];
    CHECK(pb_grid_top(pb_case_map_grid(map), v.location, top) == 2 && top[0].token == 3 && top[1].count == 2);
    OK(pb_case_map_judge_case(map, 4, false, &v));
    CHECK(v.known == 4 && v.support == 4);
    OK(pb_case_map_judge_case(map, 4, true, &v));
    CHECK(v.support == 0 && v.position == 2);
}

static void nothing_crosses_a_boundary(void) {
    static pb_forecast forecast;
    uint32_t ends[5];
    size_t count;
    OK(pb_runs_find(RUNS, RUN(4, 1), NULL, ends, 5, &count));
    CHECK(count == 0);
    OK(pb_runs_find(RUNS, RUN(2, 4, B), NULL, ends, 5, &count));
    CHECK(count == 2 && ends[0] == 9 && ends[1] == 5);
    OK(pb_runs_predict(RUNS, RUN(4), NULL, &forecast));
    CHECK(forecast.count == 0);
    OK(pb_runs_predict(RUNS, RUN(1, 2), NULL, &forecast));
    pb_prediction first = *forecast.predictions;
    CHECK(forecast.count == 2 && first.token == 3 && first.probability == 0.5 && forecast.steps[first.first] == 12);
}

static void what_is_ill_formed_is_refused(const pb_case_map *map) {
    static pb_forecast forecast;
    pb_case_map *made;
    pb_verdict v;
    const pb_runs logs[] = {{NULL, 0}, {TOKENS + 1, 4}, {TOKENS, 4}, {(uint32_t[]){B, 1, B, B}, 4}};
    for (size_t i = 0; i < sizeof logs / sizeof *logs; i++)
        CHECK(pb_case_map_create(logs[i], NULL, 0, NULL, &made) == PB_INVALID_ARGUMENT);
    CHECK(pb_case_map_create(RUNS, (uint32_t[]){2, 1}, 2, NULL, &made) == PB_INVALID_ARGUMENT);
    CHECK(pb_case_map_create(RUNS, (uint32_t[]){5}, 1, NULL, &made) == PB_INVALID_ARGUMENT);
    CHECK(pb_case_map_judge(map, (pb_window){NULL, 0}, true, &v) == PB_INVALID_ARGUMENT);
    CHECK(pb_case_map_judge(map, RUN(9, B), true, &v) == PB_INVALID_ARGUMENT);
    CHECK(pb_case_map_judge_case(map, 5, true, &v) == PB_INVALID_ARGUMENT);
    CHECK(pb_runs_predict(RUNS, RUN(1, B), NULL, &forecast) == PB_INVALID_ARGUMENT);
    CHECK(pb_runs_find(RUNS, (pb_window){NULL, 0}, NULL, NULL, 0, &(size_t){0}) == PB_INVALID_ARGUMENT);
}

int main(void) {
    pb_case_map *map;
    OK(pb_case_map_create(RUNS, RUNNING, 1, NULL, &map));
    a_run_is_judged_by_its_rarest_trait(map);
    nothing_crosses_a_boundary();
    what_is_ill_formed_is_refused(map);
    pb_case_map_destroy(map);
    return 0;
}
