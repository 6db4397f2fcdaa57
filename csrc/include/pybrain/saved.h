/* Objects as bytes, in a versioned, little-endian, checksummed format that is the same on every machine and in Python.
 * Objects in the same state give the same bytes. docs/c-library.md has the layout.
 *
 * `_save` sets `size` to the number of bytes that the object takes. If `bytes` is not NULL it also writes them, or
 * fails with PB_INVALID_ARGUMENT if `capacity` is less than that.
 *
 * `_load` is safe on any bytes, which need no alignment. It gives a handle as `_create` does, or fails with
 * PB_BAD_FORMAT and points `reason`, unless that is NULL, at a static string that says why. It allocates what `_create`
 * would for the saved options, which for a grid can be far more than `size`: to bound that, let the hooks refuse.
 *
 * All are interruptible. */
#ifndef PYBRAIN_SAVED_H
#define PYBRAIN_SAVED_H

#include "pybrain/case_map.h"
#include "pybrain/column.h"
#include "pybrain/localizer.h"
#include "pybrain/voter.h"

PB_BEGIN_DECLARATIONS

#define PB_FORMAT_VERSION 1

PB_API pb_status pb_column_save(const pb_column *column, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_column_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_column **column,
                                const char **reason);

PB_API pb_status pb_localizer_save(const pb_localizer *localizer, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_localizer_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_localizer **localizer,
                                   const char **reason);

PB_API pb_status pb_grid_save(const pb_grid *grid, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_grid_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_grid **grid,
                              const char **reason);

PB_API pb_status pb_index_save(const pb_index *index, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_index_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_index **index,
                               const char **reason);

PB_API pb_status pb_hitters_save(const pb_hitters *hitters, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_hitters_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_hitters **hitters,
                                 const char **reason);

PB_API pb_status pb_voter_save(const pb_voter *voter, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_voter_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_voter **voter,
                               const char **reason);

PB_API pb_status pb_case_map_save(const pb_case_map *map, void *bytes, size_t capacity, size_t *size);
PB_API pb_status pb_case_map_load(const void *bytes, size_t size, const pb_hooks *hooks, pb_case_map **map,
                                  const char **reason);

PB_END_DECLARATIONS

#endif
