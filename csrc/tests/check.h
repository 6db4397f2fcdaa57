/* What the C tests share: an assertion that survives NDEBUG, and a seeded generator. */
#ifndef PB_CHECK_H
#define PB_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pybrain/pybrain.h"

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "%s:%d: %s: failed: %s\n", __FILE__, __LINE__, __func__, #condition);                      \
            exit(EXIT_FAILURE);                                                                                        \
        }                                                                                                              \
    } while (0)

#define OK(call) CHECK((call) == PB_OK)

static inline uint32_t random_below(size_t bound) {
    static uint32_t drawn;
    return (uint32_t)(pb_hash_u32(drawn++, 2024) % bound);
}

/* Exactly `count` tokens on the heap, so that the address sanitizer sees a read past either end. */
static inline uint32_t *random_tokens(size_t count, size_t vocabulary) {
    uint32_t *tokens = malloc(count ? count * sizeof *tokens : 1);
    CHECK(tokens);
    for (size_t i = 0; i < count; i++) tokens[i] = random_below(vocabulary);
    return tokens;
}

#endif
