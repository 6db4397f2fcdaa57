/* What every part of the library shares: its version, statuses, hooks and the SIMD level.
 *
 * Conventions:
 * - A function that can fail returns a pb_status, and gives its results through out-parameters. After a failure
 *   the object is as it was before the call, unless the function says otherwise, and the results mean nothing.
 * - Whatever takes hooks, or a handle and returns a status, may fail with PB_NO_MEMORY.
 * - `_create` gives a handle that the caller owns and passes to `_destroy`, which accepts NULL.
 * - Results are written to the caller's buffers. No pointer argument is kept, other than the hooks' context.
 * - Any number of threads may call functions that take a const handle. A call that takes a mutable handle must be
 *   the only one running on it.
 */
#ifndef PYBRAIN_BASE_H
#define PYBRAIN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of these headers. pb_version() gives that of the library. */
#define PB_VERSION "0.2.0"

#if defined(PB_SHARED) && defined(_WIN32) && defined(PB_BUILDING)
#define PB_API __declspec(dllexport)
#elif defined(PB_SHARED) && defined(_WIN32)
#define PB_API __declspec(dllimport)
#elif defined(PB_SHARED)
#define PB_API __attribute__((visibility("default")))
#else
#define PB_API
#endif

#ifdef __cplusplus
#define PB_BEGIN_DECLARATIONS extern "C" {
#define PB_END_DECLARATIONS }
#else
#define PB_BEGIN_DECLARATIONS
#define PB_END_DECLARATIONS
#endif

PB_BEGIN_DECLARATIONS

typedef enum {
    PB_OK = 0,
    PB_NO_MEMORY,
    PB_INVALID_ARGUMENT,
    PB_TOO_LARGE,
    PB_INTERRUPTED,
    PB_BAD_FORMAT,
} pb_status;

/* How the library reaches its host. Either function may be NULL, and so may a pointer to hooks. Queries use the hooks
 * too, so they must be thread-safe if queries run in parallel. */
typedef struct {
    /* As realloc, which is the default, except that a size of 0 frees the block. */
    void *(*resize)(void *context, void *block, size_t size);
    /* Functions marked "interruptible" call this after every few thousand steps of work, and fail with PB_INTERRUPTED
     * if it returns true. It must be cheap, and must not use the object that is being worked on. */
    bool (*should_stop)(void *context);
    void *context;
} pb_hooks;

/* These three return static strings. */
PB_API const char *pb_version(void);
PB_API const char *pb_status_message(pb_status status);

/* "portable", "avx2" or "avx512": the best that the CPU has, or less if the environment variable PYBRAIN_SIMD names
 * a lower level when the library is first used. Every level gives the same results. */
PB_API const char *pb_simd_level(void);

PB_END_DECLARATIONS

#endif
