/* The vector functions above their kernels, which test_kernels.c covers. */
#include "check.h"

static int8_t *random_vector(size_t count, int spread) {
    int8_t *values = malloc(count + !count);
    CHECK(values);
    for (size_t i = 0; i < count; i++) values[i] = (int8_t)((int)random_below(2 * (size_t)spread) - spread);
    return values;
}

/* The list is sorted, ties included, and no row outside it would come before its last. */
static void check_best(const int64_t *costs, size_t count, const size_t *rows, size_t k) {
    size_t ahead = 0;
    for (size_t i = 1; i < k; i++)
        CHECK(costs[rows[i - 1]] < costs[rows[i]] || (costs[rows[i - 1]] == costs[rows[i]] && rows[i - 1] < rows[i]));
    for (size_t r = 0; k > 0 && r < count; r++)
        ahead += costs[r] < costs[rows[k - 1]] || (costs[r] == costs[rows[k - 1]] && r <= rows[k - 1]);
    CHECK(ahead == k);
}

static void the_nearest_rows_come_in_order(size_t count, size_t width, int spread) {
    int8_t *values = random_vector(count * width, spread), *query = random_vector(width, spread);
    pb_matrix matrix = {values, count, width};
    size_t k = random_below(count + 1), *rows = calloc(k + !k, sizeof *rows);
    int64_t *sums = calloc(k + !k, sizeof *sums), *costs = calloc(count + !count, sizeof *costs);

    for (size_t i = 0; i < count * width; i++) costs[i / width] += abs(values[i] - query[i % width]);
    OK(pb_nearest_l1(matrix, query, NULL, k, NULL, rows, sums));
    check_best(costs, count, rows, k);
    for (size_t i = 0; i < k; i++)
        CHECK(sums[i] == costs[rows[i]] && sums[i] == pb_l1_distance(values + rows[i] * width, query, NULL, width));

    memset(costs, 0, count * sizeof *costs);
    for (size_t i = 0; i < count * width; i++) costs[i / width] -= values[i] * query[i % width];
    OK(pb_nearest_dot(matrix, query, k, NULL, rows, sums));
    check_best(costs, count, rows, k);
    for (size_t i = 0; i < k; i++)
        CHECK(sums[i] == -costs[rows[i]] && sums[i] == pb_dot(values + rows[i] * width, query, width));

    CHECK(pb_nearest_dot(matrix, query, count + 1, NULL, rows, sums) == PB_INVALID_ARGUMENT);
    free(values), free(query), free(rows), free(sums), free(costs);
}

static void small_vectors_give_what_one_can_work_out(void) {
    int8_t a[] = {100, -128, 3}, b[] = {100, 1, -4}, result[3];
    pb_add(a, b, 3, result);
    CHECK(!memcmp(result, (int8_t[]){127, -127, -1}, 3));
    pb_subtract(a, b, 3, result);
    CHECK(!memcmp(result, (int8_t[]){0, -127, 7}, 3));
    CHECK(!pb_in_box(a, a, b, NULL, 3) && pb_in_box(a, a, b, (uint8_t[]){1, 1, 0}, 3));
    OK(pb_permute(a, (uint32_t[]){2, 0, 1}, 3, result));
    CHECK(!memcmp(result, (int8_t[]){3, 100, -128}, 3));
    CHECK(pb_permute(a, (uint32_t[]){2, 0, 2}, 3, result) == PB_INVALID_ARGUMENT);
    CHECK(pb_permute(a, (uint32_t[]){3, 0, 1}, 3, result) == PB_INVALID_ARGUMENT);
}

int main(void) {
    for (int trial = 0; trial < 200; trial++)
        the_nearest_rows_come_in_order(random_below(trial % 10 ? 30 : 3000), random_below(80), trial % 2 ? 2 : 128);
    for (int trial = 0; trial < 3; trial++) the_nearest_rows_come_in_order(4, 140000, 128);
    small_vectors_give_what_one_can_work_out();
    return 0;
}
