#include "allocate.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_libc(void *context, void *block, size_t size) {
    (void)context;
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

pb_hooks pb_hooks_or_default(const pb_hooks *hooks) {
    pb_hooks chosen = hooks ? *hooks : (pb_hooks){0};
    if (!chosen.resize) chosen.resize = resize_with_libc;
    return chosen;
}

static void *resize(const pb_hooks *hooks, void *block, size_t count, size_t size) {
    if (count > SIZE_MAX / size) return NULL;
    return hooks->resize(hooks->context, block, pb_max(count * size, 1));
}

void *pb_allocate(const pb_hooks *hooks, size_t count, size_t size) {
    return resize(hooks, NULL, count, size);
}

void *pb_allocate_zeroed(const pb_hooks *hooks, size_t count, size_t size) {
    void *block = pb_allocate(hooks, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *pb_grow(const pb_hooks *hooks, void *block, size_t *capacity, size_t needed, size_t size) {
    if (block && needed <= *capacity) return block;
    size_t wanted = pb_max(needed, *capacity + *capacity / 2 + 1);
    void *grown = resize(hooks, block, wanted, size);
    if (grown) *capacity = wanted;
    return grown;
}

void pb_release(const pb_hooks *hooks, void *block) {
    if (block) hooks->resize(hooks->context, block, 0);
}
