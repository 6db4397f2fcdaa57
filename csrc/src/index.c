/* Each token's sightings form a heap with the last in rank on top, so pruning costs a sift and not a sort. */
#include "index_internal.h"

#include <stdlib.h>

/* A sighting never moves, so that the table can point at it. The heap is a permutation threaded through the array. */
typedef struct {
    pb_sighting sighting;
    uint32_t heap_place; /* where this entry is in the heap */
    uint32_t heap_entry; /* which entry is at this place in the heap */
} entry;

typedef struct pb_heap {
    entry *entries;
    size_t count, capacity;
} heap;

static const pb_sighting *at(const heap *h, size_t place) {
    return &h->entries[h->entries[place].heap_entry].sighting;
}

static void put(heap *h, size_t place, uint32_t number) {
    h->entries[place].heap_entry = number;
    h->entries[number].heap_place = (uint32_t)place;
}

/* Restores the heap after one entry has changed. */
static void sift(heap *h, uint32_t number) {
    const pb_sighting *moving = &h->entries[number].sighting;
    size_t place = h->entries[number].heap_place;
    for (; place > 0 && pb_sighting_outranks(at(h, (place - 1) / 2), moving); place = (place - 1) / 2)
        put(h, place, h->entries[(place - 1) / 2].heap_entry);
    for (size_t child; (child = 2 * place + 1) < h->count; place = child) {
        child += child + 1 < h->count && pb_sighting_outranks(at(h, child), at(h, child + 1));
        if (!pb_sighting_outranks(moving, at(h, child))) break;
        put(h, place, h->entries[child].heap_entry);
    }
    put(h, place, number);
}

static heap *find_heap(const pb_index *index, uint32_t token) {
    uint32_t number = pb_table_get(&index->heap_numbers, token);
    return number ? &index->heaps[number - 1] : NULL;
}

static pb_status reserve_entry(pb_index *index, heap *h) {
    PB_TRY(pb_table_reserve(&index->entry_numbers, &index->hooks, 1));
    size_t before = h->capacity;
    entry *entries = pb_grow(&index->hooks, h->entries, &h->capacity, h->count + 1, sizeof *entries);
    if (!entries) return PB_NO_MEMORY;
    h->entries = entries;
    index->entry_capacity += h->capacity - before;
    return PB_OK;
}

/* The new heap has room for its first entry. */
static pb_status add_heap(pb_index *index, uint32_t token) {
    size_t place = index->heap_numbers.count;
    PB_TRY(pb_table_reserve(&index->heap_numbers, &index->hooks, 1));
    heap *heaps = pb_grow(&index->hooks, index->heaps, &index->heap_capacity, place + 1, sizeof *heaps);
    if (!heaps) return PB_NO_MEMORY;
    index->heaps = heaps;
    heaps[place] = (heap){0};
    PB_TRY(reserve_entry(index, &heaps[place]));
    *pb_table_claim(&index->heap_numbers, token) = (uint32_t)place + 1;
    return PB_OK;
}

pb_status pb_index_add(pb_index *index, uint32_t token, pb_sighting sighting) {
    if (!find_heap(index, token)) PB_TRY(add_heap(index, token));
    heap *h = find_heap(index, token);
    uint32_t number;
    if (h->count < index->max_locations) {
        PB_TRY(reserve_entry(index, h));
        number = (uint32_t)h->count++;
        put(h, number, number);
    } else {
        index->pruned++;
        if (pb_sighting_outranks(at(h, 0), &sighting)) return PB_OK;
        number = h->entries[0].heap_entry;
        pb_table_remove(&index->entry_numbers, pb_pair(token, at(h, 0)->location));
    }
    h->entries[number].sighting = sighting;
    *pb_table_claim(&index->entry_numbers, pb_pair(token, sighting.location)) = number + 1;
    sift(h, number);
    return PB_OK;
}

pb_status pb_index_create(uint32_t max_locations, const pb_hooks *hooks, pb_index **index) {
    if (max_locations == 0) return PB_INVALID_ARGUMENT;
    pb_hooks chosen = pb_hooks_or_default(hooks);
    *index = pb_allocate(&chosen, 1, sizeof **index);
    if (!*index) return PB_NO_MEMORY;
    **index = (pb_index){.hooks = chosen, .max_locations = max_locations};
    return PB_OK;
}

void pb_index_destroy(pb_index *index) {
    if (!index) return;
    for (size_t i = 0; i < index->heap_numbers.count; i++) pb_release(&index->hooks, index->heaps[i].entries);
    pb_release(&index->hooks, index->heaps);
    pb_table_release(&index->heap_numbers, &index->hooks);
    pb_table_release(&index->entry_numbers, &index->hooks);
    pb_release(&index->hooks, index);
}

pb_status pb_index_update(pb_index *index, uint32_t token, uint32_t location, uint64_t step) {
    uint32_t number = pb_table_get(&index->entry_numbers, pb_pair(token, location));
    if (!number) return pb_index_add(index, token, (pb_sighting){location, 1, step});
    heap *h = find_heap(index, token);
    pb_sighting *known = &h->entries[number - 1].sighting;
    known->count++;
    known->last_seen = step;
    sift(h, number - 1);
    return PB_OK;
}

size_t pb_index_count(const pb_index *index, uint32_t token) {
    const heap *h = find_heap(index, token);
    return h ? h->count : 0;
}

static int by_rank(const void *a, const void *b) {
    return pb_sighting_outranks(b, a) - pb_sighting_outranks(a, b);
}

void pb_index_sightings(const pb_index *index, uint32_t token, pb_sighting *sightings) {
    const heap *h = find_heap(index, token);
    if (!h) return;
    for (size_t i = 0; i < h->count; i++) sightings[i] = h->entries[i].sighting;
    qsort(sightings, h->count, sizeof *sightings, by_rank);
}

const pb_sighting *pb_index_sighting(const pb_index *index, uint32_t token, size_t number) {
    const heap *h = find_heap(index, token);
    return h && number < h->count ? &h->entries[number].sighting : NULL;
}

const pb_sighting *pb_index_find(const pb_index *index, uint32_t token, uint32_t location) {
    uint32_t number = pb_table_get(&index->entry_numbers, pb_pair(token, location));
    return number ? pb_index_sighting(index, token, number - 1) : NULL;
}

pb_index_stats pb_index_measure(const pb_index *index) {
    return (pb_index_stats){
        .tokens = index->heap_numbers.count,
        .locations = index->entry_numbers.count,
        .pruned = index->pruned,
        .bytes = sizeof *index + index->heap_capacity * sizeof(heap) + index->entry_capacity * sizeof(entry) +
                 pb_table_bytes(&index->heap_numbers) + pb_table_bytes(&index->entry_numbers),
    };
}
