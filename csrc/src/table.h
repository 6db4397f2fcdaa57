/* A hash table from 64-bit keys to non-zero 32-bit values. A zeroed pb_table is empty. */
#ifndef PB_TABLE_H
#define PB_TABLE_H

#include "allocate.h"

typedef struct {
    uint32_t low, high; /* the key, in halves so that a slot takes 12 bytes */
    uint32_t value;     /* 0 in a free slot */
} pb_slot;

typedef struct {
    pb_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
    unsigned shift;
} pb_table;

/* Makes room for `extra` more keys, so that claiming them cannot fail. */
pb_status pb_table_reserve(pb_table *table, const pb_hooks *hooks, size_t extra);

/* The keys, ascending, in a block that the caller releases. They must fit in 32 bits. NULL if memory runs out. */
uint32_t *pb_table_sorted_keys(const pb_table *table, const pb_hooks *hooks);

/* The key must be present. */
void pb_table_remove(pb_table *table, uint64_t key);
void pb_table_release(pb_table *table, const pb_hooks *hooks);

static inline uint64_t pb_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static inline size_t pb_table_home(const pb_table *table, uint64_t key) {
    key *= 0x9e3779b97f4a7c15u;
    return (size_t)(((key ^ key >> 32) * 0xd6e8feb86659fd93u) >> table->shift);
}

/* The key's slot, or the free one where it would go. */
static inline pb_slot *pb_table_probe(const pb_table *table, uint64_t key) {
    for (size_t i = pb_table_home(table, key);; i = (i + 1) & (table->capacity - 1)) {
        pb_slot *slot = &table->slots[i];
        if (!slot->value || pb_pair(slot->high, slot->low) == key) return slot;
    }
}

/* 0 if the key is absent. */
static inline uint32_t pb_table_get(const pb_table *table, uint64_t key) {
    return table->capacity ? pb_table_probe(table, key)->value : 0;
}

/* The place of the key's value. If that is 0 the key is new, and the caller must set it before any other call. */
static inline uint32_t *pb_table_claim(pb_table *table, uint64_t key) {
    pb_slot *slot = pb_table_probe(table, key);
    if (!slot->value) {
        *slot = (pb_slot){(uint32_t)key, (uint32_t)(key >> 32), 0};
        table->count++;
    }
    return &slot->value;
}

static inline size_t pb_table_room(const pb_table *table) {
    return table->capacity / 2 - table->count;
}

static inline size_t pb_table_bytes(const pb_table *table) {
    return table->capacity * sizeof(pb_slot);
}

#endif
