/* Exact search: through a column's index while that is cheap, and then by a scan of the log. */
#include "exact.h"

#include <string.h>

#include "kernels.h"
#include "localizer_internal.h"
#include "pace.h"

/* Following one link of an index costs about as much as scanning this many tokens. */
enum {
    TOKENS_PER_LINK = 128,
    MIN_LINKS = 64
};

typedef struct {
    const uint32_t *log;
    pb_window window;
    size_t rarest; /* the offset of the window's rarest token */
    size_t latest; /* occurrences that end after this step are done with */
    uint32_t *ends;
    size_t count, limit;
    bool skips_last; /* whether a scan passes over an occurrence that ends a case */
} hunt;

static bool is_over(const hunt *h) {
    return h->count == h->limit || h->latest < h->window.length;
}

/* False if a token is not in the log at all. */
static bool find_rarest(const pb_localizer *localizer, hunt *h) {
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < h->window.length && least > 0; i++) {
        uint32_t frequency = pb_table_get(&localizer->frequencies, h->window.tokens[i]);
        if (frequency < least) {
            least = frequency;
            h->rarest = i;
        }
    }
    return least > 0;
}

static void follow_index(hunt *h, const pb_contexts *contexts) {
    size_t length = h->window.length, offset = pb_min(h->rarest, length - contexts->length);
    size_t budget = MIN_LINKS + h->latest / (TOKENS_PER_LINK + length);
    pb_cursor cursor = pb_contexts_find(contexts, h->window.tokens + offset, budget);
    for (uint32_t start; !is_over(h) && pb_cursor_next(&cursor, &start);) {
        if (start < offset || start - offset + length > h->latest) continue;
        size_t end = start - offset + length;
        if (!memcmp(h->log + end - length, h->window.tokens, length * sizeof *h->log))
            h->ends[h->count++] = (uint32_t)end;
        h->latest = end - 1;
    }
    if (cursor.budget > 0) h->latest = 0;
}

/* One step of Knuth-Morris-Pratt, run backwards: `matched` counts tokens from the window's end. */
static size_t advance(pb_window window, const size_t *borders, size_t matched, uint32_t token) {
    const uint32_t *last = window.tokens + window.length - 1;
    while (matched > 0 && *(last - matched) != token) matched = borders[matched];
    return matched + (*(last - matched) == token);
}

/* The SIMD probes skip what cannot match, and the automaton keeps a repetitive log linear. */
static pb_status scan(hunt *h, const pb_hooks *hooks) {
    pb_window window = h->window;
    size_t *borders = pb_allocate(hooks, window.length + 1, sizeof *borders);
    if (!borders) return PB_NO_MEMORY;
    borders[0] = borders[1] = 0;
    for (size_t n = 1; n < window.length; n++)
        borders[n + 1] = advance(window, borders, borders[n], window.tokens[window.length - 1 - n]);

    pb_probes probes = {.offsets = {h->rarest, window.length / 3, window.length * 2 / 3, window.length - 1}};
    for (int p = 0; p < PB_PROBES; p++) probes.tokens[p] = window.tokens[probes.offsets[p]];
    const pb_kernels *kernels = pb_best_kernels();

    pb_pace pace = {.hooks = hooks};
    pb_status status = PB_OK;
    for (size_t unread = h->latest, matched = 0; unread + matched >= window.length && h->count < h->limit;) {
        if ((status = pb_spend(&pace, 1)) != PB_OK) break;
        if (matched == 0) {
            size_t starts = kernels->find_last(h->log, unread - window.length + 1, &probes);
            if (starts == 0) break;
            unread = starts - 1 + window.length;
        }
        matched = advance(window, borders, matched, h->log[--unread]);
        if (matched == window.length) {
            size_t end = unread + window.length;
            if (!h->skips_last || h->log[end] != PB_BOUNDARY) h->ends[h->count++] = (uint32_t)end;
            matched = borders[matched];
        }
    }
    pb_release(hooks, borders);
    return status;
}

pb_status pb_localizer_occurrences(const pb_localizer *localizer, pb_window window, size_t latest, uint32_t *ends,
                                   size_t limit, size_t *count) {
    if (window.length == 0) return PB_INVALID_ARGUMENT;
    hunt h = {localizer->log, window, .latest = pb_min(latest, localizer->length), .ends = ends, .limit = limit};
    if (!is_over(&h) && find_rarest(localizer, &h)) {
        size_t columns = pb_columns_within(localizer, window.length);
        if (columns > 0) follow_index(&h, &localizer->columns[columns - 1].contexts);
        if (!is_over(&h)) PB_TRY(scan(&h, &localizer->hooks));
    }
    *count = h.count;
    return PB_OK;
}

static pb_status scan_runs(hunt h, const pb_hooks *hooks, size_t *count) {
    if (h.window.length == 0) return PB_INVALID_ARGUMENT;
    if (h.latest > PB_MAX_LOG) return PB_TOO_LARGE;
    pb_hooks chosen = pb_hooks_or_default(hooks);
    if (!is_over(&h)) PB_TRY(scan(&h, &chosen));
    *count = h.count;
    return PB_OK;
}

pb_status pb_runs_find(pb_runs runs, pb_window window, const pb_hooks *hooks, uint32_t *ends, size_t limit,
                       size_t *count) {
    return scan_runs((hunt){runs.tokens, window, .latest = runs.length, .ends = ends, .limit = limit}, hooks, count);
}

pb_status pb_runs_find_followed(pb_runs runs, pb_window window, const pb_hooks *hooks, uint32_t *ends, size_t limit,
                                size_t *count) {
    hunt h = {runs.tokens, window, .latest = pb_max(runs.length, 1) - 1, .ends = ends, .limit = limit};
    h.skips_last = true;
    return scan_runs(h, hooks, count);
}
