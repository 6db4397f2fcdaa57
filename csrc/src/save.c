/* Writes the body of each kind of object. Items go in the order of their keys, so no trace of a table's layout or of
 * the order of updates is left. load.c is the mirror of this file. */
#include "case_map_internal.h"
#include "cell.h"
#include "column_internal.h"
#include "frame.h"
#include "grid_internal.h"
#include "index_internal.h"
#include "localizer_internal.h"
#include "pybrain/saved.h"
#include "voter_internal.h"

typedef pb_status item_writer(pb_writer *out, const void *object, uint32_t key);

/* Puts the item of each key in the table. */
static pb_status put_items(pb_writer *out, const pb_table *table, item_writer *put_item, const void *object) {
    uint32_t *keys = pb_table_sorted_keys(table, out->pace.hooks);
    pb_status status = keys ? PB_OK : PB_NO_MEMORY;
    for (size_t i = 0; status == PB_OK && i < table->count; i++) status = put_item(out, object, keys[i]);
    pb_release(out->pace.hooks, keys);
    return status;
}

static pb_status put_tokens(pb_writer *out, const uint32_t *tokens, size_t count) {
    pb_put_u32(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        PB_TRY(pb_spend(&out->pace, 1));
        pb_put_u32(out, tokens[i]);
    }
    return PB_OK;
}

static void put_steering(pb_writer *out, const pb_path_options *path) {
    pb_put_u32(out, path->seed);
    pb_put_u32(out, path->context_length);
    pb_put_u32(out, path->max_step);
}

static pb_status put_hitters(pb_writer *out, const pb_hitter *cell, size_t k) {
    size_t count = pb_cell_count(cell, k);
    pb_put_u32(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        pb_put_u32(out, cell[i].token);
        pb_put_f64(out, cell[i].count);
    }
    return pb_spend(&out->pace, 1 + count);
}

static pb_status put_cell(pb_writer *out, const void *object, uint32_t location) {
    const pb_grid *grid = object;
    const pb_hitter *cell = pb_grid_cell(grid, location);
    if (cell->count == 0) return pb_spend(&out->pace, 1);
    pb_put_u32(out, location);
    return put_hitters(out, cell, grid->k);
}

/* Measuring needs no order, so it reads the cells as they lie. */
static pb_status measure_sparse_cells(pb_writer *out, const pb_grid *grid) {
    for (size_t i = 0; i < grid->numbers.count; i++) {
        pb_put_u32(out, 0);
        PB_TRY(put_hitters(out, grid->cells + i * grid->k, grid->k));
    }
    return PB_OK;
}

static pb_status put_grid(pb_writer *out, const pb_grid *grid) {
    pb_put_u32(out, grid->width);
    pb_put_u32(out, grid->height);
    pb_put_u32(out, (uint32_t)grid->k);
    pb_put_u32(out, grid->sparse);
    pb_put_u32(out, (uint32_t)grid->used_cells);
    if (grid->sparse)
        return out->bytes ? put_items(out, &grid->numbers, put_cell, grid) : measure_sparse_cells(out, grid);
    for (uint32_t x = 0; x < grid->width; x++)
        for (uint32_t y = 0; y < grid->height; y++) PB_TRY(put_cell(out, grid, pb_location(x, y)));
    return PB_OK;
}

static pb_status put_sightings(pb_writer *out, const void *object, uint32_t token) {
    const pb_index *index = object;
    size_t count = pb_index_count(index, token);
    pb_sighting *seen = pb_allocate(&index->hooks, count, sizeof *seen);
    if (!seen) return PB_NO_MEMORY;
    pb_index_sightings(index, token, seen);
    pb_put_u32(out, token);
    pb_put_u32(out, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        pb_put_u32(out, seen[i].location);
        pb_put_u64(out, seen[i].count);
        pb_put_u64(out, seen[i].last_seen);
    }
    pb_release(&index->hooks, seen);
    return pb_spend(&out->pace, count);
}

static pb_status put_index(pb_writer *out, const pb_index *index) {
    pb_index_stats stats = pb_index_measure(index);
    pb_put_u32(out, (uint32_t)index->max_locations);
    pb_put_u64(out, stats.pruned);
    pb_put_u32(out, (uint32_t)stats.tokens);
    if (out->bytes) return put_items(out, &index->heap_numbers, put_sightings, index);
    out->size += stats.tokens * PB_TOKEN_BYTES + stats.locations * PB_SIGHTING_BYTES;
    return PB_OK;
}

static pb_status put_ballot(pb_writer *out, const void *voter, uint32_t candidate) {
    pb_put_u32(out, candidate);
    pb_put_f64(out, pb_voter_weight(voter, candidate));
    return pb_spend(&out->pace, 1);
}

pb_status pb_column_save(const pb_column *column, void *bytes, size_t capacity, size_t *size) {
    pb_writer out = pb_writer_open(PB_SAVED_COLUMN, bytes, capacity, &column->hooks);
    put_steering(&out, &column->path);
    pb_put_u64(&out, column->steps);
    pb_put_u32(&out, column->location);
    PB_TRY(put_tokens(&out, column->context, column->context_count));
    PB_TRY(put_grid(&out, column->grid));
    PB_TRY(put_index(&out, column->index));
    return pb_writer_close(&out, size);
}

/* Its indexes are ten times the size of its log, and as quick to build again as to check. */
pb_status pb_localizer_save(const pb_localizer *localizer, void *bytes, size_t capacity, size_t *size) {
    const pb_localizer_options *options = &localizer->options;
    pb_writer out = pb_writer_open(PB_SAVED_LOCALIZER, bytes, capacity, &localizer->hooks);
    put_steering(&out, &options->path);
    pb_put_u32(&out, options->path.width);
    pb_put_u32(&out, options->path.height);
    pb_put_u32(&out, options->k);
    pb_put_u32(&out, options->max_candidates);
    pb_put_u32(&out, options->min_evidence);
    pb_put_u32(&out, options->grid_check);
    PB_TRY(put_tokens(&out, options->contexts, options->column_count));
    PB_TRY(put_tokens(&out, localizer->log, localizer->length));
    return pb_writer_close(&out, size);
}

pb_status pb_grid_save(const pb_grid *grid, void *bytes, size_t capacity, size_t *size) {
    pb_writer out = pb_writer_open(PB_SAVED_GRID, bytes, capacity, &grid->hooks);
    PB_TRY(put_grid(&out, grid));
    return pb_writer_close(&out, size);
}

pb_status pb_index_save(const pb_index *index, void *bytes, size_t capacity, size_t *size) {
    pb_writer out = pb_writer_open(PB_SAVED_INDEX, bytes, capacity, &index->hooks);
    PB_TRY(put_index(&out, index));
    return pb_writer_close(&out, size);
}

pb_status pb_hitters_save(const pb_hitters *hitters, void *bytes, size_t capacity, size_t *size) {
    pb_writer out = pb_writer_open(PB_SAVED_HITTERS, bytes, capacity, &hitters->hooks);
    pb_put_u32(&out, (uint32_t)hitters->k);
    PB_TRY(put_hitters(&out, hitters->cell, hitters->k));
    return pb_writer_close(&out, size);
}

pb_status pb_voter_save(const pb_voter *voter, void *bytes, size_t capacity, size_t *size) {
    pb_writer out = pb_writer_open(PB_SAVED_VOTER, bytes, capacity, &voter->hooks);
    pb_put_f64(&out, voter->total);
    pb_put_u32(&out, (uint32_t)voter->count);
    PB_TRY(put_items(&out, &voter->numbers, put_ballot, voter));
    return pb_writer_close(&out, size);
}

/* All else that it holds follows from these. */
pb_status pb_case_map_save(const pb_case_map *map, void *bytes, size_t capacity, size_t *size) {
    pb_writer out = pb_writer_open(PB_SAVED_CASE_MAP, bytes, capacity, &map->hooks);
    PB_TRY(put_tokens(&out, map->tokens, map->length));
    pb_put_u32(&out, (uint32_t)map->case_count - *map->activities[PB_END].at_least);
    for (uint32_t number = 0; number < map->case_count; number++)
        if (!pb_has_ended(&map->variants[map->variant_of[number]])) pb_put_u32(&out, number);
    return pb_writer_close(&out, size);
}
