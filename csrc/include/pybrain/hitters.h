/* The k heaviest tokens of a stream, by the Space-Saving algorithm. */
#ifndef PYBRAIN_HITTERS_H
#define PYBRAIN_HITTERS_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

#define PB_MAX_K 65536

/* `count` is never less than the token's true weight, and exceeds it by at most the total weight over k. */
typedef struct {
    uint32_t token;
    double count;
} pb_hitter;

typedef struct pb_hitters pb_hitters;

/* PB_INVALID_ARGUMENT unless k is in 1..PB_MAX_K. */
PB_API pb_status pb_hitters_create(uint32_t k, const pb_hooks *hooks, pb_hitters **hitters);
PB_API void pb_hitters_destroy(pb_hitters *hitters);

/* When k tokens are held, a new one replaces the last in rank and inherits its count.
 * PB_INVALID_ARGUMENT unless the weight is finite and positive. */
PB_API pb_status pb_hitters_update(pb_hitters *hitters, uint32_t token, double weight);

PB_API uint32_t pb_hitters_k(const pb_hitters *hitters);

/* Writes up to k tokens, heaviest first and then lowest first, and returns how many. */
PB_API size_t pb_hitters_top(const pb_hitters *hitters, pb_hitter *top);

PB_END_DECLARATIONS

#endif
