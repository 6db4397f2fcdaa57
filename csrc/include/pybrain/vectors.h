/* Exact arithmetic on int8 vectors. Every int8 value is valid input, and nothing here allocates.
 *
 * A mask has one byte for each dimension, and a dimension counts if its byte is not 0. NULL counts them all. */
#ifndef PYBRAIN_VECTORS_H
#define PYBRAIN_VECTORS_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

/* Vectors stored row after row, with no gaps. */
typedef struct {
    const int8_t *values;
    size_t rows, dimensions;
} pb_matrix;

PB_API int64_t pb_l1_distance(const int8_t *a, const int8_t *b, const uint8_t *mask, size_t dimensions);
PB_API int64_t pb_dot(const int8_t *a, const int8_t *b, size_t dimensions);

/* Whether low[i] <= vector[i] <= high[i] in every dimension that counts. */
PB_API bool pb_in_box(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask,
                      size_t dimensions);

/* These saturate to -127..127. `result` may be `a` or `b`, but may not otherwise overlap them. */
PB_API void pb_add(const int8_t *a, const int8_t *b, size_t dimensions, int8_t *result);
PB_API void pb_subtract(const int8_t *a, const int8_t *b, size_t dimensions, int8_t *result);

/* result[i] = vector[order[i]], and the two may not overlap.
 * PB_INVALID_ARGUMENT unless `order` holds each of 0..dimensions-1 once. */
PB_API pb_status pb_permute(const int8_t *vector, const uint32_t *order, size_t dimensions, int8_t *result);

/* Writes the distance of each row from the query. */
PB_API void pb_l1_distances(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *distances);

/* These write the k best rows: the least distance or the greatest product first, and of equals the lower row.
 * Interruptible. PB_INVALID_ARGUMENT if there are fewer than k rows. */
PB_API pb_status pb_nearest_l1(pb_matrix matrix, const int8_t *query, const uint8_t *mask, size_t k,
                               const pb_hooks *hooks, size_t *rows, int64_t *distances);
PB_API pb_status pb_nearest_dot(pb_matrix matrix, const int8_t *query, size_t k, const pb_hooks *hooks, size_t *rows,
                                int64_t *products);

PB_END_DECLARATIONS

#endif
