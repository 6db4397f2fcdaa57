#include <string.h>

#include "cell.h"
#include "grid_internal.h"

enum {
    LARGEST_DENSE_SIDE = 128
};
#define MAX_DENSE_BYTES ((uint64_t)1 << 32)

static uint64_t area(const pb_grid *grid) {
    return (uint64_t)grid->width * grid->height;
}

static uint32_t wrap(const pb_grid *grid, uint32_t location) {
    if (pb_grid_has(grid, location)) return location;
    return pb_location((location >> 16) % grid->width, (location & 0xffff) % grid->height);
}

pb_hitter *pb_grid_cell(const pb_grid *grid, uint32_t location) {
    location = wrap(grid, location);
    if (!grid->sparse) return grid->cells + ((size_t)(location & 0xffff) * grid->width + (location >> 16)) * grid->k;
    uint32_t number = pb_table_get(&grid->numbers, location);
    return number ? grid->cells + (number - 1) * grid->k : NULL;
}

static pb_hitter *add_cell(pb_grid *grid, uint32_t location) {
    size_t place = grid->numbers.count;
    *pb_table_claim(&grid->numbers, wrap(grid, location)) = (uint32_t)place + 1;
    return memset(grid->cells + place * grid->k, 0, grid->k * sizeof(pb_hitter));
}

pb_status pb_grid_create(uint32_t width, uint32_t height, uint32_t k, pb_grid_storage storage, const pb_hooks *hooks,
                         pb_grid **grid) {
    if (width < 1 || width > PB_MAX_SIDE || height < 1 || height > PB_MAX_SIDE || k < 1 || k > PB_MAX_K)
        return PB_INVALID_ARGUMENT;
    pb_grid made = {.hooks = pb_hooks_or_default(hooks), .width = width, .height = height, .k = k};
    made.sparse = storage == PB_GRID_AUTOMATIC ? pb_max(width, height) > LARGEST_DENSE_SIDE : storage == PB_GRID_SPARSE;
    if (!made.sparse) {
        if (area(&made) * k * sizeof(pb_hitter) > MAX_DENSE_BYTES) return PB_TOO_LARGE;
        made.capacity = (size_t)area(&made);
        made.cells = pb_allocate_zeroed(&made.hooks, made.capacity, k * sizeof(pb_hitter));
        if (!made.cells) return PB_NO_MEMORY;
    }
    *grid = pb_allocate(&made.hooks, 1, sizeof made);
    if (!*grid) {
        pb_release(&made.hooks, made.cells);
        return PB_NO_MEMORY;
    }
    **grid = made;
    return PB_OK;
}

void pb_grid_destroy(pb_grid *grid) {
    if (!grid) return;
    pb_table_release(&grid->numbers, &grid->hooks);
    pb_release(&grid->hooks, grid->cells);
    pb_release(&grid->hooks, grid);
}

pb_status pb_grid_reserve(pb_grid *grid, size_t extra) {
    if (!grid->sparse) return PB_OK;
    uint64_t unused = area(grid) - grid->used_cells;
    if (extra > unused) extra = (size_t)unused;
    PB_TRY(pb_table_reserve(&grid->numbers, &grid->hooks, extra));
    pb_hitter *cells =
        pb_grow(&grid->hooks, grid->cells, &grid->capacity, grid->numbers.count + extra, grid->k * sizeof(pb_hitter));
    if (!cells) return PB_NO_MEMORY;
    grid->cells = cells;
    return PB_OK;
}

void pb_grid_write(pb_grid *grid, uint32_t location, uint32_t token, double weight) {
    pb_hitter *cell = pb_grid_cell(grid, location);
    if (!cell) cell = add_cell(grid, location);
    bool was_full = cell[grid->k - 1].count > 0;
    grid->used_cells += cell[0].count == 0;
    pb_cell_update(cell, grid->k, token, weight);
    grid->full_cells += !was_full && cell[grid->k - 1].count > 0;
}

void pb_grid_clear(pb_grid *grid) {
    if (!grid->sparse) memset(grid->cells, 0, grid->capacity * grid->k * sizeof(pb_hitter));
    if (grid->numbers.count) memset(grid->numbers.slots, 0, pb_table_bytes(&grid->numbers));
    grid->numbers.count = 0;
    grid->used_cells = grid->full_cells = 0;
}

pb_hitter *pb_grid_occupy(pb_grid *grid, uint32_t location, size_t count) {
    grid->used_cells++;
    grid->full_cells += count == grid->k;
    return grid->sparse ? add_cell(grid, location) : pb_grid_cell(grid, location);
}

pb_status pb_grid_update(pb_grid *grid, uint32_t location, uint32_t token, double weight) {
    if (!pb_weight_is_valid(weight)) return PB_INVALID_ARGUMENT;
    PB_TRY(pb_grid_reserve(grid, 1));
    pb_grid_write(grid, location, token, weight);
    return PB_OK;
}

pb_status pb_grid_update_many(pb_grid *grid, const uint32_t *locations, const uint32_t *tokens, size_t count) {
    PB_TRY(pb_grid_reserve(grid, count));
    for (size_t i = 0; i < count; i++) pb_grid_write(grid, locations[i], tokens[i], 1);
    return PB_OK;
}

bool pb_grid_holds(const pb_grid *grid, uint32_t location, uint32_t token) {
    const pb_hitter *cell = pb_grid_cell(grid, location);
    return cell && pb_cell_holds(cell, grid->k, token);
}

size_t pb_grid_top(const pb_grid *grid, uint32_t location, pb_hitter *top) {
    const pb_hitter *cell = pb_grid_cell(grid, location);
    return cell ? pb_cell_top(cell, grid->k, top) : 0;
}

pb_grid_stats pb_grid_measure(const pb_grid *grid) {
    return (pb_grid_stats){
        .width = grid->width,
        .height = grid->height,
        .k = (uint32_t)grid->k,
        .cells = area(grid),
        .used_cells = grid->used_cells,
        .full_cells = grid->full_cells,
        .bytes = sizeof *grid + grid->capacity * grid->k * sizeof(pb_hitter) + pb_table_bytes(&grid->numbers),
        .sparse = grid->sparse,
    };
}
