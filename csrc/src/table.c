#include "table.h"

pb_status pb_table_reserve(pb_table *table, const pb_hooks *hooks, size_t extra) {
    if (extra <= pb_table_room(table)) return PB_OK;
    /* Values often number the keys, so the keys must be countable in 32 bits. */
    if (extra > pb_min(UINT32_MAX, SIZE_MAX / 4) - table->count) return PB_TOO_LARGE;

    pb_table grown = {.capacity = 32, .shift = 64 - 5};
    while (pb_table_room(&grown) < table->count + extra) {
        grown.capacity *= 2;
        grown.shift--;
    }
    grown.slots = pb_allocate_zeroed(hooks, grown.capacity, sizeof(pb_slot));
    if (!grown.slots) return PB_NO_MEMORY;
    for (size_t i = 0; i < table->capacity; i++) {
        pb_slot slot = table->slots[i];
        if (slot.value) *pb_table_claim(&grown, pb_pair(slot.high, slot.low)) = slot.value;
    }
    pb_release(hooks, table->slots);
    *table = grown;
    return PB_OK;
}

/* A radix sort, a byte at a time, back and forth between the two halves of one block. */
uint32_t *pb_table_sorted_keys(const pb_table *table, const pb_hooks *hooks) {
    uint32_t *keys = pb_allocate(hooks, table->count, 2 * sizeof *keys);
    if (!keys) return NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value) keys[count++] = table->slots[i].low;
    for (unsigned pass = 0; pass < 4; pass++) {
        uint32_t *from = pass % 2 ? keys + count : keys, *to = pass % 2 ? keys : keys + count;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[(from[i] >> 8 * pass & 0xff) + 1]++;
        for (size_t byte = 1; byte < 256; byte++) starts[byte] += starts[byte - 1];
        for (size_t i = 0; i < count; i++) to[starts[from[i] >> 8 * pass & 0xff]++] = from[i];
    }
    return keys;
}

/* Later keys move back into the hole, so there are no tombstones to slow a table that churns. */
void pb_table_remove(pb_table *table, uint64_t key) {
    size_t mask = table->capacity - 1;
    size_t hole = (size_t)(pb_table_probe(table, key) - table->slots);
    for (size_t i = (hole + 1) & mask; table->slots[i].value; i = (i + 1) & mask) {
        size_t home = pb_table_home(table, pb_pair(table->slots[i].high, table->slots[i].low));
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            table->slots[hole] = table->slots[i];
            hole = i;
        }
    }
    table->slots[hole].value = 0;
    table->count--;
}

void pb_table_release(pb_table *table, const pb_hooks *hooks) {
    pb_release(hooks, table->slots);
    *table = (pb_table){0};
}
