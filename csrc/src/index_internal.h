/* What a column needs of its index beyond the public face. Results are valid until the next update. */
#ifndef PB_INDEX_INTERNAL_H
#define PB_INDEX_INTERNAL_H

#include "pybrain/index.h"

/* The token's sightings in no particular order, numbered from 0. NULL past the last. */
const pb_sighting *pb_index_sighting(const pb_index *index, uint32_t token, size_t number);

/* NULL if the index does not have the token there. */
const pb_sighting *pb_index_find(const pb_index *index, uint32_t token, uint32_t location);

#endif
