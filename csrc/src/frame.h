/* The frame around a saved object, and the numbers inside it. save.c and load.c know the objects. */
#ifndef PB_FRAME_H
#define PB_FRAME_H

#include <string.h>

#include "murmur.h"
#include "pace.h"

typedef enum {
    PB_SAVED_COLUMN = 1,
    PB_SAVED_LOCALIZER,
    PB_SAVED_GRID,
    PB_SAVED_INDEX,
    PB_SAVED_HITTERS,
    PB_SAVED_VOTER,
    PB_SAVED_CASE_MAP,
} pb_saved_kind;

/* The sizes of the items of a body, less any list that ends them. */
enum {
    PB_CELL_BYTES = 8,
    PB_HITTER_BYTES = 12,
    PB_TOKEN_BYTES = 8,
    PB_SIGHTING_BYTES = 20,
    PB_BALLOT_BYTES = 12,
};

/* Counts all that is put, and writes what fits. */
typedef struct {
    uint8_t *bytes; /* NULL if only the size is wanted */
    size_t capacity;
    uint64_t size;
    pb_pace pace;
} pb_writer;

pb_writer pb_writer_open(pb_saved_kind kind, void *bytes, size_t capacity, const pb_hooks *hooks);
pb_status pb_writer_close(pb_writer *out, size_t *size);

static inline void pb_put_u32(pb_writer *out, uint32_t value) {
    if (out->size + 4 <= out->capacity) {
        uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
        memcpy(out->bytes + out->size, bytes, 4);
    }
    out->size += 4;
}

static inline void pb_put_u64(pb_writer *out, uint64_t value) {
    pb_put_u32(out, (uint32_t)value);
    pb_put_u32(out, (uint32_t)(value >> 32));
}

static inline void pb_put_f64(pb_writer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    pb_put_u64(out, bits);
}

/* Past the end of the body it gives zeros, and notes the fault. The first fault noted is the one reported. */
typedef struct {
    const uint8_t *next;
    size_t left;
    const char *fault;
    pb_pace pace;
} pb_reader;

/* Checks the frame, and leaves the reader at the body. */
pb_status pb_reader_open(pb_reader *in, pb_saved_kind kind, const void *bytes, size_t size, const pb_hooks *hooks);

/* The outcome of a load, given how reading the body went. */
pb_status pb_reader_close(pb_reader *in, pb_status status, const char **reason);

/* PB_BAD_FORMAT if this does not hold, or if anything before it did not. */
static inline pb_status pb_require(pb_reader *in, bool holds, const char *fault) {
    if (!holds && !in->fault) in->fault = fault;
    return in->fault ? PB_BAD_FORMAT : PB_OK;
}

static inline uint32_t pb_get_u32(pb_reader *in) {
    if (pb_require(in, in->left >= 4, "the body ends too soon") != PB_OK) return 0;
    in->next += 4;
    in->left -= 4;
    return pb_little_endian(in->next - 4);
}

static inline uint64_t pb_get_u64(pb_reader *in) {
    uint64_t low = pb_get_u32(in);
    return low | (uint64_t)pb_get_u32(in) << 32;
}

static inline double pb_get_f64(pb_reader *in) {
    uint64_t bits = pb_get_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads how many items follow, each of `least` bytes or more. A count that they could not meet is refused here, so
 * that nothing is allocated for it. */
static inline pb_status pb_get_count(pb_reader *in, size_t least, size_t *count) {
    *count = pb_get_u32(in);
    return pb_require(in, *count <= in->left / least, "a count exceeds what follows it");
}

#endif
