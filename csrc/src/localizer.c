/* Writing to a localizer. exact.c and search.c read it. */
#include <string.h>

#include "grid_internal.h"
#include "localizer_internal.h"
#include "pace.h"
#include "path_internal.h"

enum {
    BLOCK = 1 << 19, /* tokens that one column indexes in a row: enough to repay bringing its table into the cache */
    ROOMY = 1024,    /* spare room in the table of frequencies, in which a small vocabulary then seldom collides */
};

pb_localizer_options pb_localizer_defaults(void) {
    return (pb_localizer_options){
        .path = {.context_length = 2, .max_step = 3, .width = PB_MAX_SIDE, .height = PB_MAX_SIDE},
        .k = 4,
        .column_count = 5,
        .contexts = {1, 2, 3, 6, 12},
        .max_candidates = 2048,
        .min_evidence = 4,
    };
}

static bool are_valid(const pb_localizer_options *options) {
    if (options->column_count < 1 || options->column_count > PB_MAX_COLUMNS) return false;
    for (size_t c = 0; c < options->column_count; c++)
        if (options->contexts[c] <= (c ? options->contexts[c - 1] : 0) || options->contexts[c] > PB_MAX_CONTEXT)
            return false;
    return pb_path_is_valid(&options->path) && options->k >= 1 && options->k <= PB_MAX_K &&
           options->max_candidates >= 1 && options->max_candidates <= PB_MAX_CANDIDATES &&
           options->min_evidence <= PB_MAX_EVIDENCE;
}

static pb_status open_columns(pb_localizer *localizer) {
    const pb_localizer_options *options = &localizer->options;
    for (uint32_t c = 0; c < options->column_count; c++) {
        pb_log_column *column = &localizer->columns[c];
        column->path = options->path;
        column->path.seed += c;
        column->contexts = (pb_contexts){.length = options->contexts[c], .seed = column->path.seed};
        if (options->grid_check)
            PB_TRY(pb_grid_create(column->path.width, column->path.height, options->k, PB_GRID_AUTOMATIC,
                                  &localizer->hooks, &column->grid));
    }
    return PB_OK;
}

pb_status pb_localizer_create(const pb_localizer_options *options, const pb_hooks *hooks, pb_localizer **localizer) {
    if (!are_valid(options)) return PB_INVALID_ARGUMENT;
    pb_hooks chosen = pb_hooks_or_default(hooks);
    pb_localizer *made = pb_allocate(&chosen, 1, sizeof *made);
    if (!made) return PB_NO_MEMORY;
    *made = (pb_localizer){.hooks = chosen, .options = *options};
    pb_status status = open_columns(made);
    if (status == PB_OK)
        *localizer = made;
    else
        pb_localizer_destroy(made);
    return status;
}

void pb_localizer_destroy(pb_localizer *localizer) {
    if (!localizer) return;
    const pb_hooks *hooks = &localizer->hooks;
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_contexts_release(&localizer->columns[c].contexts, hooks);
        pb_release(hooks, localizer->columns[c].locations);
        pb_grid_destroy(localizer->columns[c].grid);
    }
    pb_table_release(&localizer->frequencies, hooks);
    pb_release(hooks, localizer->log);
    pb_release(hooks, localizer);
}

static pb_status reserve_steps(const pb_hooks *hooks, uint32_t **steps, size_t *capacity, size_t total) {
    uint32_t *grown = pb_grow(hooks, *steps, capacity, total, sizeof *grown);
    if (!grown) return PB_NO_MEMORY;
    *steps = grown;
    return PB_OK;
}

static pb_status reserve(pb_localizer *localizer, size_t extra, pb_pace *pace) {
    const pb_hooks *hooks = &localizer->hooks;
    size_t total = localizer->length + extra;
    PB_TRY(reserve_steps(hooks, &localizer->log, &localizer->capacity, total));
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_log_column *column = &localizer->columns[c];
        PB_TRY(pb_contexts_reserve(&column->contexts, hooks, total));
        if (c == 0 || column->grid) PB_TRY(reserve_steps(hooks, &column->locations, &column->location_capacity, total));
        if (column->grid) PB_TRY(pb_grid_reserve(column->grid, extra));
        PB_TRY(pb_spend(pace, extra));
    }
    return PB_OK;
}

static void uncount(pb_table *frequencies, const uint32_t *tokens, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t *frequency = pb_table_claim(frequencies, tokens[i]);
        if (*frequency > 1)
            --*frequency;
        else
            pb_table_remove(frequencies, tokens[i]);
    }
}

/* Reserving for the worst case, every token new, would dwarf the usual table. So it grows, and a failure undoes. */
static pb_status count_tokens(pb_localizer *localizer, const uint32_t *tokens, size_t count, pb_pace *pace) {
    pb_table *frequencies = &localizer->frequencies;
    if (count > ROOMY) PB_TRY(pb_table_reserve(frequencies, &localizer->hooks, ROOMY));
    for (size_t i = 0; i < count; i++) {
        pb_status status = pb_table_room(frequencies) ? PB_OK : pb_table_reserve(frequencies, &localizer->hooks, 1);
        if (status == PB_OK && i % PB_PACE_INTERVAL == PB_PACE_INTERVAL - 1) status = pb_spend(pace, PB_PACE_INTERVAL);
        if (status != PB_OK) {
            uncount(frequencies, tokens, i);
            return status;
        }
        ++*pb_table_claim(frequencies, tokens[i]);
    }
    return PB_OK;
}

static void write_grid(pb_log_column *column, const uint32_t *log, size_t from, size_t to) {
    if (!column->grid) return;
    if (from == 0) pb_grid_clear(column->grid);
    for (size_t i = from; i < to; i++) pb_grid_write(column->grid, column->locations[i], log[i], 1);
}

/* Takes in the next `count` tokens, which are in the log and counted already. */
static void index_tokens(pb_localizer *localizer, size_t count) {
    const uint32_t *log = localizer->log;
    size_t from = localizer->length, to = from + count;
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_log_column *column = &localizer->columns[c];
        pb_contexts_extend(&column->contexts, log, from, to);
        if (column->locations) pb_path_trace(&column->path, log, from, to, column->locations);
        write_grid(column, log, from, to);
    }
    localizer->length = to;
}

pb_status pb_localizer_extend(pb_localizer *localizer, const uint32_t *tokens, size_t count) {
    if (count == 0) return PB_OK;
    if (count > PB_MAX_LOG - localizer->length) return PB_TOO_LARGE;
    pb_pace pace = {.hooks = &localizer->hooks};
    PB_TRY(reserve(localizer, count, &pace));
    memcpy(localizer->log + localizer->length, tokens, count * sizeof *tokens);
    PB_TRY(count_tokens(localizer, localizer->log + localizer->length, count, &pace));

    for (size_t block; count > 0; count -= block) {
        block = pb_min(count, localizer->options.grid_check ? PB_PACE_INTERVAL : BLOCK);
        if (pb_spend(&pace, block) != PB_OK) {
            uncount(&localizer->frequencies, localizer->log + localizer->length, count);
            return PB_INTERRUPTED;
        }
        index_tokens(localizer, block);
    }
    return PB_OK;
}

pb_status pb_localizer_remove(pb_localizer *localizer, size_t step) {
    if (step < 1 || step > localizer->length) return PB_INVALID_ARGUMENT;
    uint32_t *log = localizer->log;
    size_t position = step - 1, total = localizer->length;
    pb_log_column *const first = localizer->columns, *const last = first + localizer->options.column_count;
    for (pb_log_column *column = first; column < last; column++) /* The new path may cross itself less. */
        if (column->grid) PB_TRY(pb_grid_reserve(column->grid, total - (size_t)column->grid->used_cells));

    uncount(&localizer->frequencies, log + position, 1);
    for (pb_log_column *column = first; column < last; column++)
        pb_contexts_remove(&column->contexts, log, total, position);
    memmove(log + position, log + step, (total - step) * sizeof *log);
    localizer->length = --total;
    for (pb_log_column *column = first; column < last; column++) {
        pb_contexts_join(&column->contexts, log, total, position);
        if (column->locations) pb_path_remove(&column->path, log, total, position, column->locations);
        write_grid(column, log, 0, total);
    }
    return PB_OK;
}

void pb_localizer_truncate(pb_localizer *localizer, size_t length) {
    if (length >= localizer->length) return;
    uncount(&localizer->frequencies, localizer->log + length, localizer->length - length);
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_contexts_truncate(&localizer->columns[c].contexts, localizer->log, localizer->length, length);
        write_grid(&localizer->columns[c], localizer->log, 0, length);
    }
    localizer->length = length;
}

pb_localizer_options pb_localizer_get_options(const pb_localizer *localizer) {
    return localizer->options;
}

size_t pb_localizer_length(const pb_localizer *localizer) {
    return localizer->length;
}

const uint32_t *pb_localizer_tokens(const pb_localizer *localizer) {
    return localizer->log;
}

const uint32_t *pb_localizer_locations(const pb_localizer *localizer) {
    return localizer->columns[0].locations;
}

pb_localizer_stats pb_localizer_measure(const pb_localizer *localizer) {
    uint64_t bytes =
        sizeof *localizer + localizer->capacity * sizeof(uint32_t) + pb_table_bytes(&localizer->frequencies);
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        const pb_log_column *column = &localizer->columns[c];
        bytes += pb_contexts_bytes(&column->contexts) + column->location_capacity * sizeof(uint32_t);
        if (column->grid) bytes += pb_grid_measure(column->grid).bytes;
    }
    return (pb_localizer_stats){localizer->frequencies.count, bytes};
}
