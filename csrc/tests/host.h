/* Hooks that keep books, and that can refuse one allocation, stop at one poll, or cap the memory. */
#ifndef PB_HOST_H
#define PB_HOST_H

#include "check.h"

typedef struct {
    size_t allocations, doomed_allocation; /* counted from 1, so 0 dooms none */
    size_t polls, doomed_poll;
    size_t bytes, most_bytes; /* 0 for no cap */
} host;

/* Each block follows a note of its size. */
typedef union {
    size_t size;
    double aligned[2];
} block_note;

static inline void *host_resize(void *context, void *block, size_t size) {
    host *h = context;
    block_note *note = block ? (block_note *)block - 1 : NULL;
    size_t others = h->bytes - (note ? note->size : 0);
    if (size == 0) {
        h->bytes = others;
        free(note);
        return NULL;
    }
    if (++h->allocations == h->doomed_allocation || (h->most_bytes && size > h->most_bytes - others)) return NULL;
    CHECK((note = realloc(note, sizeof *note + size)));
    note->size = size;
    h->bytes = others + size;
    return note + 1;
}

static inline bool host_should_stop(void *context) {
    host *h = context;
    return ++h->polls == h->doomed_poll;
}

static inline pb_hooks hooks_of(host *h) {
    return (pb_hooks){host_resize, host_should_stop, h};
}

/* For a call that the host may fail once. `retries` counts those that it did. */
extern size_t retries;
#define RETRY(call)                                                                                                    \
    do {                                                                                                               \
        pb_status first = (call);                                                                                      \
        if (first == PB_OK) break;                                                                                     \
        retries++;                                                                                                     \
        CHECK((first == PB_NO_MEMORY || first == PB_INTERRUPTED) && (call) == PB_OK);                                  \
    } while (0)

/* These go on from where a failure left the stream. */
static inline pb_status extend_column_to(pb_column *column, const uint32_t *stream, size_t steps) {
    size_t done = (size_t)pb_column_measure(column).steps;
    return pb_column_extend(column, stream + done, steps - done);
}

static inline pb_status extend_localizer_to(pb_localizer *localizer, const uint32_t *stream, size_t steps) {
    size_t done = pb_localizer_length(localizer);
    return pb_localizer_extend(localizer, stream + done, steps - done);
}

#endif
