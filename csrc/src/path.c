#include "allocate.h"
#include "kernels.h"
#include "murmur.h"
#include "path_internal.h"

enum {
    BLOCK = 1152 /* steps that are hashed together: few enough to stay in the cache, and whole turns of each kernel */
};

bool pb_path_is_valid(const pb_path_options *path) {
    return path->context_length >= 1 && path->context_length <= PB_MAX_CONTEXT && path->max_step >= 1 &&
           path->max_step <= PB_MAX_STEP && path->width >= 1 && path->width <= PB_MAX_SIDE && path->height >= 1 &&
           path->height <= PB_MAX_SIDE;
}

/* A divisor below 2^16 with its reciprocal, which turns a remainder into two multiplications (Lemire's method). */
typedef struct {
    uint64_t value, reciprocal;
} divisor;

static divisor move_choices(const pb_path_options *path) {
    uint64_t choices = 2 * path->max_step + 1;
    return (divisor){choices, UINT64_MAX / choices + 1};
}

static int32_t modulo(uint32_t number, divisor by) {
    return (int32_t)((((number * by.reciprocal) >> 32) + 1) * by.value >> 32);
}

static inline pb_move move_of(const pb_path_options *path, divisor choices, uint32_t hash) {
    int32_t reach = (int32_t)path->max_step;
    return (pb_move){modulo(hash, choices) - reach, modulo(hash >> 16, choices) - reach};
}

static pb_move displace(const pb_path_options *path, const uint32_t *tokens, size_t count) {
    uint32_t context = path->seed;
    for (size_t i = count - pb_min(count, path->context_length); i < count; i++)
        context = pb_murmur_u32(tokens[i], context);
    return move_of(path, move_choices(path), pb_murmur_u32(context, path->seed));
}

static inline uint32_t wrap(int32_t coordinate, uint32_t side) {
    if ((uint32_t)coordinate < side) return (uint32_t)coordinate;
    int32_t rest = coordinate % (int32_t)side;
    return (uint32_t)(rest < 0 ? rest + (int32_t)side : rest);
}

static inline uint32_t moved(const pb_path_options *path, uint32_t location, pb_move move) {
    return pb_location(wrap((int32_t)(location >> 16) + move.dx, path->width),
                       wrap((int32_t)(location & 0xffff) + move.dy, path->height));
}

pb_status pb_displacement(const pb_path_options *options, const uint32_t *tokens, size_t count, pb_move *move) {
    if (!pb_path_is_valid(options)) return PB_INVALID_ARGUMENT;
    *move = displace(options, tokens, count);
    return PB_OK;
}

uint32_t pb_path_advance(const pb_path_options *path, uint32_t location, const uint32_t *tokens, size_t count) {
    return moved(path, location, displace(path, tokens, count));
}

/* Fills locations[from..to), each of which has a whole context before it. They hold the contexts' hashes first. */
static void trace_block(const pb_path_options *path, const uint32_t *tokens, size_t from, size_t to,
                        uint32_t *locations) {
    const pb_path_options own = *path; /* a copy, which the stores below cannot alias */
    const pb_kernels *kernels = pb_best_kernels();
    uint32_t *hashes = locations + from;
    kernels->hash(tokens + from - own.context_length, to - from, own.seed, hashes);
    for (size_t back = own.context_length - 1; back > 0; back--)
        kernels->combine(tokens + from - back, to - from, hashes);
    kernels->hash(hashes, to - from, own.seed, hashes);

    divisor choices = move_choices(&own);
    uint32_t x = locations[from - 1] >> 16, y = locations[from - 1] & 0xffff;
    for (size_t i = from; i < to; i++) {
        pb_move move = move_of(&own, choices, locations[i]);
        x = wrap((int32_t)x + move.dx, own.width);
        y = wrap((int32_t)y + move.dy, own.height);
        locations[i] = pb_location(x, y);
    }
}

void pb_path_trace(const pb_path_options *path, const uint32_t *tokens, size_t from, size_t to, uint32_t *locations) {
    for (; from < pb_min(to, path->context_length); from++)
        locations[from] = from ? pb_path_advance(path, locations[from - 1], tokens, from) : 0;
    for (; from < to; from += BLOCK) trace_block(path, tokens, from, pb_min(from + BLOCK, to), locations);
}

void pb_path_remove(const pb_path_options *path, const uint32_t *tokens, size_t count, size_t position,
                    uint32_t *locations) {
    size_t bent = pb_min(position + path->context_length, count);
    pb_path_trace(path, tokens, position, bent, locations);
    if (bent == count) return;
    /* From there on the moves are the old ones, so the rest of the path only slides. */
    const uint32_t slide = pb_path_shift(path, 0, locations[bent], locations[bent - 1]);
    const int32_t width = (int32_t)path->width, height = (int32_t)path->height;
    for (size_t i = bent; i < count; i++) {
        int32_t x = (int32_t)((locations[i + 1] >> 16) + (slide >> 16));
        int32_t y = (int32_t)((locations[i + 1] & 0xffff) + (slide & 0xffff));
        locations[i] = pb_location((uint32_t)(x < width ? x : x - width), (uint32_t)(y < height ? y : y - height));
    }
}

uint32_t pb_path_shift(const pb_path_options *path, uint32_t location, uint32_t from, uint32_t to) {
    pb_move slide = {(int32_t)(to >> 16) - (int32_t)(from >> 16), (int32_t)(to & 0xffff) - (int32_t)(from & 0xffff)};
    return moved(path, location, slide);
}
