# The parts of a column. Only the grid releases the GIL, so only its updates take the guard.
cimport capi as c
cimport cython
from libc.stdint cimport INT64_MAX, UINT32_MAX, int64_t, uint32_t, uint64_t

cdef enum:
    GRID_PAGE = 4096  # Updates between two looks for Ctrl-C.


cdef list hitter_rows(Scratch room, size_t count):
    cdef const c.pb_hitter *top = <c.pb_hitter *>room.data
    return [(top[i].token, top[i].count) for i in range(count)]


cdef list sighting_rows(Scratch room, size_t count):
    cdef const c.pb_sighting *seen = <c.pb_sighting *>room.data
    return [(seen[i].location, seen[i].count, seen[i].last_seen) for i in range(count)]


cdef tuple grid_row(c.pb_grid_stats stats):
    return stats.cells, stats.used_cells, stats.full_cells, stats.sparse, stats.bytes


cdef tuple index_row(c.pb_index_stats stats):
    return stats.tokens, stats.locations, stats.pruned, stats.bytes


cdef int64_t wrapped_location(x, y, uint32_t width, uint32_t height) except -1:
    return c.pb_location(as_index(x, "x") % width, as_index(y, "y") % height)


cpdef int64_t pack_location(x, y) except -1:
    """pack_location(x, y)\n--\n\nThe location key of a cell: `x << 16 | y`."""
    return c.pb_location(as_integer(x, "x", 0, c.PB_MAX_SIDE - 1), as_integer(y, "y", 0, c.PB_MAX_SIDE - 1))


@cython.final
cdef class HittersHandle(Part):
    cdef c.pb_hitters *hitters

    def __init__(self, k):
        check(c.pb_hitters_create(as_integer(k, "k", 1, c.PB_MAX_K), &HOOKS, &self.hitters))

    def __dealloc__(self):
        c.pb_hitters_destroy(self.hitters)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        return c.pb_hitters_save(self.hitters, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        return c.pb_hitters_load(data, size, &HOOKS, &self.hitters, reason)

    def update(self, token, weight, /):
        check(c.pb_hitters_update(self.hitters, as_uint32(token, "token"), as_weight(weight)))

    def top(self):
        cdef Scratch room = scratch(c.pb_hitters_k(self.hitters), sizeof(c.pb_hitter))
        return hitter_rows(room, c.pb_hitters_top(self.hitters, <c.pb_hitter *>room.data))


@cython.final
cdef class GridHandle(Part):
    cdef c.pb_grid *grid
    cdef uint32_t width, height, k

    def __init__(self, width, height, k, sparse):
        self.width = as_integer(width, "width", 1, c.PB_MAX_SIDE)
        self.height = as_integer(height, "height", 1, c.PB_MAX_SIDE)
        self.k = as_integer(k, "k", 1, c.PB_MAX_K)
        if sparse is not None and not isinstance(sparse, bool):
            raise wrong_type("sparse", "True, False or None", sparse)
        storage = c.PB_GRID_AUTOMATIC if sparse is None else c.PB_GRID_SPARSE if sparse else c.PB_GRID_DENSE
        status = c.pb_grid_create(self.width, self.height, self.k, storage, &HOOKS, &self.grid)
        if status == c.PB_TOO_LARGE:
            raise InputError(f"a dense {width} by {height} grid with k={k} would take over 4 GiB; use sparse=True")
        check(status)

    def __dealloc__(self):
        c.pb_grid_destroy(self.grid)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        with nogil:
            return c.pb_grid_save(self.grid, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        status = c.pb_grid_load(data, size, &HOOKS, &self.grid, reason)
        if status == c.PB_OK:
            stats = c.pb_grid_measure(self.grid)
            self.width, self.height, self.k = stats.width, stats.height, stats.k
        return status

    def update(self, x, y, token, weight, /):
        cdef uint32_t location = wrapped_location(x, y, self.width, self.height), own_token = as_uint32(token, "token")
        cdef double own_weight = as_weight(weight)
        self.guard.begin_write()
        status = c.pb_grid_update(self.grid, location, own_token, own_weight)
        self.guard.end_write()
        check(status)

    def update_many(self, loc_keys, tokens, /):
        cdef Tokens where = as_tokens(loc_keys, "loc_keys", "a location key"), what = as_tokens(tokens, "tokens")
        if where.length != what.length:
            raise InputError(f"there are {where.length} location keys for {what.length} tokens")
        cdef size_t done = 0, page
        while done < what.length:
            status = c.PB_OK
            self.guard.begin_write()
            with nogil:
                while status == c.PB_OK and done < what.length:
                    page = min(what.length - done, <size_t>GRID_PAGE)
                    status = c.pb_grid_update_many(self.grid, where.data + done, what.data + done, page)
                    done += page
                    if status == c.PB_OK and done < what.length and take_ctrl_c(NULL):
                        status = c.PB_INTERRUPTED
            self.guard.end_write()
            finished(status)

    def top(self, x, y, /):
        cdef uint32_t location = wrapped_location(x, y, self.width, self.height)
        cdef Scratch room = scratch(self.k, sizeof(c.pb_hitter))
        self.guard.begin_read()
        count = c.pb_grid_top(self.grid, location, <c.pb_hitter *>room.data)
        self.guard.end_read()
        return hitter_rows(room, count)

    def measure(self):
        self.guard.begin_read()
        stats = c.pb_grid_measure(self.grid)
        self.guard.end_read()
        return grid_row(stats)


@cython.final
cdef class IndexHandle(Part):
    cdef c.pb_index *index

    def __init__(self, max_locations):
        cdef uint32_t most = as_integer(max_locations, "max_locations_per_token", 1, UINT32_MAX)
        check(c.pb_index_create(most, &HOOKS, &self.index))

    def __dealloc__(self):
        c.pb_index_destroy(self.index)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        return c.pb_index_save(self.index, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        return c.pb_index_load(data, size, &HOOKS, &self.index, reason)

    def update(self, token, x, y, step, /):
        cdef uint64_t own_step = as_integer(step, "step", 0, INT64_MAX)
        check(c.pb_index_update(self.index, as_uint32(token, "token"), pack_location(x, y), own_step))

    def sightings(self, token, limit, /):
        cdef uint32_t own_token = as_uint32(token, "token")
        cdef size_t count = c.pb_index_count(self.index, own_token)
        cdef Scratch room = scratch(count, sizeof(c.pb_sighting))
        c.pb_index_sightings(self.index, own_token, <c.pb_sighting *>room.data)
        return sighting_rows(room, as_limit(limit, count))

    def measure(self):
        return index_row(c.pb_index_measure(self.index))


@cython.final
cdef class VoterHandle(Part):
    cdef c.pb_voter *voter

    def __init__(self):
        check(c.pb_voter_create(&HOOKS, &self.voter))

    def __dealloc__(self):
        c.pb_voter_destroy(self.voter)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        return c.pb_voter_save(self.voter, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        return c.pb_voter_load(data, size, &HOOKS, &self.voter, reason)

    def vote(self, candidate, weight, /):
        check(c.pb_voter_vote(self.voter, as_uint32(candidate, "candidate"), as_weight(weight)))

    def rank(self, limit, /):
        cdef size_t count, wanted = as_limit(limit, c.pb_voter_count(self.voter))
        cdef Scratch room = scratch(wanted, sizeof(c.pb_tally))
        cdef c.pb_tally *tallies = <c.pb_tally *>room.data
        check(c.pb_voter_rank(self.voter, tallies, wanted, &count))
        return [(tallies[i].candidate, tallies[i].weight, tallies[i].share) for i in range(count)]
