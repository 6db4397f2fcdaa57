/* A cell is k hitters in rank order. Unused ones come last and have a count of 0. */
#ifndef PB_CELL_H
#define PB_CELL_H

#include <float.h>

#include "pybrain/hitters.h"

struct pb_hitters {
    pb_hooks hooks;
    size_t k;
    pb_hitter cell[];
};

static inline bool pb_weight_is_valid(double weight) {
    return weight > 0 && weight <= DBL_MAX;
}

static inline bool pb_hitter_outranks(pb_hitter a, pb_hitter b) {
    return a.count > b.count || (a.count == b.count && a.token < b.token);
}

/* The token's rank, or else that of the first unused hitter, or else the last. */
static inline size_t pb_cell_find(const pb_hitter *cell, size_t k, uint32_t token) {
    size_t rank = 0;
    while (rank < k - 1 && cell[rank].count > 0 && cell[rank].token != token) rank++;
    return rank;
}

static inline bool pb_cell_holds(const pb_hitter *cell, size_t k, uint32_t token) {
    const pb_hitter *hitter = &cell[pb_cell_find(cell, k, token)];
    return hitter->count > 0 && hitter->token == token;
}

static inline void pb_cell_update(pb_hitter *cell, size_t k, uint32_t token, double weight) {
    size_t rank = pb_cell_find(cell, k, token);
    pb_hitter updated = {token, cell[rank].count + weight};
    for (; rank > 0 && !pb_hitter_outranks(cell[rank - 1], updated); rank--) cell[rank] = cell[rank - 1];
    cell[rank] = updated;
}

static inline size_t pb_cell_count(const pb_hitter *cell, size_t k) {
    size_t count = 0;
    while (count < k && cell[count].count > 0) count++;
    return count;
}

static inline size_t pb_cell_top(const pb_hitter *cell, size_t k, pb_hitter *top) {
    size_t count = pb_cell_count(cell, k);
    for (size_t i = 0; i < count; i++) top[i] = cell[i];
    return count;
}

#endif
