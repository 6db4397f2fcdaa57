/* The objects that can be saved, behind one interface. */
#ifndef PB_KINDS_H
#define PB_KINDS_H

#include "host.h"

typedef struct {
    const char *name;
    pb_status (*create)(const pb_hooks *hooks, void **object);
    pb_status (*update)(void *object, uint32_t token);
    pb_status (*ask)(const void *object, uint32_t token, double *answer); /* a number that depends on the state */
    pb_status (*save)(const void *object, void *bytes, size_t capacity, size_t *size);
    pb_status (*load)(const void *bytes, size_t size, const pb_hooks *hooks, void **object, const char **reason);
    void (*destroy)(void *object);
} kind;

enum {
    KINDS = 7
};

/* In the order of their numbers in the format, from 1. */
extern const kind kinds[KINDS];

typedef struct {
    uint8_t *bytes; /* exactly `size`, from malloc */
    size_t size;
} saved;

saved save(const kind *k, const void *object);

/* Frees both. */
bool are_equal(saved a, saved b);

/* Gives the bytes the frame of this kind, so that a loader goes on to their body. */
void repair_frame(const kind *k, saved s);

/* Any bytes must be refused with a reason, or give an object that works and saves as the same bytes. */
pb_status load_untrusted(const kind *k, saved s, const char **reason);

#endif
