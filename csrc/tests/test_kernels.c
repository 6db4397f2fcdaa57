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

static void test(const pb_kernels *kernels) {
    hashing_equals_the_bytewise_hash(kernels);
    scanning_finds_the_last_start_that_passes_every_probe(kernels);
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

    test(&pb_portable_kernels);
#if defined(PB_X86_KERNELS) && defined(PB_EMULATE_AVX512)
    test(&pb_avx512_kernels);
#elif defined(PB_X86_KERNELS)
    if (__builtin_cpu_supports("avx2")) test(&pb_avx2_kernels);
    if (__builtin_cpu_supports("avx512f")) test(&pb_avx512_kernels);
#endif
    return 0;
}
