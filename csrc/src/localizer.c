/* Writing to a localizer. exact.c and search.c read it. */
#include <string.h>

#include "grid_internal.h"
#include "localizer_internal.h"
#include "path_internal.h"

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
           options->max_candidates >= 1 && options->min_evidence <= PB_MAX_EVIDENCE;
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
                                  &localizer->allocator, &column->grid));
    }
    return PB_OK;
}

pb_status pb_localizer_create(const pb_localizer_options *options, const pb_allocator *allocator,
                              pb_localizer **localizer) {
    if (!are_valid(options)) return PB_INVALID_ARGUMENT;
    pb_allocator chosen = pb_allocator_or_default(allocator);
    pb_localizer *made = pb_allocate(&chosen, 1, sizeof *made);
    if (!made) return PB_NO_MEMORY;
    *made = (pb_localizer){.allocator = chosen, .options = *options};
    pb_status status = open_columns(made);
    if (status == PB_OK)
        *localizer = made;
    else
        pb_localizer_destroy(made);
    return status;
}

void pb_localizer_destroy(pb_localizer *localizer) {
    if (!localizer) return;
    const pb_allocator *allocator = &localizer->allocator;
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_contexts_release(&localizer->columns[c].contexts, allocator);
        pb_release(allocator, localizer->columns[c].locations);
        pb_grid_destroy(localizer->columns[c].grid);
    }
    pb_table_release(&localizer->frequencies, allocator);
    pb_release(allocator, localizer->log);
    pb_release(allocator, localizer);
}

static pb_status reserve_steps(const pb_allocator *allocator, uint32_t **steps, size_t *capacity, size_t total) {
    uint32_t *grown = pb_grow(allocator, *steps, capacity, total, sizeof *grown);
    if (!grown) return PB_NO_MEMORY;
    *steps = grown;
    return PB_OK;
}

static pb_status reserve(pb_localizer *localizer, size_t extra) {
    const pb_allocator *allocator = &localizer->allocator;
    size_t total = localizer->length + extra;
    PB_TRY(reserve_steps(allocator, &localizer->log, &localizer->capacity, total));
    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_log_column *column = &localizer->columns[c];
        PB_TRY(pb_contexts_reserve(&column->contexts, allocator, total));
        if (c == 0 || column->grid)
            PB_TRY(reserve_steps(allocator, &column->locations, &column->location_capacity, total));
        if (column->grid) PB_TRY(pb_grid_reserve(column->grid, extra));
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
static pb_status count_tokens(pb_localizer *localizer, const uint32_t *tokens, size_t count) {
    pb_table *frequencies = &localizer->frequencies;
    for (size_t i = 0; i < count; i++) {
        pb_status status = pb_table_room(frequencies) ? PB_OK : pb_table_reserve(frequencies, &localizer->allocator, 1);
        if (status != PB_OK) {
            uncount(frequencies, tokens, i);
            return status;
        }
        ++*pb_table_claim(frequencies, tokens[i]);
    }
    return PB_OK;
}

pb_status pb_localizer_extend(pb_localizer *localizer, const uint32_t *tokens, size_t count) {
    if (count == 0) return PB_OK;
    if (count > PB_MAX_LOG - localizer->length) return PB_TOO_LARGE;
    PB_TRY(reserve(localizer, count));
    size_t from = localizer->length, to = from + count;
    uint32_t *log = localizer->log;
    memcpy(log + from, tokens, count * sizeof *tokens);
    PB_TRY(count_tokens(localizer, log + from, count));

    for (size_t c = 0; c < localizer->options.column_count; c++) {
        pb_log_column *column = &localizer->columns[c];
        pb_contexts_extend(&column->contexts, log, from, to);
        if (column->locations) pb_path_trace(&column->path, log, from, to, column->locations);
        if (column->grid)
            for (size_t i = from; i < to; i++) pb_grid_write(column->grid, column->locations[i], log[i], 1);
    }
    localizer->length = to;
    return PB_OK;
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
