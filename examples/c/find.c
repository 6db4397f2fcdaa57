/* find COLUMN EXTENDED TOKEN...
 *
 * Prints where a saved column has seen the tokens, then appends them and saves it as EXTENDED. */
#include "program.h"

enum {
    LIMIT = 5
};

static pb_column *load(const char *path) {
    size_t size;
    void *bytes = read_file(path, &size);
    pb_column *column;
    const char *reason = NULL;
    pb_status status = pb_column_load(bytes, size, NULL, &column, &reason);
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
    uint32_t *window = parse_tokens(argv + 3, length);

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
