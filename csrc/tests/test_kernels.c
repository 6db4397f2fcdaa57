#include "allocate.h"
#include "check.h"
#include "kernels.h"

static void hashing_equals_the_bytewise_hash(const pb_kernels *kernels) {
    for (size_t count = 0; count < 150; count++) {
        uint32_t *values = random_tokens(count, UINT32_MAX), *hashes = random_tokens(count, 1);
        uint32_t seed = random_below(UINT32_MAX);
        kernels->hash(values, count, seed, hashes);
        for (size_t i = 0; i < count; i++) {
            uint8_t bytes[4];
            for (int b = 0; b < 4; b++) bytes[b] = (uint8_t)(values[i] >> 8 * b);
            CHECK(hashes[i] == pb_hash_bytes(bytes, 4, seed));
        }
        kernels->hash(values, count, seed, values);
        CHECK(!memcmp(values, hashes, count * sizeof *values));
        free(values);
        free(hashes);
    }
}

static void combining_seeds_each_hash_with_the_last(const pb_kernels *kernels) {
    for (size_t count = 0; count < 70; count++) {
        uint32_t *values = random_tokens(count, UINT32_MAX), *seeds = random_tokens(count, UINT32_MAX), hashes[70];
        memcpy(hashes, seeds, count * sizeof *seeds);
        kernels->combine(values, count, hashes);
        for (size_t i = 0; i < count; i++) {
            uint32_t expected;
            kernels->hash(&values[i], 1, seeds[i], &expected);
            CHECK(hashes[i] == expected);
        }
        free(values), free(seeds);
    }
}

/* Small numbers, so that cells often tie. */
static void a_band_takes_the_best_way_into_each_cell(const pb_kernels *kernels) {
    for (int trial = 0; trial < 5000; trial++) {
        int32_t above[PB_BAND_ROOM + 1], cells[PB_BAND_ROOM];
        for (size_t i = 0; i <= PB_BAND_ROOM; i++) above[i] = (int32_t)random_below(40) - 20;
        uint32_t *text = random_tokens(PB_BAND_ROOM, 3);
        pb_band band = {above, text, 1 + random_below(PB_BAND_ROOM), random_below(3), 5, 3, 4, 2};
        size_t leader = kernels->fill_band(&band, cells);
        CHECK(leader < band.count);
        for (size_t i = 0; i < band.count; i++) {
            int32_t best = INT32_MIN;
            for (size_t from = 0; from <= i; from++) {
                int32_t drops = 2 * (int32_t)(i - from), paired = above[from] + (text[from] == band.token ? 5 : -3);
                best = pb_larger(best, pb_larger(paired, above[from + 1] - 4) - drops);
            }
            CHECK(cells[i] == best && (i < leader ? best < cells[leader] : best <= cells[leader]));
        }
        free(text);
    }
}

static void scanning_finds_the_last_start_that_passes_every_probe(const pb_kernels *kernels) {
    for (int trial = 0; trial < 5000; trial++) {
        size_t starts = random_below(100), length = 1 + random_below(20), vocabulary = 1 + random_below(4);
        uint32_t *log = random_tokens(starts + length - 1, vocabulary);
        pb_probes probes;
        for (int p = 0; p < PB_PROBES; p++) {
            probes.offsets[p] = random_below(length);
            probes.tokens[p] = random_below(vocabulary);
        }
        size_t expected = 0;
        for (size_t start = 0; start < starts; start++) {
            int passed = 0;
            for (int p = 0; p < PB_PROBES; p++) passed += log[start + probes.offsets[p]] == probes.tokens[p];
            if (passed == PB_PROBES) expected = start + 1;
        }
        CHECK(kernels->find_last(log, starts, &probes) == expected);
        free(log);
    }
}

/* Exactly `count` bytes on the heap. Every other call draws only the values at which arithmetic goes wrong. */
static void *random_bytes(size_t count) {
    static const int8_t edges[] = {-128, -127, -1, 0, 0, 1, 127};
    int8_t *bytes = malloc(count);
    CHECK(bytes);
    bool on_edge = random_below(2);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (int8_t)(on_edge ? edges[random_below(sizeof edges)] : (int)random_below(256) - 128);
    return bytes;
}

static void rows_of_every_shape_are_measured_exactly(const pb_kernels *kernels) {
    for (int trial = 0; trial < 2000; trial++) {
        size_t rows = 1 + random_below(trial % 2 ? 12 : 80), width = 1 + random_below(trial % 2 ? 200 : 10);
        int8_t *values = random_bytes(rows * width), *query = random_bytes(width);
        uint8_t *mask = trial % 3 ? random_bytes(width) : NULL;
        int64_t *distances = random_bytes(rows * sizeof(int64_t)), *products = random_bytes(rows * sizeof(int64_t));
        kernels->distances((pb_matrix){values, rows, width}, query, mask, distances);
        kernels->products((pb_matrix){values, rows, width}, query, NULL, products);
        for (size_t r = 0; r < rows; r++) {
            for (size_t i = 0; i < width; i++) {
                if (!mask || mask[i]) distances[r] -= abs(values[r * width + i] - query[i]);
                products[r] -= values[r * width + i] * query[i];
            }
            CHECK(distances[r] == 0 && products[r] == 0);
        }
        free(values), free(query), free(mask), free(distances), free(products);
    }
}

static void the_widest_rows_do_not_overflow(const pb_kernels *kernels) {
    static int8_t lowest[5 * PB_KERNEL_DIMENSIONS], highest[PB_KERNEL_DIMENSIONS];
    memset(lowest, INT8_MIN, sizeof lowest);
    memset(highest, INT8_MAX, sizeof highest);
    pb_matrix matrix = {lowest, 5, PB_KERNEL_DIMENSIONS};
    int64_t distances[5], products[5];
    kernels->distances(matrix, highest, NULL, distances);
    kernels->products(matrix, lowest, NULL, products);
    for (int r = 0; r < 5; r++)
        CHECK(distances[r] == 255 * PB_KERNEL_DIMENSIONS && products[r] == 128 * 128 * PB_KERNEL_DIMENSIONS);
}

static void one_dimension_decides_the_box_unless_it_is_masked(const pb_kernels *kernels) {
    for (int trial = 0; trial < 5000; trial++) {
        size_t width = 1 + random_below(200), at = random_below(width);
        int8_t *vector = random_bytes(width), *low = random_bytes(width), *high = random_bytes(width);
        uint8_t *mask = trial % 3 ? random_bytes(width) : NULL;
        for (size_t i = 0; i < width; i++) {
            if (i != at && low[i] > vector[i]) low[i] = vector[i];
            if (i != at && high[i] < vector[i]) high[i] = vector[i];
        }
        bool inside = (low[at] <= vector[at] && vector[at] <= high[at]) || (mask && !mask[at]);
        CHECK(kernels->in_box(vector, low, high, mask, width) == inside);
        free(vector), free(low), free(high), free(mask);
    }
}

static void sums_saturate_symmetrically(const pb_kernels *kernels) {
    for (int trial = 0; trial < 1000; trial++) {
        size_t width = 1 + random_below(200);
        int8_t *a = random_bytes(width), *b = random_bytes(width), *result = random_bytes(width);
        bool negate = trial % 2;
        kernels->add(a, b, negate, width, result);
        for (size_t i = 0; i < width; i++) {
            int exact = a[i] + (negate ? -b[i] : b[i]);
            CHECK(result[i] == (abs(exact) <= 127 ? exact : exact < 0 ? -127 : 127));
        }
        kernels->add(a, b, negate, width, a);
        CHECK(!memcmp(a, result, width));
        free(a), free(b), free(result);
    }
}

static void test(const pb_kernels *kernels) {
    hashing_equals_the_bytewise_hash(kernels);
    combining_seeds_each_hash_with_the_last(kernels);
    scanning_finds_the_last_start_that_passes_every_probe(kernels);
    rows_of_every_shape_are_measured_exactly(kernels);
    the_widest_rows_do_not_overflow(kernels);
    one_dimension_decides_the_box_unless_it_is_masked(kernels);
    sums_saturate_symmetrically(kernels);
    printf("%s passed\n", kernels->name);
}

int main(void) {
    CHECK(pb_hash_bytes(NULL, 0, 1) == 0x514e28b7);
    CHECK(pb_hash_bytes("hello", 5, 0) == 0x248bfa47);
    CHECK(pb_hash_combine((uint32_t[]){1, 2, 3}, 3, 0) == 0x1d1563d7);
    uint32_t value = 0xdeadbeef;
    pb_hash_u32_many(&value, 1, 42, &value);
    CHECK(value == 0x086b46c3);
    CHECK(!strcmp(pb_simd_level(), pb_best_kernels()->name));

    a_band_takes_the_best_way_into_each_cell(&pb_portable_kernels);
    a_band_takes_the_best_way_into_each_cell(pb_best_kernels()); /* There is one SIMD form, which is not emulated. */
    test(&pb_portable_kernels);
#if defined(PB_X86_KERNELS) && defined(PB_EMULATE_AVX512)
    test(&pb_avx512_kernels);
#elif defined(PB_X86_KERNELS)
    if (__builtin_cpu_supports("avx2")) test(&pb_avx2_kernels);
    if (__builtin_cpu_supports("avx512bw")) test(&pb_avx512_kernels);
#endif
    return 0;
}
