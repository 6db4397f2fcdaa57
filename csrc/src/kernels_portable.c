#include "kernels.h"
#include "murmur.h"

static void hash(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes) {
    for (size_t i = 0; i < count; i++) hashes[i] = pb_murmur_u32(values[i], seed);
}

static size_t find_last(const uint32_t *log, size_t starts, const pb_probes *probes) {
    for (; starts > 0; starts--) {
        uint32_t differences = 0;
        for (int p = 0; p < PB_PROBES; p++) differences |= log[starts - 1 + probes->offsets[p]] ^ probes->tokens[p];
        if (!differences) break;
    }
    return starts;
}

const pb_kernels pb_portable_kernels = {"portable", hash, find_last};
