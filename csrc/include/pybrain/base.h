/* What every part of the library shares: statuses, the allocator hook and the SIMD level.
 *
 * Conventions:
 * - A function that can fail returns a pb_status, and gives its results through out-parameters. After a failure
 *   the object is as it was before the call, and the out-parameters mean nothing.
 * - `_create` gives a handle that the caller owns and passes to `_destroy`, which accepts NULL.
 * - Results are written to the caller's buffers. No pointer argument is kept, other than an allocator's context.
 * - Any number of threads may call functions that take a const handle. A call that takes a mutable handle must be
 *   the only one running on it.
 */
#ifndef PYBRAIN_BASE_H
#define PYBRAIN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
} pb_status;

/* `resize` behaves as realloc, except that a size of 0 frees the block. Wherever an allocator is asked for, NULL
 * selects the C library's. Queries allocate too, so it must be thread-safe if they run in parallel. */
typedef struct {
    void *(*resize)(void *context, void *block, size_t size);
    void *context;
} pb_allocator;

/* These three return static strings. */
PB_API const char *pb_version(void);
PB_API const char *pb_status_message(pb_status status);

/* "portable", "avx2" or "avx512": the best that the CPU has, or less if the environment variable PYBRAIN_SIMD names
 * a lower level when the library is first used. Every level gives the same results. */
PB_API const char *pb_simd_level(void);

PB_END_DECLARATIONS

#endif
