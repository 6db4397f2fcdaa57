#include "table.h"

pb_status pb_table_reserve(pb_table *table, const pb_allocator *allocator, size_t extra) {
    if (extra <= pb_table_room(table)) return PB_OK;
    /* Values often number the keys, so the keys must be countable in 32 bits. */
    if (extra > pb_min(UINT32_MAX, SIZE_MAX / 4) - table->count) return PB_TOO_LARGE;

    pb_table grown = {.capacity = 32, .shift = 64 - 5};
    while (pb_table_room(&grown) < table->count + extra) {
        grown.capacity *= 2;
        grown.shift--;
    }
    grown.slots = pb_allocate_zeroed(allocator, grown.capacity, sizeof(pb_slot));
    if (!grown.slots) return PB_NO_MEMORY;
    for (size_t i = 0; i < table->capacity; i++) {
        pb_slot slot = table->slots[i];
        if (slot.value) *pb_table_claim(&grown, pb_pair(slot.high, slot.low)) = slot.value;
    }
    pb_release(allocator, table->slots);
    *table = grown;
    return PB_OK;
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

void pb_table_release(pb_table *table, const pb_allocator *allocator) {
    pb_release(allocator, table->slots);
    *table = (pb_table){0};
}
