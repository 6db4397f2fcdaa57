/* What the examples share: arguments, files and errors. Any failure ends the program. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <pybrain/pybrain.h>

static inline void require(bool holds, const char *subject, const char *fault) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", subject, fault);
    exit(EXIT_FAILURE);
}

static inline void check(pb_status status) {
    require(status == PB_OK, "pybrain", pb_status_message(status));
}

static inline void *allocate(size_t size) {
    void *block = malloc(size ? size : 1);
    check(block ? PB_OK : PB_NO_MEMORY);
    return block;
}

static inline uint32_t parse_token(const char *text) {
    char *end;
    unsigned long long token = strtoull(text, &end, 10);
    require(end > text && !*end && token <= UINT32_MAX, text, "is not a token");
    return (uint32_t)token;
}

static inline uint32_t *parse_tokens(char **words, size_t count) {
    uint32_t *tokens = allocate(count * sizeof *tokens);
    for (size_t i = 0; i < count; i++) tokens[i] = parse_token(words[i]);
    return tokens;
}

static inline void *read_file(const char *path, size_t *read) {
    FILE *file = fopen(path, "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
    require(size >= 0 && !fseek(file, 0, SEEK_SET), path, "cannot be read");
    void *bytes = allocate((size_t)size);
    *read = fread(bytes, 1, (size_t)size, file);
    fclose(file);
    return bytes;
}
