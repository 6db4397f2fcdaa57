#include "propose.h"

#include "ballots.h"
#include "grid_internal.h"
#include "path_internal.h"

enum {
    MAX_HITS = 1 << 16, /* shared among all contexts, so that a long window in a repetitive log stays fast */
    MIN_FOLLOWED = 16,
    CHECKED_PER_WANTED = 4,
};

/* A ballot's note says which context cast it. */
static uint32_t note_of(size_t view, size_t offset) {
    return (uint32_t)(view * PB_MAX_WINDOW + offset);
}

static pb_proposal proposal_of(pb_ballot ballot, const pb_query *views) {
    const pb_query *view = &views[ballot.note / PB_MAX_WINDOW];
    size_t offset = ballot.note % PB_MAX_WINDOW;
    return (pb_proposal){view, {offset, ballot.candidate - (view->length - offset)}, ballot.candidate};
}

typedef struct {
    const pb_localizer *localizer;
    pb_round round;
    int32_t rare;   /* the bits that make a context rare enough for this round */
    uint32_t *hits; /* for each drain, room for round.followed */
    pb_proposals *proposals;
    pb_pace pace;
} election;

/* The column with the shortest context from `offset` that is rare enough, or `columns` if there is none. */
static size_t choose_column(const election *e, const pb_query *view, size_t offset, size_t columns) {
    int32_t bits = 0;
    for (size_t c = 0, n = 0; c < columns; c++) {
        for (; n < e->localizer->options.contexts[c]; n++) bits += view->rewards[offset + n] + PB_KEEP_COST;
        if (bits >= e->rare) return c;
    }
    /* Near the window's end only short contexts fit. They are no use if the longer ones before them were not. */
    bool is_longest = columns > 0 && columns == pb_columns_within(e->localizer, view->length);
    return e->round.last_resort && is_longest ? columns - 1 : columns;
}

/* A context has one vote, split among its occurrences: what sets one copy of a motif apart outweighs the motif. */
static pb_status vote(election *e, const pb_drain *hits, size_t remaining, uint32_t note) {
    /* A context too common to finish tells places apart poorly, so it backs only the newest, which win ties. */
    size_t backed = hits->cursor.budget > 0 ? hits->count : pb_min(hits->count, 2 * e->round.wanted);
    if (backed == 0) return pb_spend(&e->pace, 1);
    pb_voter *ends = &e->proposals->ends;
    PB_TRY(pb_ballots_reserve(ends, backed));
    pb_ballot *ballots = ends->ballots + ends->count;
    ends->count += backed;
    double weight = pb_ballots_share(hits->count);
    for (size_t i = 0; i < backed; i++) ballots[i] = (pb_ballot){(uint32_t)(hits->starts[i] + remaining), note, weight};
    return pb_spend(&e->pace, hits->count);
}

typedef struct {
    size_t offset, column;
} lookup;

/* The contexts of one view, a few at a time. */
static pb_status poll_view(election *e, const pb_query *view, size_t number) {
    lookup lookups[PB_MAX_DRAINS];
    pb_drain drains[PB_MAX_DRAINS];
    for (size_t offset = 0, count = 0; offset < view->length || count > 0;) {
        for (; offset < view->length && count < PB_MAX_DRAINS; offset++) {
            size_t columns = pb_columns_within(e->localizer, view->length - offset);
            size_t column = choose_column(e, view, offset, columns);
            if (column < columns) lookups[count++] = (lookup){offset, column};
        }
        for (size_t i = 0; i < count; i++) {
            const pb_contexts *contexts = &e->localizer->columns[lookups[i].column].contexts;
            pb_cursor cursor = pb_contexts_find(contexts, view->tokens + lookups[i].offset, e->round.followed);
            drains[i] = (pb_drain){cursor, e->hits + i * e->round.followed, 0};
            e->proposals->longest_context = pb_max(e->proposals->longest_context, contexts->length);
        }
        pb_cursors_drain(drains, count);

        size_t again = 0; /* Where a context was too common to finish, a longer one reaches further back. */
        for (size_t i = 0; i < count; i++) {
            size_t remaining = view->length - lookups[i].offset;
            PB_TRY(vote(e, &drains[i], remaining, note_of(number, lookups[i].offset)));
            if (drains[i].cursor.budget == 0 && ++lookups[i].column < pb_columns_within(e->localizer, remaining))
                lookups[again++] = lookups[i];
        }
        count = again;
    }
    return PB_OK;
}

/* The trajectory check: lays the view's own path over each column's grid, through the anchor, and returns the mean
 * number of its tokens that are in their cells. `cells` is room for the path. */
static double confirmed_by_grids(const pb_localizer *localizer, pb_proposal p, uint32_t *cells) {
    size_t confirmed = 0, length = p.view->length;
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        const pb_log_column *column = &localizer->columns[c];
        size_t first = pb_path_first_placed(&column->path, length), pivot = pb_max(p.anchor.offset, first);
        size_t position = p.anchor.position + pivot - p.anchor.offset;
        if (position >= localizer->length) continue;
        pb_path_trace(&column->path, p.view->tokens, 0, length, cells);
        for (size_t i = first; i < length; i++) {
            uint32_t cell = pb_path_shift(&column->path, cells[i], cells[pivot], column->locations[position]);
            confirmed += pb_grid_holds(column->grid, cell, p.view->tokens[i]);
        }
    }
    return (double)confirmed / localizer->options.column_count;
}

/* Keeps the leading proposals only, and ranks them again with the grids' word. */
static pb_status check_grids(election *e, const pb_query *views, size_t longest_view) {
    const pb_hooks *hooks = &e->localizer->hooks;
    uint32_t *cells = pb_allocate(hooks, longest_view, sizeof *cells);
    if (!cells) return PB_NO_MEMORY;
    pb_voter checked = {.hooks = *hooks}, *ends = &e->proposals->ends;
    pb_status status = PB_OK;
    while (status == PB_OK && ends->count > 0 && checked.count < CHECKED_PER_WANTED * e->round.wanted) {
        pb_ballot ballot = pb_voter_take_leader(ends);
        ballot.weight *= 1 + confirmed_by_grids(e->localizer, proposal_of(ballot, views), cells);
        status = pb_voter_cast(&checked, ballot);
        if (status == PB_OK) status = pb_spend(&e->pace, longest_view);
    }
    pb_release(hooks, cells);
    pb_voter_release(ends);
    *ends = checked;
    pb_voter_close(ends);
    return status;
}

pb_status pb_propose(const pb_localizer *localizer, const pb_query *views, size_t view_count, pb_round round,
                     pb_proposals *proposals) {
    size_t tokens = 0, longest_view = 0;
    for (size_t v = 0; v < view_count; v++) {
        tokens += views[v].length;
        longest_view = pb_max(longest_view, views[v].length);
    }
    round.followed = pb_min(round.followed, pb_max(MAX_HITS / tokens, MIN_FOLLOWED));
    round.expected = pb_max(pb_min(round.expected, round.followed / 2), 1);

    *proposals = (pb_proposals){.ends.hooks = localizer->hooks};
    election e = {localizer, round, .proposals = proposals};
    e.pace.hooks = &localizer->hooks;
    e.rare = pb_bits(localizer->length) - pb_bits(round.expected);
    e.hits = pb_allocate(&localizer->hooks, pb_min(longest_view, PB_MAX_DRAINS) * round.followed, sizeof *e.hits);
    pb_status status = e.hits ? PB_OK : PB_NO_MEMORY;
    for (size_t v = 0; status == PB_OK && v < view_count; v++) status = poll_view(&e, &views[v], v);
    pb_release(&localizer->hooks, e.hits);
    PB_TRY(status);
    PB_TRY(pb_ballots_count(&proposals->ends));
    return localizer->options.grid_check ? check_grids(&e, views, longest_view) : PB_OK;
}

pb_proposal pb_proposals_take(pb_proposals *proposals, const pb_query *views) {
    return proposal_of(pb_voter_take_leader(&proposals->ends), views);
}
