#include "align.h"

enum {
    MAX_REACH = 24, /* how far the band extends on each side of its best cell: the longest gap that is bridged */
    RING = 128,     /* cells of a row are kept modulo this, which exceeds the span of two rows */
    MIN_REWARD = PB_BIT / 16,
    LIGHT_KEEP_COST = PB_BIT / 10,
    UNREACHABLE = INT32_MIN / 2,
};

int32_t pb_bits(uint64_t number) {
    int32_t whole = 0;
    for (int half = 32; half > 0; half /= 2) whole += number >> (whole + half) ? half : 0;
    /* With f the fraction above the leading bit, log2(1 + f) is f + 0.347 f (1 - f) to within 0.01. */
    int32_t f = (int32_t)((number << (63 - whole)) >> 55) - PB_BIT;
    return whole * PB_BIT + f + 89 * f * (PB_BIT - f) / (PB_BIT * PB_BIT);
}

static inline int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* Copies of a place give chance no more tries than the place itself, so a repetitive log has few. A place is a row of
 * contexts, which bounds the number of distinct ones. */
int32_t pb_chance(const pb_localizer *localizer, size_t length) {
    int32_t bits = pb_bits(localizer->length);
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        const pb_contexts *contexts = &localizer->columns[c].contexts;
        int32_t row = (int32_t)((length + contexts->length - 1) / contexts->length);
        int32_t bound = row * pb_bits(contexts->variety + contexts->length);
        if (bound < bits) bits = bound;
    }
    return bits;
}

pb_status pb_query_weigh(const pb_localizer *localizer, pb_window window, pb_query *query) {
    *query = (pb_query){.tokens = window.tokens, .length = window.length};
    query->rewards = pb_allocate(&localizer->hooks, window.length, sizeof *query->rewards);
    if (!query->rewards) return PB_NO_MEMORY;
    int32_t steps = pb_bits(localizer->length), typical = pb_bits(localizer->frequencies.count);
    for (size_t i = 0; i < window.length; i++) {
        /* An unknown token never matches. Its reward only sets how much of the score it costs. */
        uint32_t frequency = pb_table_get(&localizer->frequencies, window.tokens[i]);
        int32_t bits = frequency ? steps - pb_bits(frequency) : typical;
        query->rewards[i] = larger(bits - PB_KEEP_COST, MIN_REWARD);
        query->perfect += query->rewards[i];
        query->refund += bits - LIGHT_KEEP_COST - query->rewards[i];
    }
    return PB_OK;
}

int32_t pb_significance(const pb_query *query, int32_t evidence) {
    /* With light damage each edit costs at most a drop more. Having two readings to choose from costs a bit. */
    int32_t most_edits = (query->perfect - evidence) / PB_DROP_COST;
    return evidence + larger(query->refund - most_edits * PB_DROP_COST - PB_BIT, 0);
}

double pb_query_score(const pb_query *query, int32_t evidence) {
    int32_t worst = -(int32_t)query->length * PB_REPLACE_COST;
    return (double)larger(evidence - worst, 0) / (query->perfect - worst);
}

typedef struct {
    size_t span; /* how many tokens of the log it covers */
    int32_t evidence;
} arm;

/* Aligns the part of the window on one side of the anchor: `direction` is 1 or -1. Cell j of a row is the best
 * evidence for the window's tokens so far against the j tokens of the log nearest to the anchor. */
static inline arm extend(const pb_localizer *localizer, const pb_query *query, pb_anchor anchor, ptrdiff_t direction) {
    const ptrdiff_t behind = direction > 0 ? -1 : 0; /* so that token n, from 1, is at n * direction + behind */
    const uint32_t *log = localizer->log + anchor.position;
    size_t rows = direction > 0 ? query->length - anchor.offset : anchor.offset;
    size_t available = direction > 0 ? localizer->length - anchor.position : anchor.position;
    size_t reach = pb_min(query->length / 2 + 3, MAX_REACH);

    int32_t cells[RING];
    size_t low = 0, high = pb_min(reach, available);
    for (size_t j = 0; j <= high; j++) cells[j] = -(int32_t)j * PB_DROP_COST;
    arm best = {0, 0};

    for (size_t row = 1; row <= rows; row++) {
        ptrdiff_t i = (ptrdiff_t)anchor.offset + (ptrdiff_t)row * direction + behind;
        uint32_t token = query->tokens[i];
        int32_t reward = query->rewards[i], diagonal = UNREACHABLE, left = UNREACHABLE;
        size_t centre = best.span + 1, new_high = pb_min(centre + reach, available);
        while (high < new_high) cells[++high % RING] = UNREACHABLE;
        high = new_high;
        if (centre > low + reach) {
            low = centre - reach;
            diagonal = cells[(low - 1) % RING];
        } else if (low == 0) {
            diagonal = cells[0];
            left = cells[0] -= PB_INSERT_COST;
        }
        best = (arm){0, left};
        for (size_t j = pb_max(low, 1); j <= high; j++) {
            int32_t above = cells[j % RING];
            int32_t paired = diagonal + (log[(ptrdiff_t)j * direction + behind] == token ? reward : -PB_REPLACE_COST);
            cells[j % RING] = left = larger(larger(paired, above - PB_INSERT_COST), left - PB_DROP_COST);
            diagonal = above;
            if (left > best.evidence) best = (arm){j, left};
        }
    }
    return best;
}

pb_alignment pb_align(const pb_localizer *localizer, const pb_query *query, pb_anchor anchor) {
    arm before = extend(localizer, query, anchor, -1), after = extend(localizer, query, anchor, 1);
    return (pb_alignment){anchor.position - before.span, anchor.position + after.span,
                          before.evidence + after.evidence};
}
