# The C library, declared for Cython. Its headers state the contracts.
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t


cdef extern from "pybrain/pybrain.h" nogil:
    ctypedef bint bool

    ctypedef enum pb_status:
        PB_OK
        PB_NO_MEMORY
        PB_INVALID_ARGUMENT
        PB_TOO_LARGE
        PB_INTERRUPTED
        PB_BAD_FORMAT

    enum:
        PB_MAX_K
        PB_MAX_SIDE
        PB_MAX_CONTEXT
        PB_MAX_STEP
        PB_MAX_COLUMNS
        PB_MAX_VIEWS
        PB_MAX_WINDOW
        PB_MAX_CANDIDATES
        PB_MAX_EVIDENCE
        PB_PREDICTION_CONTEXT
        PB_MAX_FOLLOWERS
        PB_CASE_MAP_K
        PB_FORMAT_VERSION

    const uint32_t PB_MAX_LOG
    const uint32_t PB_BOUNDARY
    const char *PB_VERSION

    ctypedef struct pb_hooks:
        void *(*resize)(void *context, void *block, size_t size) noexcept nogil
        bool (*should_stop)(void *context) noexcept nogil
        void *context

    const char *pb_version()
    const char *pb_status_message(pb_status status)
    const char *pb_simd_level()

    # hash.h
    uint32_t pb_hash_bytes(const void *bytes, size_t size, uint32_t seed)
    uint32_t pb_hash_u32(uint32_t value, uint32_t seed)
    void pb_hash_u32_many(const uint32_t *values, size_t count, uint32_t seed, uint32_t *hashes)
    uint32_t pb_hash_combine(const uint32_t *values, size_t count, uint32_t seed)

    # hitters.h
    ctypedef struct pb_hitters

    ctypedef struct pb_hitter:
        uint32_t token
        double count

    pb_status pb_hitters_create(uint32_t k, const pb_hooks *hooks, pb_hitters **hitters)
    void pb_hitters_destroy(pb_hitters *hitters)
    pb_status pb_hitters_update(pb_hitters *hitters, uint32_t token, double weight)
    uint32_t pb_hitters_k(const pb_hitters *hitters)
    size_t pb_hitters_top(const pb_hitters *hitters, pb_hitter *top)

    # grid.h
    ctypedef struct pb_grid

    ctypedef enum pb_grid_storage:
        PB_GRID_AUTOMATIC
        PB_GRID_DENSE
        PB_GRID_SPARSE

    ctypedef struct pb_grid_stats:
        uint32_t width, height, k
        uint64_t cells, used_cells, full_cells, bytes
        bint sparse

    uint32_t pb_location(uint32_t x, uint32_t y)
    pb_status pb_grid_create(
        uint32_t width, uint32_t height, uint32_t k, pb_grid_storage storage, const pb_hooks *hooks,
        pb_grid **grid
    )
    void pb_grid_destroy(pb_grid *grid)
    pb_status pb_grid_update(pb_grid *grid, uint32_t location, uint32_t token, double weight)
    pb_status pb_grid_update_many(pb_grid *grid, const uint32_t *locations, const uint32_t *tokens, size_t count)
    size_t pb_grid_top(const pb_grid *grid, uint32_t location, pb_hitter *top)
    pb_grid_stats pb_grid_measure(const pb_grid *grid)

    # index.h
    ctypedef struct pb_index

    ctypedef struct pb_sighting:
        uint32_t location
        uint64_t count, last_seen

    ctypedef struct pb_index_stats:
        uint64_t tokens, locations, pruned, bytes

    pb_status pb_index_create(uint32_t max_locations, const pb_hooks *hooks, pb_index **index)
    void pb_index_destroy(pb_index *index)
    pb_status pb_index_update(pb_index *index, uint32_t token, uint32_t location, uint64_t step)
    size_t pb_index_count(const pb_index *index, uint32_t token)
    void pb_index_sightings(const pb_index *index, uint32_t token, pb_sighting *sightings)
    pb_index_stats pb_index_measure(const pb_index *index)

    # voter.h
    ctypedef struct pb_voter

    ctypedef struct pb_tally:
        uint32_t candidate
        double weight, share

    pb_status pb_voter_create(const pb_hooks *hooks, pb_voter **voter)
    void pb_voter_destroy(pb_voter *voter)
    pb_status pb_voter_vote(pb_voter *voter, uint32_t candidate, double weight)
    size_t pb_voter_count(const pb_voter *voter)
    pb_status pb_voter_rank(const pb_voter *voter, pb_tally *tallies, size_t limit, size_t *count)

    # path.h
    ctypedef struct pb_path_options:
        uint32_t seed, context_length, max_step, width, height

    ctypedef struct pb_move:
        int32_t dx, dy

    pb_status pb_displacement(const pb_path_options *options, const uint32_t *tokens, size_t count, pb_move *move)

    # column.h
    ctypedef struct pb_column

    ctypedef struct pb_column_options:
        pb_path_options path
        uint32_t k, max_locations

    ctypedef struct pb_place:
        uint32_t location
        uint64_t last_seen
        double score

    ctypedef struct pb_column_stats:
        uint64_t steps
        uint32_t location
        pb_grid_stats grid
        pb_index_stats index

    pb_column_options pb_column_defaults()
    pb_status pb_column_create(const pb_column_options *options, const pb_hooks *hooks, pb_column **column)
    void pb_column_destroy(pb_column *column)
    pb_status pb_column_step(pb_column *column, uint32_t token, const uint32_t *extras, size_t extra_count)
    pb_status pb_column_extend(pb_column *column, const uint32_t *tokens, size_t count)
    pb_status pb_column_localize(
        const pb_column *column, const uint32_t *window, size_t length, pb_place *places, size_t limit, size_t *count
    )
    const pb_grid *pb_column_grid(const pb_column *column)
    const pb_index *pb_column_index(const pb_column *column)
    pb_column_options pb_column_get_options(const pb_column *column)
    pb_column_stats pb_column_measure(const pb_column *column)

    # localizer.h
    ctypedef struct pb_localizer

    ctypedef struct pb_localizer_options:
        pb_path_options path
        uint32_t k, column_count
        uint32_t contexts[PB_MAX_COLUMNS]
        uint32_t max_candidates, min_evidence
        bint grid_check

    ctypedef struct pb_window:
        const uint32_t *tokens
        size_t length

    ctypedef struct pb_match:
        uint32_t start, end, location
        double score, agreement

    ctypedef struct pb_localizer_stats:
        uint64_t distinct_tokens, bytes

    pb_localizer_options pb_localizer_defaults()
    pb_status pb_localizer_create(
        const pb_localizer_options *options, const pb_hooks *hooks, pb_localizer **localizer
    )
    void pb_localizer_destroy(pb_localizer *localizer)
    pb_status pb_localizer_extend(pb_localizer *localizer, const uint32_t *tokens, size_t count)
    pb_status pb_localizer_remove(pb_localizer *localizer, size_t step)
    void pb_localizer_truncate(pb_localizer *localizer, size_t length)
    pb_localizer_options pb_localizer_get_options(const pb_localizer *localizer)
    size_t pb_localizer_length(const pb_localizer *localizer)
    pb_localizer_stats pb_localizer_measure(const pb_localizer *localizer)
    const uint32_t *pb_localizer_tokens(const pb_localizer *localizer)
    const uint32_t *pb_localizer_locations(const pb_localizer *localizer)
    pb_status pb_localizer_occurrences(
        const pb_localizer *localizer, pb_window window, size_t latest, uint32_t *ends, size_t limit, size_t *count
    )
    pb_status pb_localizer_localize(
        const pb_localizer *localizer, pb_window window, pb_match *matches, size_t limit, size_t *count
    )
    pb_status pb_localizer_consensus(
        const pb_localizer *localizer, const pb_window *views, size_t view_count, pb_match *matches, size_t limit,
        size_t *count
    )

    # runs.h
    ctypedef struct pb_runs:
        const uint32_t *tokens
        size_t length

    pb_status pb_runs_find(
        pb_runs runs, pb_window window, const pb_hooks *hooks, uint32_t *ends, size_t limit, size_t *count
    )

    # predict.h
    ctypedef struct pb_prediction:
        uint32_t token, context, first, count
        double probability

    ctypedef struct pb_forecast:
        size_t count
        pb_prediction predictions[PB_MAX_FOLLOWERS]
        uint32_t steps[PB_MAX_FOLLOWERS]

    pb_status pb_localizer_predict(const pb_localizer *localizer, pb_window window, pb_forecast *forecast)
    pb_status pb_runs_predict(pb_runs runs, pb_window run, const pb_hooks *hooks, pb_forecast *forecast)

    # case_map.h
    ctypedef struct pb_case_map

    ctypedef enum pb_trait:
        PB_TRAIT_ACTIVITY
        PB_TRAIT_REPEATS
        PB_TRAIT_PREREQUISITE
        PB_TRAIT_SUCCESSION
        PB_TRAIT_TALLY

    ctypedef struct pb_verdict:
        uint32_t known, support
        pb_trait trait
        uint32_t sharing, position, lacking, followed, location

    pb_status pb_case_map_create(
        pb_runs runs, const uint32_t *running, size_t running_count, const pb_hooks *hooks, pb_case_map **map
    )
    void pb_case_map_destroy(pb_case_map *map)
    size_t pb_case_map_count(const pb_case_map *map)
    pb_runs pb_case_map_runs(const pb_case_map *map)
    const pb_grid *pb_case_map_grid(const pb_case_map *map)
    pb_status pb_case_map_judge(const pb_case_map *map, pb_window run, bint ended, pb_verdict *verdict)
    pb_status pb_case_map_judge_case(const pb_case_map *map, size_t number, bint ended, pb_verdict *verdict)
    pb_status pb_case_map_supports(const pb_case_map *map, uint32_t *supports)
    pb_status pb_case_map_compare(const pb_case_map *map, pb_window run, uint32_t *common)

    # saved.h
    pb_status pb_column_save(const pb_column *column, void *bytes, size_t capacity, size_t *size)
    pb_status pb_column_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_column **column, const char **reason
    )
    pb_status pb_localizer_save(const pb_localizer *localizer, void *bytes, size_t capacity, size_t *size)
    pb_status pb_localizer_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_localizer **localizer, const char **reason
    )
    pb_status pb_grid_save(const pb_grid *grid, void *bytes, size_t capacity, size_t *size)
    pb_status pb_grid_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_grid **grid, const char **reason
    )
    pb_status pb_index_save(const pb_index *index, void *bytes, size_t capacity, size_t *size)
    pb_status pb_index_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_index **index, const char **reason
    )
    pb_status pb_hitters_save(const pb_hitters *hitters, void *bytes, size_t capacity, size_t *size)
    pb_status pb_hitters_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_hitters **hitters, const char **reason
    )
    pb_status pb_voter_save(const pb_voter *voter, void *bytes, size_t capacity, size_t *size)
    pb_status pb_voter_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_voter **voter, const char **reason
    )
    pb_status pb_case_map_save(const pb_case_map *map, void *bytes, size_t capacity, size_t *size)
    pb_status pb_case_map_load(
        const void *bytes, size_t size, const pb_hooks *hooks, pb_case_map **map, const char **reason
    )

    # surprise.h
    pb_status pb_foresee(
        const uint32_t *tokens, size_t count, uint32_t order, const pb_hooks *hooks, double *probabilities
    )

    # vectors.h
    ctypedef struct pb_matrix:
        const int8_t *values
        size_t rows, dimensions

    int64_t pb_l1_distance(const int8_t *a, const int8_t *b, const uint8_t *mask, size_t dimensions)
    int64_t pb_dot(const int8_t *a, const int8_t *b, size_t dimensions)
    bint pb_in_box(const int8_t *vector, const int8_t *low, const int8_t *high, const uint8_t *mask, size_t dimensions)
    void pb_add(const int8_t *a, const int8_t *b, size_t dimensions, int8_t *result)
    void pb_subtract(const int8_t *a, const int8_t *b, size_t dimensions, int8_t *result)
    pb_status pb_permute(const int8_t *vector, const uint32_t *order, size_t dimensions, int8_t *result)
    void pb_l1_distances(pb_matrix matrix, const int8_t *query, const uint8_t *mask, int64_t *distances)
    pb_status pb_nearest_l1(
        pb_matrix matrix, const int8_t *query, const uint8_t *mask, size_t k, const pb_hooks *hooks, size_t *rows,
        int64_t *distances
    )
    pb_status pb_nearest_dot(
        pb_matrix matrix, const int8_t *query, size_t k, const pb_hooks *hooks, size_t *rows, int64_t *products
    )
