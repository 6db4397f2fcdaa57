/* Where each run of `length` tokens occurs in a log.
 *
 * The log is cut into segments, each with a hash table of its own whose chains run from newer to older. A segment is
 * sized when it is opened, so nothing is ever rehashed, and the table being written stays in the cache. */
#ifndef PB_CONTEXTS_H
#define PB_CONTEXTS_H

#include "allocate.h"

typedef struct {
    uint32_t *heads; /* for each bucket: a filter of its contexts' marks, and a link to the newest */
    uint32_t *links; /* for each position: the mark of the context that ends there, and a link to the next older */
    size_t first, size;
    size_t variety; /* its share of the whole's */
    unsigned shift; /* from a hash to a bucket */
} pb_segment;

/* Empty when zeroed but for the length and the seed. */
typedef struct {
    size_t length;
    uint32_t seed;
    pb_segment *segments;
    size_t segment_count, segment_capacity;
    size_t variety; /* about how many distinct contexts there are, counting each once in every segment that has it */
} pb_contexts;

/* Makes room for a log of `total` tokens. */
pb_status pb_contexts_reserve(pb_contexts *contexts, const pb_hooks *hooks, size_t total);

/* Indexes the contexts that end at log[from..to). */
void pb_contexts_extend(pb_contexts *contexts, const uint32_t *log, size_t from, size_t to);

/* These leave what pb_contexts_extend would have made of the changed log. `log` has `total` tokens, and is unchanged.
 * The first forgets the contexts that end at log[kept..total). The second forgets those that hold log[position] and
 * moves the later ones up; once the log has closed up too, pb_contexts_join adds those that span the gap. */
void pb_contexts_truncate(pb_contexts *contexts, const uint32_t *log, size_t total, size_t kept);
void pb_contexts_remove(pb_contexts *contexts, const uint32_t *log, size_t total, size_t position);
void pb_contexts_join(pb_contexts *contexts, const uint32_t *log, size_t total, size_t position);

size_t pb_contexts_bytes(const pb_contexts *contexts);
void pb_contexts_release(pb_contexts *contexts, const pb_hooks *hooks);

typedef struct {
    const pb_contexts *contexts;
    uint64_t hash;
    const pb_segment *segment;
    uint32_t link;
    size_t budget; /* the links that may still be followed; at 0, older occurrences may be left */
} pb_cursor;

/* The log must not be empty. */
pb_cursor pb_contexts_find(const pb_contexts *contexts, const uint32_t *context, size_t budget);

/* Gives where the next occurrence starts, newest first. Rarely it is another context with a like hash. */
bool pb_cursor_next(pb_cursor *cursor, uint32_t *start);

#define PB_MAX_DRAINS 16

typedef struct {
    pb_cursor cursor;
    uint32_t *starts; /* room for the cursor's budget */
    size_t count;
} pb_drain;

/* Adds to each one's `starts` all that its cursor has to give. Each link of a chain is a miss of the cache that waits
 * for the one before, so the cursors take turns, and wait together. */
void pb_cursors_drain(pb_drain *drains, size_t count);

#endif
