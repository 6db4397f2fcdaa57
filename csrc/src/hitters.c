#include "allocate.h"
#include "cell.h"

pb_status pb_hitters_create(uint32_t k, const pb_hooks *hooks, pb_hitters **hitters) {
    if (k < 1 || k > PB_MAX_K) return PB_INVALID_ARGUMENT;
    pb_hooks chosen = pb_hooks_or_default(hooks);
    pb_hitters *created = pb_allocate_zeroed(&chosen, 1, sizeof *created + k * sizeof(pb_hitter));
    if (!created) return PB_NO_MEMORY;
    created->hooks = chosen;
    created->k = k;
    *hitters = created;
    return PB_OK;
}

void pb_hitters_destroy(pb_hitters *hitters) {
    if (hitters) pb_release(&hitters->hooks, hitters);
}

pb_status pb_hitters_update(pb_hitters *hitters, uint32_t token, double weight) {
    if (!pb_weight_is_valid(weight)) return PB_INVALID_ARGUMENT;
    pb_cell_update(hitters->cell, hitters->k, token, weight);
    return PB_OK;
}

uint32_t pb_hitters_k(const pb_hitters *hitters) {
    return (uint32_t)hitters->k;
}

size_t pb_hitters_top(const pb_hitters *hitters, pb_hitter *top) {
    return pb_cell_top(hitters->cell, hitters->k, top);
}
