/* What a column and the saved form need of an index beyond its public face. Results are valid until the next update. */
#ifndef PB_INDEX_INTERNAL_H
#define PB_INDEX_INTERNAL_H

#include "pybrain/index.h"
#include "table.h"

struct pb_index {
    pb_hooks hooks;
    size_t max_locations;
    struct pb_heap *heaps;
    size_t heap_capacity;
    pb_table heap_numbers;  /* token -> 1 + its place in `heaps` */
    pb_table entry_numbers; /* (token, location) -> 1 + its place in the token's entries */
    uint64_t entry_capacity, pruned;
};

static inline bool pb_sighting_outranks(const pb_sighting *a, const pb_sighting *b) {
    if (a->count != b->count) return a->count > b->count;
    if (a->last_seen != b->last_seen) return a->last_seen > b->last_seen;
    return a->location < b->location;
}

/* Adds a sighting at a location that the token does not have. */
pb_status pb_index_add(pb_index *index, uint32_t token, pb_sighting sighting);

/* The token's sightings in no particular order, numbered from 0. NULL past the last. */
const pb_sighting *pb_index_sighting(const pb_index *index, uint32_t token, size_t number);

/* NULL if the index does not have the token there. */
const pb_sighting *pb_index_find(const pb_index *index, uint32_t token, uint32_t location);

#endif
