/* Reads the bodies that save.c writes, and checks all that the rest of the library relies on. An object has only one
 * valid form, so whatever loads saves as the same bytes again.
 *
 * A function that makes an object leaves it with the caller even after a failure, to be destroyed in one place. */
#include "cell.h"
#include "column_internal.h"
#include "frame.h"
#include "grid_internal.h"
#include "index_internal.h"
#include "path_internal.h"
#include "pybrain/saved.h"
#include "voter_internal.h"

static bool get_flag(pb_reader *in) {
    uint32_t flag = pb_get_u32(in);
    pb_require(in, flag <= 1, "a flag is neither 0 nor 1");
    return flag;
}

/* Reads a key that must be at least `*floor`, and raises the floor past it. */
static uint32_t get_key(pb_reader *in, uint64_t *floor) {
    uint32_t key = pb_get_u32(in);
    pb_require(in, key >= *floor, "keys do not ascend");
    *floor = (uint64_t)key + 1;
    return key;
}

static pb_status get_tokens(pb_reader *in, uint32_t *tokens, size_t count) {
    for (size_t i = 0; i < count; i++) {
        PB_TRY(pb_spend(&in->pace, 1));
        tokens[i] = pb_get_u32(in);
    }
    return PB_OK;
}

/* The caller releases the tokens, also after a failure. */
static pb_status get_list(pb_reader *in, uint32_t **tokens, size_t *count) {
    PB_TRY(pb_get_count(in, sizeof **tokens, count));
    *tokens = pb_allocate(in->pace.hooks, *count, sizeof **tokens);
    return *tokens ? get_tokens(in, *tokens, *count) : PB_NO_MEMORY;
}

static void get_steering(pb_reader *in, pb_path_options *path) {
    path->seed = pb_get_u32(in);
    path->context_length = pb_get_u32(in);
    path->max_step = pb_get_u32(in);
}

static pb_status require_distinct(pb_reader *in, const pb_hitter *cell, size_t count) {
    enum {
        FEW = 16 /* up to this many, comparing each pair is quicker than a table */
    };
    bool distinct = true;
    if (count <= FEW) {
        for (size_t i = 1; i < count; i++) distinct &= !pb_cell_holds(cell, i, cell[i].token);
    } else {
        pb_table tokens = {0};
        PB_TRY(pb_table_reserve(&tokens, in->pace.hooks, count));
        for (size_t i = 0; i < count; i++) *pb_table_claim(&tokens, cell[i].token) = 1;
        distinct = tokens.count == count;
        pb_table_release(&tokens, in->pace.hooks);
    }
    return pb_require(in, distinct, "a cell holds a token twice");
}

static pb_status get_hitter_count(pb_reader *in, size_t k, size_t *count) {
    PB_TRY(pb_get_count(in, PB_HITTER_BYTES, count));
    return pb_require(in, *count <= k, "a cell holds more than k tokens");
}

static pb_status get_hitters(pb_reader *in, pb_hitter *cell, size_t count) {
    for (size_t i = 0; i < count; i++) {
        cell[i].token = pb_get_u32(in);
        cell[i].count = pb_get_f64(in);
        PB_TRY(pb_require(in, cell[i].count > 0, "a weight is not positive"));
        PB_TRY(pb_require(in, i == 0 || pb_hitter_outranks(cell[i - 1], cell[i]), "a cell is out of order"));
    }
    return require_distinct(in, cell, count);
}

static pb_status get_grid(pb_reader *in, pb_grid **grid) {
    uint32_t width = pb_get_u32(in);
    uint32_t height = pb_get_u32(in);
    uint32_t k = pb_get_u32(in);
    pb_grid_storage storage = get_flag(in) ? PB_GRID_SPARSE : PB_GRID_DENSE;
    size_t cells;
    PB_TRY(pb_get_count(in, PB_CELL_BYTES + PB_HITTER_BYTES, &cells));
    PB_TRY(pb_grid_create(width, height, k, storage, in->pace.hooks, grid));
    PB_TRY(pb_grid_reserve(*grid, cells));
    for (uint64_t floor = 0; cells > 0; cells--) {
        uint32_t location = get_key(in, &floor);
        size_t count;
        PB_TRY(pb_require(in, pb_grid_has(*grid, location), "a location lies outside the grid"));
        PB_TRY(get_hitter_count(in, k, &count));
        PB_TRY(pb_require(in, count > 0, "a listed cell is empty"));
        PB_TRY(get_hitters(in, pb_grid_occupy(*grid, location, count), count));
        PB_TRY(pb_spend(&in->pace, k));
    }
    return PB_OK;
}

/* Whether the column could have made this sighting. */
static bool fits(const pb_column *column, pb_sighting seen) {
    return seen.count <= seen.last_seen && seen.last_seen <= column->steps && pb_grid_has(column->grid, seen.location);
}

/* `owner` is the column that the index belongs to, or NULL. */
static pb_status get_sightings(pb_reader *in, pb_index *index, uint32_t token, const pb_column *owner) {
    size_t count;
    PB_TRY(pb_get_count(in, PB_SIGHTING_BYTES, &count));
    PB_TRY(pb_require(in, count > 0 && count <= index->max_locations, "a token has no locations, or too many"));
    pb_sighting seen = {0};
    for (size_t i = 0; i < count; i++) {
        pb_sighting previous = seen;
        seen.location = pb_get_u32(in);
        seen.count = pb_get_u64(in);
        seen.last_seen = pb_get_u64(in);
        PB_TRY(pb_require(in, seen.count > 0 && (!owner || fits(owner, seen)), "a sighting is impossible"));
        PB_TRY(pb_require(in, i == 0 || pb_sighting_outranks(&previous, &seen), "sightings are out of order"));
        PB_TRY(pb_require(in, !pb_index_find(index, token, seen.location), "a token has a location twice"));
        PB_TRY(pb_index_add(index, token, seen));
        PB_TRY(pb_spend(&in->pace, 1));
    }
    return PB_OK;
}

static pb_status get_index(pb_reader *in, pb_index **index, const pb_column *owner) {
    PB_TRY(pb_index_create(pb_get_u32(in), in->pace.hooks, index));
    (*index)->pruned = pb_get_u64(in);
    size_t tokens;
    PB_TRY(pb_get_count(in, PB_TOKEN_BYTES + PB_SIGHTING_BYTES, &tokens));
    for (uint64_t floor = 0; tokens > 0; tokens--) PB_TRY(get_sightings(in, *index, get_key(in, &floor), owner));
    return PB_OK;
}

static pb_status get_column(pb_reader *in, pb_column **made) {
    pb_column *column = *made = pb_allocate(in->pace.hooks, 1, sizeof *column);
    if (!column) return PB_NO_MEMORY;
    *column = (pb_column){.hooks = *in->pace.hooks};
    pb_path_options *path = &column->path;
    get_steering(in, path);
    column->steps = pb_get_u64(in);
    column->location = pb_get_u32(in);
    size_t held = column->context_count = pb_get_u32(in);
    bool is_whole = held == (column->steps < path->context_length ? column->steps : path->context_length);
    PB_TRY(pb_require(in, is_whole && held <= PB_MAX_CONTEXT, "the context has the wrong length"));
    PB_TRY(pb_require(in, column->steps <= INT64_MAX, "there are too many steps"));
    PB_TRY(get_tokens(in, column->context, held));

    PB_TRY(get_grid(in, &column->grid));
    path->width = column->grid->width;
    path->height = column->grid->height;
    if (!pb_path_is_valid(path)) return PB_INVALID_ARGUMENT;
    PB_TRY(pb_require(in, pb_grid_has(column->grid, column->location), "a location lies outside the grid"));
    return get_index(in, &column->index, column);
}

static pb_status get_localizer(pb_reader *in, pb_localizer **localizer) {
    pb_localizer_options options = {0};
    get_steering(in, &options.path);
    options.path.width = pb_get_u32(in);
    options.path.height = pb_get_u32(in);
    options.k = pb_get_u32(in);
    options.max_candidates = pb_get_u32(in);
    options.min_evidence = pb_get_u32(in);
    options.grid_check = get_flag(in);
    options.column_count = pb_get_u32(in);
    if (options.column_count > PB_MAX_COLUMNS) return PB_INVALID_ARGUMENT;
    PB_TRY(get_tokens(in, options.contexts, options.column_count));

    uint32_t *log = NULL;
    size_t length;
    pb_status status = get_list(in, &log, &length);
    if (status == PB_OK) status = pb_localizer_create(&options, in->pace.hooks, localizer);
    if (status == PB_OK) status = pb_localizer_extend(*localizer, log, length);
    pb_release(in->pace.hooks, log);
    return status;
}

static pb_status get_lone_hitters(pb_reader *in, pb_hitters **hitters) {
    PB_TRY(pb_hitters_create(pb_get_u32(in), in->pace.hooks, hitters));
    size_t count;
    PB_TRY(get_hitter_count(in, (*hitters)->k, &count));
    return get_hitters(in, (*hitters)->cell, count);
}

/* The total is saved because a sum of floating-point numbers depends on their order. */
static pb_status get_voter(pb_reader *in, pb_voter **voter) {
    PB_TRY(pb_voter_create(in->pace.hooks, voter));
    double total = pb_get_f64(in), shares = 0; /* which miss 1 only by rounding */
    size_t count;
    PB_TRY(pb_get_count(in, PB_BALLOT_BYTES, &count));
    for (uint64_t floor = 0; count > 0; count--) {
        pb_ballot ballot = {.candidate = get_key(in, &floor)};
        ballot.weight = pb_get_f64(in);
        PB_TRY(pb_require(in, ballot.weight > 0 && ballot.weight <= total, "a weight is impossible"));
        shares += ballot.weight / total;
        PB_TRY(pb_voter_cast(*voter, ballot));
        PB_TRY(pb_spend(&in->pace, 1));
    }
    (*voter)->total = total;
    return pb_require(in, (*voter)->count ? shares > 0.999 && shares < 1.001 : total == 0, "the total weight is wrong");
}

static pb_status get_lone_index(pb_reader *in, pb_index **index) {
    return get_index(in, index, NULL);
}

static pb_status get_case_map(pb_reader *in, pb_case_map **map) {
    uint32_t *tokens = NULL, *running = NULL;
    size_t length, count;
    pb_status status = get_list(in, &tokens, &length);
    if (status == PB_OK) status = get_list(in, &running, &count);
    if (status == PB_OK) status = pb_case_map_create((pb_runs){tokens, length}, running, count, in->pace.hooks, map);
    pb_release(in->pace.hooks, tokens);
    pb_release(in->pace.hooks, running);
    return status == PB_INVALID_ARGUMENT ? pb_require(in, false, "the cases are ill-formed") : status;
}

/* The loaders differ only in their types. */
#define DEFINE_LOAD(type, kind, get_body)                                                                              \
    pb_status type##_load(const void *bytes, size_t size, const pb_hooks *hooks, type **object, const char **reason) { \
        pb_hooks chosen = pb_hooks_or_default(hooks);                                                                  \
        pb_reader in;                                                                                                  \
        type *made = NULL;                                                                                             \
        pb_status status = pb_reader_open(&in, kind, bytes, size, &chosen);                                            \
        if (status == PB_OK) status = get_body(&in, &made);                                                            \
        status = pb_reader_close(&in, status, reason);                                                                 \
        if (status == PB_OK)                                                                                           \
            *object = made;                                                                                            \
        else                                                                                                           \
            type##_destroy(made);                                                                                      \
        return status;                                                                                                 \
    }

DEFINE_LOAD(pb_column, PB_SAVED_COLUMN, get_column)
DEFINE_LOAD(pb_localizer, PB_SAVED_LOCALIZER, get_localizer)
DEFINE_LOAD(pb_grid, PB_SAVED_GRID, get_grid)
DEFINE_LOAD(pb_index, PB_SAVED_INDEX, get_lone_index)
DEFINE_LOAD(pb_hitters, PB_SAVED_HITTERS, get_lone_hitters)
DEFINE_LOAD(pb_voter, PB_SAVED_VOTER, get_voter)
DEFINE_LOAD(pb_case_map, PB_SAVED_CASE_MAP, get_case_map)
