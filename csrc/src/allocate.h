/* Allocation through the hooks, with sizes checked for overflow. Each function returns NULL only on failure. */
#ifndef PB_ALLOCATE_H
#define PB_ALLOCATE_H

#include "pybrain/base.h"

pb_hooks pb_hooks_or_default(const pb_hooks *hooks);

void *pb_allocate(const pb_hooks *hooks, size_t count, size_t size);
void *pb_allocate_zeroed(const pb_hooks *hooks, size_t count, size_t size);

/* Returns `block` with room for `needed` items, and updates `capacity`. On failure both stay as they were. */
void *pb_grow(const pb_hooks *hooks, void *block, size_t *capacity, size_t needed, size_t size);

/* `hooks` may lie inside `block`. */
void pb_release(const pb_hooks *hooks, void *block);

static inline size_t pb_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t pb_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline int32_t pb_larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Passes a failure on to the caller. Only for functions that have nothing to release. */
#define PB_TRY(call)                                                                                                   \
    do {                                                                                                               \
        pb_status tried = (call);                                                                                      \
        if (tried != PB_OK) return tried;                                                                              \
    } while (0)

#endif
