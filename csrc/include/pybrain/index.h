/* Where each token was seen, keeping a bounded number of locations for each. */
#ifndef PYBRAIN_INDEX_H
#define PYBRAIN_INDEX_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

/* Sightings rank by higher count, then later step, then lower location key. */
typedef struct {
    uint32_t location;
    uint64_t count;
    uint64_t last_seen;
} pb_sighting;

typedef struct {
    uint64_t tokens;
    uint64_t locations;
    uint64_t pruned; /* locations dropped so far */
    uint64_t bytes;
} pb_index_stats;

typedef struct pb_index pb_index;

/* PB_INVALID_ARGUMENT if `max_locations` is 0. */
PB_API pb_status pb_index_create(uint32_t max_locations, const pb_hooks *hooks, pb_index **index);
PB_API void pb_index_destroy(pb_index *index);

/* Counts a sighting. If the token then has too many locations, drops the last in rank, which may be this one. */
PB_API pb_status pb_index_update(pb_index *index, uint32_t token, uint32_t location, uint64_t step);

PB_API size_t pb_index_count(const pb_index *index, uint32_t token);

/* Writes all of the token's pb_index_count sightings, best first. */
PB_API void pb_index_sightings(const pb_index *index, uint32_t token, pb_sighting *sightings);
PB_API pb_index_stats pb_index_measure(const pb_index *index);

PB_END_DECLARATIONS

#endif
