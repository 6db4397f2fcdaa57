/* Runs each scenario once for every allocation in it, failing that one. The failed call is then made again: the
 * scenario must reach the same result as it does undisturbed, and leak nothing. */
#include "check.h"

enum {
    STEPS = 1100,
    VOCABULARY = 70,
    LIMIT = 20
};

typedef struct {
    size_t made, doomed, live;
} ledger;

static void *resize(void *context, void *block, size_t size) {
    ledger *books = context;
    if (size == 0) {
        books->live--;
        free(block);
        return NULL;
    }
    if (++books->made == books->doomed) return NULL;
    books->live += !block;
    return realloc(block, size);
}

#define RETRY(call)                                                                                                    \
    do {                                                                                                               \
        pb_status first = (call);                                                                                      \
        CHECK(first == PB_OK || (first == PB_NO_MEMORY && (call) == PB_OK));                                           \
    } while (0)

/* A scenario returns a digest of everything that it saw. */
typedef uint32_t scenario(const pb_allocator *allocator, const uint32_t *stream);

static uint32_t digest(uint32_t so_far, double value) {
    return pb_hash_bytes(&value, sizeof value, so_far);
}

static uint32_t digest_matches(uint32_t seen, const pb_match *matches, size_t count) {
    CHECK(count > 0);
    for (size_t i = 0; i < count; i++) seen = digest(digest(seen, matches[i].score), matches[i].end);
    return seen;
}

static uint32_t use_localizer(const pb_allocator *allocator, const uint32_t *stream) {
    pb_localizer_options options = pb_localizer_defaults();
    options.contexts[0] = 2; /* A single token then has no column, and is scanned for. */
    options.contexts[1] = 3;
    options.column_count = 2;
    options.grid_check = true;
    pb_localizer *localizer;
    RETRY(pb_localizer_create(&options, allocator, &localizer));
    RETRY(pb_localizer_extend(localizer, stream, 20));
    RETRY(pb_localizer_extend(localizer, stream + 20, STEPS - 20));

    uint32_t damaged[12], seen = digest(0, (double)pb_localizer_measure(localizer).distinct_tokens);
    memcpy(damaged, stream + 500, sizeof damaged);
    damaged[4] = VOCABULARY;
    pb_window windows[] = {{damaged, 12}, {stream + 502, 10}, {stream, 1}};
    pb_match matches[LIMIT];
    size_t count;
    for (int w = 0; w < 3; w++) {
        RETRY(pb_localizer_localize(localizer, windows[w], matches, LIMIT, &count));
        seen = digest_matches(seen, matches, count);
    }
    RETRY(pb_localizer_consensus(localizer, windows, 2, matches, LIMIT, &count));
    pb_localizer_destroy(localizer);
    return digest_matches(seen, matches, count);
}

static uint32_t use_column(const pb_allocator *allocator, const uint32_t *stream) {
    pb_column *column;
    pb_column_options options = {{0, 2, 3, 300, 300}, 4, 3};
    RETRY(pb_column_create(&options, allocator, &column));
    for (size_t i = 0; i < 300; i++) RETRY(pb_column_step(column, stream[i], stream + i + 1, 1));
    pb_place place;
    size_t count;
    RETRY(pb_column_localize(column, stream + 290, 10, &place, 1, &count));
    CHECK(count == 1 && place.last_seen == 300);
    pb_column_stats stats = pb_column_measure(column);
    pb_column_destroy(column);
    return digest(digest(place.location, (double)stats.index.pruned), (double)stats.grid.full_cells);
}

static uint32_t use_small_parts(const pb_allocator *allocator, const uint32_t *stream) {
    pb_hitters *hitters;
    pb_grid *grid;
    pb_voter *voter;
    RETRY(pb_hitters_create(4, allocator, &hitters));
    RETRY(pb_grid_create(8, 8, 4, PB_GRID_DENSE, allocator, &grid));
    RETRY(pb_voter_create(allocator, &voter));
    for (size_t i = 0; i < STEPS; i++) RETRY(pb_voter_vote(voter, stream[i], 1));
    pb_tally winner;
    size_t count;
    RETRY(pb_voter_rank(voter, &winner, 1, &count));
    CHECK(pb_voter_count(voter) == VOCABULARY);
    double probabilities[STEPS];
    RETRY(pb_foresee(stream, STEPS, 3, allocator, probabilities));
    pb_hitters_destroy(hitters);
    pb_grid_destroy(grid);
    pb_voter_destroy(voter);
    return pb_hash_bytes(probabilities, sizeof probabilities, digest(winner.candidate, winner.share));
}

static void fail_each_allocation(scenario *run, const uint32_t *stream) {
    ledger undisturbed = {0};
    uint32_t expected = run(&(pb_allocator){resize, &undisturbed}, stream);
    CHECK(undisturbed.made > 0 && undisturbed.live == 0);
    for (size_t doomed = 1; doomed <= undisturbed.made; doomed++) {
        ledger books = {.doomed = doomed};
        CHECK(run(&(pb_allocator){resize, &books}, stream) == expected);
        CHECK(books.made >= doomed && books.live == 0);
    }
    printf("failed each of %zu allocations\n", undisturbed.made);
}

int main(void) {
    uint32_t *stream = random_tokens(STEPS, VOCABULARY);
    fail_each_allocation(use_localizer, stream);
    fail_each_allocation(use_column, stream);
    fail_each_allocation(use_small_parts, stream);
    free(stream);
    return 0;
}
