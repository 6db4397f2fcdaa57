#include "allocate.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_libc(void *context, void *block, size_t size) {
    (void)context;
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

pb_allocator pb_allocator_or_default(const pb_allocator *allocator) {
    return allocator ? *allocator : (pb_allocator){resize_with_libc, NULL};
}

static void *resize(const pb_allocator *allocator, void *block, size_t count, size_t size) {
    if (count > SIZE_MAX / size) return NULL;
    return allocator->resize(allocator->context, block, pb_max(count * size, 1));
}

void *pb_allocate(const pb_allocator *allocator, size_t count, size_t size) {
    return resize(allocator, NULL, count, size);
}

void *pb_allocate_zeroed(const pb_allocator *allocator, size_t count, size_t size) {
    void *block = pb_allocate(allocator, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *pb_grow(const pb_allocator *allocator, void *block, size_t *capacity, size_t needed, size_t size) {
    if (block && needed <= *capacity) return block;
    size_t wanted = pb_max(needed, *capacity + *capacity / 2 + 1);
    void *grown = resize(allocator, block, wanted, size);
    if (grown) *capacity = wanted;
    return grown;
}

void pb_release(const pb_allocator *allocator, void *block) {
    if (block) allocator->resize(allocator->context, block, 0);
}
