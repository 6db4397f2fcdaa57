/* The longest common subsequence of a run and each case, by the bit-parallel method. A pass takes 64 activities of the
 * run, and leaves the next a carry for each activity of the variants. */
#include <string.h>

#include "case_map_internal.h"

enum {
    WORD = 64
};

static uint32_t count_bits(uint64_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

/* `matches` has for each activity the bits of the positions that hold it. */
static pb_status run_pass(const pb_case_map *map, const uint64_t *matches, uint8_t *carries, uint32_t *common,
                          pb_pace *pace) {
    for (size_t number = 0; number < map->variant_count; number++) {
        const pb_variant v = map->variants[number];
        uint64_t unmatched = UINT64_MAX;
        for (size_t i = 0; i < v.length; i++) {
            uint64_t matched = unmatched & matches[v.run[i]], sum = unmatched + matched, carried = sum + carries[i];
            carries[i] = (sum < matched) | (carried < sum);
            unmatched = carried | (unmatched ^ matched);
        }
        common[number] += count_bits(~unmatched);
        carries += v.length;
        PB_TRY(pb_spend(pace, v.length));
    }
    return PB_OK;
}

pb_status pb_case_map_compare(const pb_case_map *map, pb_window run, uint32_t *common) {
    uint64_t *matches = pb_allocate(&map->hooks, map->activity_count, sizeof *matches);
    uint8_t *carries = pb_allocate_zeroed(&map->hooks, map->numbered_count, sizeof *carries);
    pb_status status = matches && carries ? PB_OK : PB_NO_MEMORY;
    pb_pace pace = {.hooks = &map->hooks};
    for (size_t number = 0; number < map->variant_count; number++) common[number] = 0;
    for (size_t first = 0; status == PB_OK && first < run.length; first += WORD) {
        memset(matches, 0, map->activity_count * sizeof *matches);
        for (size_t i = first; i < pb_min(first + WORD, run.length); i++)
            matches[pb_table_get(&map->numbers, run.tokens[i])] |= (uint64_t)1 << (i - first);
        matches[PB_END] = 0; /* where the unknown activities went */
        status = run_pass(map, matches, carries, common, &pace);
    }
    if (status == PB_OK) pb_spread_to_cases(map, common);
    pb_release(&map->hooks, matches);
    pb_release(&map->hooks, carries);
    return status;
}
