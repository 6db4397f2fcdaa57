#include <stdlib.h>
#include <string.h>

#include "column_internal.h"
#include "grid_internal.h"
#include "index_internal.h"
#include "pace.h"
#include "path_internal.h"
#include "voter_internal.h"

/* How many of the leading places are checked against the grid, beyond those asked for. */
enum {
    SPARE_CHECKS = 64
};

pb_column_options pb_column_defaults(void) {
    return (pb_column_options){
        .path = {.context_length = 2, .max_step = 3, .width = 512, .height = 512},
        .k = 4,
        .max_locations = 500,
    };
}

pb_status pb_column_create(const pb_column_options *options, const pb_hooks *hooks, pb_column **column) {
    if (!pb_path_is_valid(&options->path)) return PB_INVALID_ARGUMENT;
    pb_hooks chosen = pb_hooks_or_default(hooks);
    pb_column *made = pb_allocate(&chosen, 1, sizeof *made);
    if (!made) return PB_NO_MEMORY;
    *made = (pb_column){.hooks = chosen, .path = options->path};
    pb_status status =
        pb_grid_create(made->path.width, made->path.height, options->k, PB_GRID_AUTOMATIC, &chosen, &made->grid);
    if (status == PB_OK) status = pb_index_create(options->max_locations, &chosen, &made->index);
    if (status == PB_OK)
        *column = made;
    else
        pb_column_destroy(made);
    return status;
}

void pb_column_destroy(pb_column *column) {
    if (!column) return;
    pb_grid_destroy(column->grid);
    pb_index_destroy(column->index);
    pb_release(&column->hooks, column);
}

pb_status pb_column_step(pb_column *column, uint32_t token, const uint32_t *extras, size_t extra_count) {
    PB_TRY(pb_grid_reserve(column->grid, 1));
    PB_TRY(pb_index_update(column->index, token, column->location, column->steps + 1));
    column->steps++;
    pb_grid_write(column->grid, column->location, token, 1);
    for (size_t i = 0; i < extra_count; i++) pb_grid_write(column->grid, column->location, extras[i], 1);

    if (column->context_count == column->path.context_length)
        memmove(column->context, column->context + 1, --column->context_count * sizeof token);
    column->context[column->context_count++] = token;
    column->location = pb_path_advance(&column->path, column->location, column->context, column->context_count);
    return PB_OK;
}

pb_status pb_column_extend(pb_column *column, const uint32_t *tokens, size_t count) {
    pb_pace pace = {.hooks = &column->hooks};
    for (size_t i = 0; i < count; i++) {
        PB_TRY(pb_spend(&pace, 1));
        PB_TRY(pb_column_step(column, tokens[i], NULL, 0));
    }
    return PB_OK;
}

/* The placed part of a window: its tokens, and their cells on a path that starts anywhere. */
typedef struct {
    const uint32_t *tokens, *cells;
    size_t length;
} trail;

static pb_status vote_for_ends(const pb_column *column, trail t, pb_voter *voter) {
    pb_pace pace = {.hooks = &column->hooks};
    for (size_t i = 0; i < t.length; i++) {
        const pb_sighting *seen;
        for (size_t n = 0; (seen = pb_index_sighting(column->index, t.tokens[i], n)); n++) {
            uint32_t end = pb_path_shift(&column->path, t.cells[t.length - 1], t.cells[i], seen->location);
            PB_TRY(pb_voter_cast(voter, (pb_ballot){end, 0, 1}));
            PB_TRY(pb_spend(&pace, 1));
        }
    }
    return PB_OK;
}

/* The trajectory check. The grid still knows tokens that the index has pruned. */
static pb_place check_place(const pb_column *column, trail t, uint32_t end) {
    size_t confirmed = 0;
    uint64_t last_seen = UINT64_MAX;
    for (size_t i = 0; i < t.length; i++) {
        uint32_t cell = pb_path_shift(&column->path, t.cells[i], t.cells[t.length - 1], end);
        const pb_sighting *seen = pb_index_find(column->index, t.tokens[i], cell);
        confirmed += seen || pb_grid_holds(column->grid, cell, t.tokens[i]);
        /* One token may have come back to its cell since, so the earliest of their dates is the window's. */
        if (seen && seen->last_seen + (t.length - 1 - i) < last_seen) last_seen = seen->last_seen + (t.length - 1 - i);
    }
    return (pb_place){end, last_seen < column->steps ? last_seen : column->steps, (double)confirmed / (double)t.length};
}

static int by_score_then_newest(const void *left, const void *right) {
    const pb_place *a = left, *b = right;
    if (a->score != b->score) return a->score > b->score ? -1 : 1;
    if (a->last_seen != b->last_seen) return a->last_seen > b->last_seen ? -1 : 1;
    return (a->location > b->location) - (a->location < b->location);
}

static pb_status choose_places(const pb_column *column, trail t, pb_voter *voter, pb_place *places, size_t limit,
                               size_t *count) {
    pb_place *checked = pb_allocate(&column->hooks, voter->count, sizeof *checked);
    if (!checked) return PB_NO_MEMORY;
    size_t kept = 0, checks = pb_min(limit, voter->count) + SPARE_CHECKS;
    pb_voter_close(voter);
    pb_pace pace = {.hooks = &column->hooks};
    pb_status status = PB_OK;
    for (size_t taken = 0; status == PB_OK && voter->count > 0; taken++) {
        pb_ballot leader = pb_voter_take_leader(voter);
        /* Unanimous places are all checked, as only the check can tell which is the newest. */
        if (taken >= checks && leader.weight < (double)t.length) break;
        checked[kept] = check_place(column, t, leader.candidate);
        kept += checked[kept].score > 0.5;
        status = pb_spend(&pace, t.length);
    }
    if (status == PB_OK) {
        qsort(checked, kept, sizeof *checked, by_score_then_newest);
        *count = pb_min(kept, limit);
        for (size_t i = 0; i < *count; i++) places[i] = checked[i];
    }
    pb_release(&column->hooks, checked);
    return status;
}

pb_status pb_column_localize(const pb_column *column, const uint32_t *window, size_t length, pb_place *places,
                             size_t limit, size_t *count) {
    if (length == 0) return PB_INVALID_ARGUMENT;
    uint32_t *cells = pb_allocate(&column->hooks, length, sizeof *cells);
    if (!cells) return PB_NO_MEMORY;
    pb_path_trace(&column->path, window, 0, length, cells);
    size_t first = pb_path_first_placed(&column->path, length);
    trail t = {window + first, cells + first, length - first};

    pb_voter voter = {.hooks = column->hooks};
    pb_status status = vote_for_ends(column, t, &voter);
    if (status == PB_OK) status = choose_places(column, t, &voter, places, limit, count);
    pb_voter_release(&voter);
    pb_release(&column->hooks, cells);
    return status;
}

const pb_grid *pb_column_grid(const pb_column *column) {
    return column->grid;
}

const pb_index *pb_column_index(const pb_column *column) {
    return column->index;
}

pb_column_options pb_column_get_options(const pb_column *column) {
    return (pb_column_options){column->path, (uint32_t)column->grid->k, (uint32_t)column->index->max_locations};
}

pb_column_stats pb_column_measure(const pb_column *column) {
    return (pb_column_stats){column->steps, column->location, pb_grid_measure(column->grid),
                             pb_index_measure(column->index)};
}
