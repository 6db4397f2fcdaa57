/* A cell is k hitters in rank order. Unused ones come last and have a count of 0. */
#ifndef PB_CELL_H
#define PB_CELL_H

#include <float.h>

#include "pybrain/hitters.h"

static inline bool pb_weight_is_valid(double weight) {
    return weight > 0 && weight <= DBL_MAX;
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
    double count = cell[rank].count + weight;
    for (; rank > 0; rank--) {
        pb_hitter above = cell[rank - 1];
        if (above.count > count || (above.count == count && above.token < token)) break;
        cell[rank] = above;
    }
    cell[rank] = (pb_hitter){token, count};
}

static inline size_t pb_cell_top(const pb_hitter *cell, size_t k, pb_hitter *top) {
    size_t count = 0;
    for (; count < k && cell[count].count > 0; count++) top[count] = cell[count];
    return count;
}

#endif
