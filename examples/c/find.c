/* find COLUMN EXTENDED TOKEN...
 *
 * Prints where a saved column has seen the tokens, then appends them and saves it as EXTENDED. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <pybrain/pybrain.h>

enum {
    LIMIT = 5
};

static void require(bool holds, const char *subject, const char *fault) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", subject, fault);
    exit(EXIT_FAILURE);
}

static void check(pb_status status) {
    require(status == PB_OK, "pybrain", pb_status_message(status));
}

static void *allocate(size_t size) {
    void *block = malloc(size ? size : 1);
    check(block ? PB_OK : PB_NO_MEMORY);
    return block;
}

static uint32_t parse_token(const char *text) {
    char *end;
    unsigned long long token = strtoull(text, &end, 10);
    require(end > text && !*end && token <= UINT32_MAX, text, "is not a token");
    return (uint32_t)token;
}

static pb_column *load(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
    require(size >= 0 && !fseek(file, 0, SEEK_SET), path, "cannot be read");
    void *bytes = allocate((size_t)size);
    size_t read = fread(bytes, 1, (size_t)size, file);
    fclose(file);

    pb_column *column;
    const char *reason = NULL;
    pb_status status = pb_column_load(bytes, read, NULL, &column, &reason);
    free(bytes);
    require(status != PB_BAD_FORMAT, path, reason);
    check(status);
    return column;
}

static void save(const pb_column *column, const char *path) {
    size_t size;
    check(pb_column_save(column, NULL, 0, &size));
    void *bytes = allocate(size);
    check(pb_column_save(column, bytes, size, &size));
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && !fclose(file), path, "cannot be written");
    free(bytes);
}

int main(int argc, char **argv) {
    require(argc > 3, "usage", "find COLUMN EXTENDED TOKEN...");
    size_t length = (size_t)argc - 3, count;
    uint32_t *window = allocate(length * sizeof *window);
    for (size_t i = 0; i < length; i++) window[i] = parse_token(argv[3 + i]);

    pb_column *column = load(argv[1]);
    pb_place places[LIMIT];
    check(pb_column_localize(column, window, length, places, LIMIT, &count));
    for (pb_place *place = places; place < places + count; place++)
        printf("step %" PRIu64 " at %" PRIu32 " scores %.6f\n", place->last_seen, place->location, place->score);
    check(pb_column_extend(column, window, length));
    save(column, argv[2]);
    pb_column_destroy(column);
    free(window);
    return EXIT_SUCCESS;
}
