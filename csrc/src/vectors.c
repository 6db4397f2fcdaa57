#include "pybrain/vectors.h"

#include <string.h>

#include "allocate.h"
#include "kernels.h"
#include "pace.h"

enum {
    BLOCK_ROWS = 1024 /* how many rows a search measures at once */
};

/* Rows too wide for a kernel are measured piece by piece. */
static void measure(pb_row_kernel *kernel, pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums) {
    if (matrix.rows > 0 && matrix.dimensions > 0 && matrix.dimensions <= PB_KERNEL_DIMENSIONS) {
        kernel(matrix, query, mask, sums);
        return;
    }
    for (size_t row = 0; row < matrix.rows; row++) {
        sums[row] = 0;
        for (size_t i = 0; i < matrix.dimensions; i += PB_KERNEL_DIMENSIONS) {
            pb_matrix piece = {matrix.values + row * matrix.dimensions + i, 1,
                               pb_min(matrix.dimensions - i, PB_KERNEL_DIMENSIONS)};
            int64_t sum;
            kernel(piece, query + i, mask ? mask + i : NULL, &sum);
            sums[row] += sum;
        }
    }
}

void pb_l1_distances(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *distances) {
    measure(pb_best_kernels()->distances, matrix, query, mask, distances);
}

int64_t pb_l1_distance(const int8_t *a, const int8_t *b, const uint8_t *mask, size_t dimensions) {
    int64_t distance;
    pb_l1_distances((pb_matrix){a, 1, dimensions}, b, mask, &distance);
    return distance;
}

int64_t pb_dot(const int8_t *a, const int8_t *b, size_t dimensions) {
    int64_t product;
    measure(pb_best_kernels()->products, (pb_matrix){a, 1, dimensions}, b, NULL, &product);
    return product;
}

bool pb_in_box(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask, size_t dimensions) {
    return dimensions == 0 || pb_best_kernels()->in_box(vector, low, high, mask, dimensions);
}

void pb_add(const int8_t *a, const int8_t *b, size_t dimensions, int8_t *result) {
    if (dimensions > 0) pb_best_kernels()->add(a, b, false, dimensions, result);
}

void pb_subtract(const int8_t *a, const int8_t *b, size_t dimensions, int8_t *result) {
    if (dimensions > 0) pb_best_kernels()->add(a, b, true, dimensions, result);
}

/* This has no SIMD form, since neither AVX2 nor AVX-512 can gather single bytes. */
pb_status pb_permute(const int8_t *vector, const uint32_t *order, size_t dimensions, int8_t *result) {
    int8_t *taken = result;
    if (dimensions > 0) memset(taken, 0, dimensions);
    for (size_t i = 0; i < dimensions; i++)
        if (order[i] >= dimensions || taken[order[i]]++) return PB_INVALID_ARGUMENT;
    for (size_t i = 0; i < dimensions; i++) result[i] = vector[order[i]];
    return PB_OK;
}

/* The best rows so far, kept in the caller's buffers as a heap with the worst on top. A lower cost is better. */
typedef struct {
    size_t *rows;
    int64_t *costs;
    size_t count;
} shortlist;

static bool is_worse(shortlist list, size_t place, size_t row, int64_t cost) {
    return list.costs[place] != cost ? list.costs[place] > cost : list.rows[place] > row;
}

static void replace_worst(shortlist list, size_t row, int64_t cost) {
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < list.count; place = child) {
        child += child + 1 < list.count && is_worse(list, child + 1, list.rows[child], list.costs[child]);
        if (!is_worse(list, child, row, cost)) break;
        list.rows[place] = list.rows[child];
        list.costs[place] = list.costs[child];
    }
    list.rows[place] = row;
    list.costs[place] = cost;
}

/* A row's cost is `sign` times its sum. Leaves the sums in the list, best first. */
static pb_status search(pb_row_kernel *kernel, int64_t sign, pb_matrix matrix, const int8_t *query, const uint8_t *mask,
                        const pb_hooks *hooks, shortlist list) {
    if (list.count > matrix.rows) return PB_INVALID_ARGUMENT;
    pb_pace pace = {.hooks = hooks};
    for (size_t i = 0; i < list.count; i++) {
        list.rows[i] = 0;
        list.costs[i] = INT64_MAX;
    }
    for (size_t first = 0; list.count > 0 && first < matrix.rows; first += BLOCK_ROWS) {
        int64_t sums[BLOCK_ROWS];
        pb_matrix block = {matrix.values, pb_min(matrix.rows - first, BLOCK_ROWS), matrix.dimensions};
        if (matrix.dimensions > 0) block.values += first * matrix.dimensions;
        measure(kernel, block, query, mask, sums);
        for (size_t i = 0; i < block.rows; i++)
            if (sign * sums[i] < list.costs[0]) replace_worst(list, first + i, sign * sums[i]);
        PB_TRY(pb_spend(&pace, block.rows * (1 + matrix.dimensions / 256)));
    }
    while (list.count > 0) {
        PB_TRY(pb_spend(&pace, 1));
        size_t last = --list.count, worst_row = list.rows[0];
        int64_t worst_cost = list.costs[0];
        replace_worst(list, list.rows[last], list.costs[last]);
        list.rows[last] = worst_row;
        list.costs[last] = sign * worst_cost;
    }
    return PB_OK;
}

pb_status pb_nearest_l1(pb_matrix matrix, const int8_t *query, const uint8_t *mask, size_t k, const pb_hooks *hooks,
                        size_t *rows, int64_t *distances) {
    return search(pb_best_kernels()->distances, 1, matrix, query, mask, hooks, (shortlist){rows, distances, k});
}

pb_status pb_nearest_dot(pb_matrix matrix, const int8_t *query, size_t k, const pb_hooks *hooks, size_t *rows,
                         int64_t *products) {
    return search(pb_best_kernels()->products, -1, matrix, query, NULL, hooks, (shortlist){rows, products, k});
}
