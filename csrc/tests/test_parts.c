/* The parts of a column. The Python tests compare them with models; these run them under the sanitizers. */
#include <math.h>

#include "check.h"
#include "table.h"

static void a_table_equals_an_array_through_claims_and_removals(void) {
    enum {
        KEYS = 300
    };
    pb_hooks hooks = pb_hooks_or_default(NULL);
    pb_table table = {0};
    uint32_t model[KEYS] = {0};
    for (uint32_t turn = 1; turn < 50000; turn++) {
        uint32_t key = random_below(KEYS);
        CHECK(pb_table_get(&table, pb_pair(key % 7, key)) == model[key]);
        if (model[key] && random_below(2)) {
            pb_table_remove(&table, pb_pair(key % 7, key));
            model[key] = 0;
        } else {
            OK(pb_table_reserve(&table, &hooks, 1));
            *pb_table_claim(&table, pb_pair(key % 7, key)) = model[key] = turn;
        }
    }
    pb_table_release(&table, &hooks);
}

static void a_new_hitter_inherits_the_count_of_the_last(void) {
    pb_hitters *hitters;
    pb_hitter top[2];
    CHECK(pb_hitters_create(0, NULL, &hitters) == PB_INVALID_ARGUMENT);
    OK(pb_hitters_create(2, NULL, &hitters));
    OK(pb_hitters_update(hitters, 7, 3));
    OK(pb_hitters_update(hitters, 8, 2));
    OK(pb_hitters_update(hitters, 9, 2));
    CHECK(pb_hitters_update(hitters, 9, NAN) == PB_INVALID_ARGUMENT);
    CHECK(pb_hitters_top(hitters, top) == 2 && top[0].token == 9 && top[0].count == 4 && top[1].token == 7);
    pb_hitters_destroy(hitters);
}

static void dense_equals_sparse(void) {
    pb_grid *dense, *sparse;
    CHECK(pb_grid_create(0, 1, 1, PB_GRID_DENSE, NULL, &dense) == PB_INVALID_ARGUMENT);
    CHECK(pb_grid_create(PB_MAX_SIDE, PB_MAX_SIDE, 4, PB_GRID_DENSE, NULL, &dense) == PB_TOO_LARGE);
    OK(pb_grid_create(13, 7, 3, PB_GRID_DENSE, NULL, &dense));
    OK(pb_grid_create(13, 7, 3, PB_GRID_SPARSE, NULL, &sparse));
    for (int turn = 0; turn < 3000; turn++) {
        uint32_t location = random_below(UINT32_MAX), token = random_below(6);
        OK(pb_grid_update(dense, location, token, 1));
        OK(pb_grid_update_many(sparse, &location, &token, 1));
        pb_hitter a[3], b[3];
        location = random_below(UINT32_MAX);
        size_t count = pb_grid_top(dense, location, a);
        CHECK(count == pb_grid_top(sparse, location, b));
        for (size_t i = 0; i < count; i++) CHECK(a[i].token == b[i].token && a[i].count == b[i].count);
        CHECK(pb_grid_measure(dense).full_cells == pb_grid_measure(sparse).full_cells);
    }
    pb_grid_destroy(dense);
    pb_grid_destroy(sparse);
}

static void an_index_keeps_its_bound_and_its_favourite(void) {
    pb_index *index;
    pb_sighting seen[20];
    OK(pb_index_create(20, NULL, &index));
    for (uint64_t step = 1; step <= 5000; step++)
        OK(pb_index_update(index, random_below(3), step % 5 ? 1 + random_below(1000) : 0, step));
    for (uint32_t token = 0; token < 3; token++) {
        CHECK(pb_index_count(index, token) == 20);
        pb_index_sightings(index, token, seen);
        CHECK(seen[0].location == 0);
        for (int i = 1; i < 20; i++) CHECK(seen[i].count <= seen[i - 1].count);
    }
    CHECK(pb_index_count(index, 3) == 0 && pb_index_measure(index).locations == 60);
    pb_index_destroy(index);
}

static void a_displacement_follows_its_formula(void) {
    for (int trial = 0; trial < 20000; trial++) {
        pb_path_options path = {random_below(UINT32_MAX), 2, 1 + random_below(trial % 2 ? 5 : PB_MAX_STEP), 1, 1};
        uint32_t tokens[] = {0, random_below(100), random_below(100)}, choices = 2 * path.max_step + 1;
        uint32_t hash = pb_hash_u32(pb_hash_combine(tokens + 1, 2, path.seed), path.seed);
        pb_move move;
        OK(pb_displacement(&path, tokens, 3, &move));
        CHECK(move.dx == (int32_t)(hash % choices) - (int32_t)path.max_step);
        CHECK(move.dy == (int32_t)((hash >> 16) % choices) - (int32_t)path.max_step);
    }
}

static void a_column_finds_a_past_window(void) {
    enum {
        STEPS = 3000
    };
    pb_column *column;
    uint32_t *stream = random_tokens(STEPS, 100);
    OK(pb_column_create(&(pb_column_options){{5, 2, 3, 200, 200}, 4, 500}, NULL, &column));
    OK(pb_column_extend(column, stream, STEPS));
    for (size_t end = 8; end <= STEPS; end += 17) {
        pb_place place;
        size_t count;
        OK(pb_column_localize(column, stream + end - 8, 8, &place, 1, &count));
        CHECK(count == 1 && place.last_seen == end && place.score == 1);
    }
    CHECK(pb_grid_measure(pb_column_grid(column)).used_cells == pb_column_measure(column).grid.used_cells);
    CHECK(pb_index_measure(pb_column_index(column)).tokens == 100);
    pb_column_destroy(column);
    free(stream);
}

static void a_break_in_a_pattern_is_the_least_foreseen(void) {
    uint32_t tokens[300];
    double probabilities[300];
    for (uint32_t i = 0; i < 300; i++) tokens[i] = i == 200 ? 0 : i % 3;
    OK(pb_foresee(tokens, 300, 4, NULL, probabilities));
    for (int i = 0; i < 300; i++) CHECK(probabilities[i] <= 1 && probabilities[i] >= probabilities[200]);
    CHECK(probabilities[200] > 0 && probabilities[199] > 0.99);
}

static void every_status_has_its_own_message(void) {
    for (pb_status a = PB_OK; a <= PB_BAD_FORMAT + 1; a++)
        for (pb_status b = PB_OK; b < a; b++) CHECK(strcmp(pb_status_message(a), pb_status_message(b)));
}

int main(void) {
    CHECK(!strcmp(pb_version(), PB_VERSION) && strlen(pb_simd_level()) > 0);
    every_status_has_its_own_message();
    a_table_equals_an_array_through_claims_and_removals();
    a_new_hitter_inherits_the_count_of_the_last();
    dense_equals_sparse();
    an_index_keeps_its_bound_and_its_favourite();
    a_displacement_follows_its_formula();
    a_column_finds_a_past_window();
    a_break_in_a_pattern_is_the_least_foreseen();
    return 0;
}
