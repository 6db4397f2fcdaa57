#include "frame.h"

#include "allocate.h"
#include "pybrain/saved.h"

/* As in PNG, the magic number shows a transfer that has dropped the eighth bit or changed line ends. */
static const uint8_t MAGIC[8] = {0x89, 'P', 'B', 'M', '\r', '\n', 0x1a, '\n'};

enum {
    SIZE_OFFSET = 16,
    HEADER_BYTES = 24,
    CHECKSUM_BYTES = 4,
    BYTES_PER_WORK = 16,
};

/* pb_hash_bytes with a seed of 0, for a size that is a multiple of 4, but interruptible. */
static pb_status checksum(const uint8_t *bytes, size_t size, pb_pace *pace, uint32_t *sum) {
    uint32_t hash = 0;
    for (size_t i = 0; i < size;) {
        size_t block = pb_min(size - i, PB_PACE_INTERVAL * BYTES_PER_WORK);
        for (size_t end = i + block; i < end; i += 4) hash = pb_murmur_absorb(hash, pb_little_endian(bytes + i));
        PB_TRY(pb_spend(pace, block / BYTES_PER_WORK));
    }
    *sum = pb_murmur_finish(hash, (uint32_t)size);
    return PB_OK;
}

pb_writer pb_writer_open(pb_saved_kind kind, void *bytes, size_t capacity, const pb_hooks *hooks) {
    pb_writer out = {bytes, bytes ? capacity : 0, .pace.hooks = hooks};
    pb_put_u32(&out, pb_little_endian(MAGIC));
    pb_put_u32(&out, pb_little_endian(MAGIC + 4));
    pb_put_u32(&out, PB_FORMAT_VERSION);
    pb_put_u32(&out, kind);
    pb_put_u64(&out, 0); /* the size, which is known at the end */
    return out;
}

pb_status pb_writer_close(pb_writer *out, size_t *size) {
    *size = (size_t)(out->size + CHECKSUM_BYTES); /* it fits, since the object itself takes more */
    if (!out->bytes) return PB_OK;
    if (*size > out->capacity) return PB_INVALID_ARGUMENT;
    pb_writer header = {out->bytes, out->capacity, .size = SIZE_OFFSET};
    pb_put_u64(&header, *size);
    uint32_t sum;
    PB_TRY(checksum(out->bytes, *size - CHECKSUM_BYTES, &out->pace, &sum));
    pb_put_u32(out, sum);
    return PB_OK;
}

static const char *name_of(uint32_t kind) {
    static const char *const names[] = {
        "they hold an unknown kind of object",           [PB_SAVED_COLUMN] = "they hold a column",
        [PB_SAVED_LOCALIZER] = "they hold a localizer",  [PB_SAVED_GRID] = "they hold a grid",
        [PB_SAVED_INDEX] = "they hold a location index", [PB_SAVED_HITTERS] = "they hold heavy hitters",
        [PB_SAVED_VOTER] = "they hold a voter",          [PB_SAVED_CASE_MAP] = "they hold a case map",
    };
    return names[kind < sizeof names / sizeof *names ? kind : 0];
}

pb_status pb_reader_open(pb_reader *in, pb_saved_kind kind, const void *bytes, size_t size, const pb_hooks *hooks) {
    const uint8_t *first = bytes;
    *in = (pb_reader){.pace.hooks = hooks};
    PB_TRY(pb_require(in, size > 0, "they are empty"));
    PB_TRY(pb_require(in, !memcmp(first, MAGIC, pb_min(size, sizeof MAGIC)), "they were not saved by pybrain"));
    PB_TRY(pb_require(in, size >= HEADER_BYTES + CHECKSUM_BYTES, "they are cut short"));
    in->next = first + sizeof MAGIC;
    in->left = size - sizeof MAGIC - CHECKSUM_BYTES;

    PB_TRY(pb_require(in, pb_get_u32(in) == PB_FORMAT_VERSION, "their format version is unknown to this pybrain"));
    uint32_t sum, saved_kind = pb_get_u32(in);
    uint64_t saved_size = pb_get_u64(in);
    PB_TRY(pb_require(in, size >= saved_size, "they are cut short"));
    PB_TRY(pb_require(in, size == saved_size && size % 4 == 0, "they go on past the end of the saved object"));
    PB_TRY(checksum(first, size - CHECKSUM_BYTES, &in->pace, &sum));
    PB_TRY(pb_require(in, sum == pb_little_endian(in->next + in->left), "they are damaged: the checksum differs"));
    return pb_require(in, saved_kind == (uint32_t)kind, name_of(saved_kind));
}

pb_status pb_reader_close(pb_reader *in, pb_status status, const char **reason) {
    if (status == PB_OK) status = pb_require(in, in->left == 0, "the body goes on past its last item");
    if (status == PB_INVALID_ARGUMENT || status == PB_TOO_LARGE)
        status = pb_require(in, false, "an option is out of range"); /* `_create` refused what was read */
    if (status == PB_BAD_FORMAT && reason) *reason = in->fault;
    return status;
}
