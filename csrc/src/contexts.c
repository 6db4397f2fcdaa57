#include "contexts.h"

#include <string.h>

/* A link is 1 + a position in the segment, or 0 at the end of a chain. The bits above it hold a mark or a filter,
 * which spare most reads of the log and of foreign chains. */
enum {
    FIRST_SEGMENT_BITS = 10,
    LAST_SEGMENT_BITS = 20,
    LINK_BITS = LAST_SEGMENT_BITS + 1,
    MARK_BITS = 32 - LINK_BITS,
    UNLINK_COST = 4,           /* as a multiple of what it costs to index a position */
    BUCKETS_PER_INDEXING = 64, /* about how many can be emptied for that cost */
    HASHED_AHEAD = 64,         /* positions whose buckets are fetched together, before any of them is linked */
};
#define LINK_MASK ((1u << LINK_BITS) - 1)
#define RADIX 0x9e3779b97f4a7c15u

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

/* `sum` is the context read as a number in base RADIX, which can be rolled along the log. */
static inline uint64_t mix(uint64_t sum, uint32_t seed) {
    sum = (sum + seed) * 0xbf58476d1ce4e5b9u;
    return (sum ^ sum >> 32) * 0x94d049bb133111ebu;
}

static inline uint32_t mark(uint64_t hash) {
    return (uint32_t)(hash >> 32) << LINK_BITS;
}

static inline uint32_t filter_bit_of(uint32_t marked) {
    return 1u << LINK_BITS << ((marked >> LINK_BITS) * MARK_BITS >> MARK_BITS);
}

static inline uint32_t filter_bit(uint64_t hash) {
    return filter_bit_of(mark(hash));
}

static uint64_t sum_of(const uint32_t *tokens, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum = sum * RADIX + tokens[i];
    return sum;
}

static uint64_t hash_of(const pb_contexts *contexts, const uint32_t *context) {
    return mix(sum_of(context, contexts->length), contexts->seed);
}

static size_t covered(const pb_contexts *contexts) {
    if (contexts->segment_count == 0) return 0;
    const pb_segment *last = &contexts->segments[contexts->segment_count - 1];
    return last->first + last->size;
}

pb_status pb_contexts_reserve(pb_contexts *contexts, const pb_hooks *hooks, size_t total) {
    while (covered(contexts) < total) {
        size_t count = contexts->segment_count;
        pb_segment *segments =
            pb_grow(hooks, contexts->segments, &contexts->segment_capacity, count + 1, sizeof *segments);
        if (!segments) return PB_NO_MEMORY;
        contexts->segments = segments;

        unsigned bits = (unsigned)pb_min(FIRST_SEGMENT_BITS + 2 * count, LAST_SEGMENT_BITS);
        size_t size = (size_t)1 << bits, buckets = size / 2;
        uint32_t *heads = pb_allocate(hooks, buckets + size, sizeof *heads);
        if (!heads) return PB_NO_MEMORY;
        memset(heads, 0, buckets * sizeof *heads);
        segments[count] = (pb_segment){heads, heads + buckets, covered(contexts), size, 0, 64 - (bits - 1)};
        contexts->segment_count++;
    }
    return PB_OK;
}

/* Makes `place` the newest of its chain. Returns whether the bucket had no context like it. */
static inline bool push(pb_segment segment, size_t place, uint64_t hash) {
    uint32_t *head = &segment.heads[hash >> segment.shift], newest = *head;
    segment.links[place] = mark(hash) | (newest & LINK_MASK);
    *head = (newest & ~LINK_MASK) | filter_bit(hash) | (uint32_t)(place + 1);
    return !(newest & filter_bit(hash));
}

static void fill_segment(pb_contexts *contexts, size_t number, const uint32_t *log, size_t from, size_t to) {
    const pb_segment segment = contexts->segments[number];
    const size_t older = contexts->length - 1;
    const uint32_t seed = contexts->seed;
    uint64_t oldest_place = 1, sum = sum_of(log + from - older, older);
    for (size_t i = 0; i < older; i++) oldest_place *= RADIX;

    size_t fresh = 0;
    for (size_t count; from < to; from += count) {
        count = pb_min(to - from, HASHED_AHEAD);
        uint64_t hashes[HASHED_AHEAD];
        for (size_t i = 0; i < count; i++) {
            sum = sum * RADIX + log[from + i];
            hashes[i] = mix(sum, seed);
            sum -= log[from + i - older] * oldest_place;
            PREFETCH(&segment.heads[hashes[i] >> segment.shift]);
        }
        for (size_t i = 0; i < count; i++) fresh += push(segment, from - segment.first + i, hashes[i]);
    }
    contexts->segments[number].variety += fresh;
    contexts->variety += fresh;
}

void pb_contexts_extend(pb_contexts *contexts, const uint32_t *log, size_t from, size_t to) {
    from = pb_max(from, contexts->length - 1);
    for (size_t s = contexts->segment_count; from < to;) {
        pb_segment segment = contexts->segments[--s];
        if (segment.first >= to) continue;
        fill_segment(contexts, s, log, pb_max(from, segment.first), to);
        to = segment.first;
    }
}

static pb_segment *segment_of(const pb_contexts *contexts, size_t position) {
    pb_segment *segment = &contexts->segments[contexts->segment_count - 1];
    while (segment->first > position) segment--;
    return segment;
}

/* The word of a chain whose link is to `place`, or would be. */
static uint32_t *word_before(const pb_segment *segment, uint32_t *word, size_t place) {
    while ((*word & LINK_MASK) > place + 1) word = &segment->links[(*word & LINK_MASK) - 1];
    return word;
}

static void link_position(pb_contexts *contexts, size_t position, uint64_t hash) {
    pb_segment *segment = segment_of(contexts, position);
    size_t place = position - segment->first;
    uint32_t *head = &segment->heads[hash >> segment->shift], *word = word_before(segment, head, place);
    segment->links[place] = mark(hash) | (*word & LINK_MASK);
    *word = (*word & ~LINK_MASK) | (uint32_t)(place + 1);
    if (*head & filter_bit(hash)) return;
    *head |= filter_bit(hash);
    segment->variety++;
    contexts->variety++;
}

/* Returns the hash of the context that ends there. */
static uint64_t unlink_position(pb_contexts *contexts, const uint32_t *log, size_t position) {
    uint64_t hash = hash_of(contexts, log + position + 1 - contexts->length);
    pb_segment *segment = segment_of(contexts, position);
    size_t place = position - segment->first;
    uint32_t *head = &segment->heads[hash >> segment->shift], *word = word_before(segment, head, place);
    *word = (*word & ~LINK_MASK) | (segment->links[place] & LINK_MASK);
    for (uint32_t link = *head & LINK_MASK; link; link = segment->links[link - 1] & LINK_MASK)
        if (filter_bit_of(segment->links[link - 1]) == filter_bit(hash)) return hash;
    *head &= ~filter_bit(hash);
    segment->variety--;
    contexts->variety--;
    return hash;
}

/* In each segment it unlinks what goes, or else indexes again what stays, whichever is cheaper. */
void pb_contexts_truncate(pb_contexts *contexts, const uint32_t *log, size_t total, size_t kept) {
    for (size_t from; total > kept; total = from) {
        pb_segment *segment = segment_of(contexts, total - 1);
        from = pb_max(kept, segment->first);
        if (from - segment->first + segment->size / BUCKETS_PER_INDEXING > UNLINK_COST * (total - from)) {
            for (size_t i = total; i-- > pb_max(from, contexts->length - 1);) unlink_position(contexts, log, i);
        } else {
            memset(segment->heads, 0, segment->size / 2 * sizeof *segment->heads);
            contexts->variety -= segment->variety;
            segment->variety = 0;
            pb_contexts_extend(contexts, log, segment->first, from);
        }
    }
}

/* Closes up a segment of `used` places over one that no chain has. The loops are plain so that they vectorise. */
static void close_up(pb_segment segment, size_t used, size_t place) {
    const int32_t gap = (int32_t)place;
    uint32_t *heads = segment.heads, *links = segment.links;
    for (size_t i = 0; i < segment.size / 2; i++) heads[i] -= (int32_t)(heads[i] & LINK_MASK) > gap;
    for (size_t i = place + 1; i < used; i++) links[i - 1] = links[i] - ((int32_t)(links[i] & LINK_MASK) > gap);
}

void pb_contexts_remove(pb_contexts *contexts, const uint32_t *log, size_t total, size_t position) {
    size_t intact = pb_min(position + contexts->length, total);
    for (size_t i = pb_max(position, contexts->length - 1); i < intact; i++) unlink_position(contexts, log, i);
    while (position < total) {
        /* The first context of each later segment becomes the last of the one before. */
        if (position >= intact) link_position(contexts, position - 1, unlink_position(contexts, log, position));
        pb_segment segment = *segment_of(contexts, position);
        close_up(segment, pb_min(total - segment.first, segment.size), position - segment.first);
        position = segment.first + segment.size;
    }
}

void pb_contexts_join(pb_contexts *contexts, const uint32_t *log, size_t total, size_t position) {
    size_t older = contexts->length - 1;
    for (size_t i = pb_max(position, older); i < pb_min(position + older, total); i++)
        link_position(contexts, i, hash_of(contexts, log + i - older));
}

size_t pb_contexts_bytes(const pb_contexts *contexts) {
    return contexts->segment_capacity * sizeof(pb_segment) + covered(contexts) / 2 * 3 * sizeof(uint32_t);
}

void pb_contexts_release(pb_contexts *contexts, const pb_hooks *hooks) {
    for (size_t s = 0; s < contexts->segment_count; s++) pb_release(hooks, contexts->segments[s].heads);
    pb_release(hooks, contexts->segments);
}

pb_cursor pb_contexts_find(const pb_contexts *contexts, const uint32_t *context, size_t budget) {
    uint64_t hash = hash_of(contexts, context);
    for (size_t s = 0; s < contexts->segment_count; s++)
        PREFETCH(&contexts->segments[s].heads[hash >> contexts->segments[s].shift]);
    return (pb_cursor){contexts, hash, contexts->segments + contexts->segment_count, 0, budget};
}

/* Whether a link is left to follow, in this segment or an older one. */
static inline bool has_link(pb_cursor *cursor) {
    if (cursor->budget == 0) return false;
    while (cursor->link == 0) {
        if (cursor->segment == cursor->contexts->segments) return false;
        const pb_segment *older = --cursor->segment;
        uint32_t head = older->heads[cursor->hash >> older->shift];
        if (head & filter_bit(cursor->hash)) cursor->link = head & LINK_MASK;
    }
    return true;
}

/* Gives where the linked context starts, and returns whether it has the cursor's mark. */
static inline bool follow_link(pb_cursor *cursor, uint32_t *start) {
    const pb_segment *segment = cursor->segment;
    uint32_t word = segment->links[cursor->link - 1];
    *start = (uint32_t)(segment->first + cursor->link - cursor->contexts->length);
    cursor->link = word & LINK_MASK;
    cursor->budget--;
    return (word & ~LINK_MASK) == mark(cursor->hash);
}

bool pb_cursor_next(pb_cursor *cursor, uint32_t *start) {
    while (has_link(cursor))
        if (follow_link(cursor, start)) return true;
    return false;
}

void pb_cursors_drain(pb_drain *drains, size_t count) {
    pb_drain *busy[PB_MAX_DRAINS];
    size_t left = 0;
    for (pb_drain *drain = drains; drain < drains + count; drain++)
        if (has_link(&drain->cursor)) busy[left++] = drain;
    while (left > 0) {
        for (size_t i = left; i-- > 0;) {
            pb_drain *drain = busy[i];
            pb_cursor *cursor = &drain->cursor;
            drain->count += follow_link(cursor, &drain->starts[drain->count]);
            if (has_link(cursor))
                PREFETCH(&cursor->segment->links[cursor->link - 1]);
            else
                busy[i] = busy[--left];
        }
    }
}
