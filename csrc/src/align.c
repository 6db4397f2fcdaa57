#include "align.h"

#include "kernels.h"

enum {
    MAX_REACH = 24,  /* how far the band extends on each side of its best cell: the longest gap that is bridged */
    READ_AHEAD = 64, /* tokens of the log that are copied beyond the band, so that it need not be done for each row */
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
        query->rewards[i] = pb_larger(bits - PB_KEEP_COST, MIN_REWARD);
        query->perfect += query->rewards[i];
        query->refund += bits - LIGHT_KEEP_COST - query->rewards[i];
    }
    return PB_OK;
}

int32_t pb_significance(const pb_query *query, int32_t evidence) {
    /* With light damage each edit costs at most a drop more. Having two readings to choose from costs a bit. */
    int32_t most_edits = (query->perfect - evidence) / PB_DROP_COST;
    return evidence + pb_larger(query->refund - most_edits * PB_DROP_COST - PB_BIT, 0);
}

int32_t pb_least_significant(const pb_query *query, int32_t threshold) {
    /* Significance never falls as evidence rises. It is at least the evidence, and at most the refund more. */
    int32_t low = threshold - pb_larger(query->refund, 0), high = threshold + 1;
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        if (pb_significance(query, middle) > threshold)
            high = middle;
        else
            low = middle;
    }
    return high;
}

double pb_query_score(const pb_query *query, int32_t evidence) {
    int32_t worst = -(int32_t)query->length * PB_REPLACE_COST;
    return (double)pb_larger(evidence - worst, 0) / (query->perfect - worst);
}

/* The log on one side of an anchor, nearest token first. Tokens count from 1. */
typedef struct {
    const uint32_t *anchor;
    ptrdiff_t direction; /* 1 or -1 */
    size_t length;
    size_t first, last; /* the tokens that `copy` holds */
    uint32_t *copy;
} side;

/* Where item n, from 1, lies in an array from the anchor's place in it. */
static inline ptrdiff_t outward(ptrdiff_t direction, size_t n) {
    return direction > 0 ? (ptrdiff_t)n - 1 : -(ptrdiff_t)n;
}

/* The tokens from `low` to `high`. `low` never falls from one call to the next. */
static inline const uint32_t *read_side(side *s, size_t low, size_t high, size_t rows_left) {
    if (high > s->last) {
        s->first = low;
        s->last = pb_min(high + pb_min(rows_left, READ_AHEAD), s->length);
        for (size_t n = pb_max(low, 1); n <= s->last; n++) s->copy[n - low] = s->anchor[outward(s->direction, n)];
    }
    return s->copy + (low - s->first);
}

typedef struct {
    size_t span; /* how many tokens of the log it covers */
    int32_t evidence;
} arm;

/* Aligns the part of the window on one side of the anchor. Cell j of a row is the best evidence for the window's
 * tokens so far against the j tokens of the log nearest to the anchor; a row is kept from cell `low` - 1 on.
 * `spare` is the evidence that it may lose, against a perfect match, before it gives up. */
static inline arm extend(const pb_localizer *localizer, const pb_query *query, pb_anchor anchor, ptrdiff_t direction,
                         int32_t *spare) {
    size_t rows = direction > 0 ? query->length - anchor.offset : anchor.offset;
    if (rows == 0 || *spare < 0) return (arm){0, 0};
    size_t available = direction > 0 ? localizer->length - anchor.position : anchor.position;
    uint32_t copy[PB_BAND_ROOM + READ_AHEAD + PB_BAND_ROOM];
    copy[0] = 0; /* There is no token 0, and no cell before its own to pair it with. */
    side log = {localizer->log + anchor.position, direction, available, .copy = copy};
    const size_t reach = pb_min(query->length / 2 + 3, MAX_REACH);
    const pb_kernels *kernels = pb_best_kernels();

    int32_t one[2 * PB_BAND_ROOM], other[2 * PB_BAND_ROOM], *above = one + 1, *cells = other + 1;
    above[-1] = cells[-1] = UNREACHABLE;
    size_t low = 0, high = pb_min(reach, available);
    for (size_t j = 0; j <= high; j++) above[j] = -(int32_t)j * PB_DROP_COST;
    pb_band band = {.replace = PB_REPLACE_COST, .insert = PB_INSERT_COST, .drop = PB_DROP_COST};
    arm best = {0, 0};

    for (size_t row = 1; row <= rows && *spare >= 0; row++) {
        size_t centre = best.span + 1, slide = centre > low + reach ? centre - reach - low : 0;
        size_t new_high = pb_min(centre + reach, available);
        while (high < new_high) above[++high - low] = UNREACHABLE;
        low += slide;
        high = new_high;

        ptrdiff_t i = (ptrdiff_t)anchor.offset + outward(direction, row);
        band.above = above + slide - 1;
        band.text = read_side(&log, low, high, rows - row);
        band.count = high - low + 1;
        band.token = query->tokens[i];
        band.reward = query->rewards[i];
        size_t leader = kernels->fill_band(&band, cells);
        *spare -= best.evidence + band.reward - cells[leader];
        best = (arm){low + leader, cells[leader]};

        int32_t *filled = cells;
        cells = above;
        above = filled;
    }
    return best;
}

bool pb_align(const pb_localizer *localizer, const pb_query *query, pb_anchor anchor, int32_t least,
              pb_alignment *alignment) {
    int32_t spare = query->perfect - least;
    arm before = extend(localizer, query, anchor, -1, &spare), after = extend(localizer, query, anchor, 1, &spare);
    *alignment =
        (pb_alignment){anchor.position - before.span, anchor.position + after.span, before.evidence + after.evidence};
    return spare >= 0;
}
