#include <stdlib.h>

#include "allocate.h"
#include "kernels.h"
#include "murmur.h"

static void hash(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes) {
    for (size_t i = 0; i < count; i++) hashes[i] = pb_murmur_u32(values[i], seed);
}

static void combine(const uint32_t *values, size_t count, uint32_t *hashes) {
    for (size_t i = 0; i < count; i++) hashes[i] = pb_murmur_u32(values[i], hashes[i]);
}

static size_t fill_band(const pb_band *band, int32_t *cells) {
    const pb_band b = *band; /* a copy, which the stores below cannot alias */
    size_t best = 0;
    int32_t left = INT32_MIN / 2, greatest = INT32_MIN;
    for (size_t i = 0; i < b.count; i++) {
        int32_t paired = b.above[i] + (b.text[i] == b.token ? b.reward : -b.replace);
        cells[i] = left = pb_larger(pb_larger(paired, b.above[i + 1] - b.insert), left - b.drop);
        if (left > greatest) {
            greatest = left;
            best = i;
        }
    }
    return best;
}

static size_t find_last(const uint32_t *log, size_t starts, const pb_probes *probes) {
    for (; starts > 0; starts--) {
        uint32_t differences = 0;
        for (int p = 0; p < PB_PROBES; p++) differences |= log[starts - 1 + probes->offsets[p]] ^ probes->tokens[p];
        if (!differences) break;
    }
    return starts;
}

/* The loops below have no branches, so that compilers vectorise them for whatever the machine has. */
static int32_t distance(const int8_t *a, const int8_t *b, size_t dimensions) {
    int32_t sum = 0;
    for (size_t i = 0; i < dimensions; i++) sum += abs(a[i] - b[i]);
    return sum;
}

static int32_t masked_distance(const int8_t *a, const int8_t *b, const uint8_t *mask, size_t dimensions) {
    int32_t sum = 0;
    for (size_t i = 0; i < dimensions; i++) sum += (uint8_t)(abs(a[i] - b[i]) & -(mask[i] != 0));
    return sum;
}

static void distances(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums) {
    const size_t width = matrix.dimensions;
    for (size_t r = 0; r < matrix.rows; r++) {
        const int8_t *row = matrix.values + r * width;
        sums[r] = mask ? masked_distance(row, query, mask, width) : distance(row, query, width);
    }
}

static void products(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *sums) {
    (void)mask;
    for (size_t r = 0; r < matrix.rows; r++) {
        const int8_t *row = matrix.values + r * matrix.dimensions;
        int32_t sum = 0;
        for (size_t i = 0; i < matrix.dimensions; i++) sum += row[i] * query[i];
        sums[r] = sum;
    }
}

static bool in_box(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask,
                   size_t dimensions) {
    int outside = 0;
    for (size_t i = 0; i < dimensions; i++)
        outside |= ((vector[i] < low[i]) | (vector[i] > high[i])) & (!mask || mask[i]);
    return !outside;
}

static void add(const int8_t *a, const int8_t *b, bool negate, size_t dimensions, int8_t *result) {
    for (size_t i = 0; i < dimensions; i++) {
        int sum = negate ? a[i] - b[i] : a[i] + b[i];
        result[i] = (int8_t)(sum > INT8_MAX ? INT8_MAX : sum < -INT8_MAX ? -INT8_MAX : sum);
    }
}

const pb_kernels pb_portable_kernels = {
    "portable", hash, combine, fill_band, find_last, distances, products, in_box, add,
};
