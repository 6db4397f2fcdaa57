/* judge MAP ACTIVITY...
 *
 * Prints how a run stands among the cases of a saved map, and what may follow it. */
#include "program.h"

int main(int argc, char **argv) {
    require(argc > 2, "usage", "judge MAP ACTIVITY...");
    size_t size, length = (size_t)argc - 2;
    uint32_t *activities = parse_tokens(argv + 2, length);
    pb_window run = {activities, length};

    void *bytes = read_file(argv[1], &size);
    pb_case_map *map;
    const char *reason = NULL;
    pb_status status = pb_case_map_load(bytes, size, NULL, &map, &reason);
    require(status != PB_BAD_FORMAT, argv[1], reason);
    check(status);

    pb_verdict verdict;
    check(pb_case_map_judge(map, run, true, &verdict));
    printf("%" PRIu32 " of %" PRIu32 " cases vouch for it, and it is on the map for %" PRIu32 " activities\n",
           verdict.support, verdict.known, verdict.followed);

    static pb_forecast forecast;
    check(pb_runs_predict(pb_case_map_runs(map), run, NULL, &forecast));
    for (pb_prediction *next = forecast.predictions; next < forecast.predictions + forecast.count; next++)
        printf("%" PRIu32 " follows with %.6f\n", next->token, next->probability);
    pb_case_map_destroy(map);
    free(bytes);
    free(activities);
    return EXIT_SUCCESS;
}
