cimport capi as c
cimport cython
from libc.stdint cimport UINT32_MAX, uint32_t


cdef c.pb_path_options as_path(seed, context_length, max_step, width, height) except *:
    return c.pb_path_options(
        as_uint32(seed, "seed"),
        as_integer(context_length, "context_length", 1, c.PB_MAX_CONTEXT),
        as_integer(max_step, "max_step", 1, c.PB_MAX_STEP),
        as_integer(width, "width", 1, c.PB_MAX_SIDE),
        as_integer(height, "height", 1, c.PB_MAX_SIDE),
    )


def displacement(tokens, seed, context_length, max_step, /):
    cdef c.pb_path_options path = as_path(seed, context_length, max_step, 1, 1)
    cdef Tokens context = as_tokens(tokens, "tokens")
    cdef c.pb_move move
    check(c.pb_displacement(&path, context.data, context.length, &move))
    return move.dx, move.dy


@cython.final
cdef class ColumnHandle(Part):
    cdef c.pb_column *column
    cdef c.pb_column_options options

    def __init__(self, seed, context_length, max_step, width, height, k, max_locations):
        self.options.path = as_path(seed, context_length, max_step, width, height)
        self.options.k = as_integer(k, "k", 1, c.PB_MAX_K)
        self.options.max_locations = as_integer(max_locations, "max_locations_per_token", 1, UINT32_MAX)
        check(c.pb_column_create(&self.options, &HOOKS, &self.column))

    def __dealloc__(self):
        c.pb_column_destroy(self.column)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        with nogil:
            return c.pb_column_save(self.column, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        status = c.pb_column_load(data, size, &HOOKS, &self.column, reason)
        if status == c.PB_OK:
            self.options = c.pb_column_get_options(self.column)
        return status

    def step(self, token, extra_tokens, /):
        cdef uint32_t own_token = as_uint32(token, "token")
        cdef Tokens extras = as_tokens(extra_tokens, "extra_tokens")
        self.guard.begin_write()
        location = c.pb_column_measure(self.column).location
        status = c.pb_column_step(self.column, own_token, extras.data, extras.length)
        self.guard.end_write()
        check(status)
        return location

    def extend(self, tokens, /):
        cdef Tokens stream = as_tokens(tokens, "tokens")
        cdef size_t done = 0
        while True:
            self.guard.begin_write()
            before = c.pb_column_measure(self.column).steps
            with nogil:
                status = c.pb_column_extend(self.column, stream.data + done, stream.length - done)
            done += c.pb_column_measure(self.column).steps - before
            self.guard.end_write()
            if finished(status):
                return

    def localize(self, window, limit, /):
        cdef Tokens tokens = as_window(window)
        cdef size_t count, wanted = as_limit(limit, self.stats().index.locations)
        cdef Scratch room = scratch(wanted, sizeof(c.pb_place))
        cdef c.pb_place *places = <c.pb_place *>room.data
        while True:
            self.guard.begin_read()
            with nogil:
                status = c.pb_column_localize(self.column, tokens.data, tokens.length, places, wanted, &count)
            self.guard.end_read()
            if finished(status):
                return [(places[i].location, places[i].last_seen, places[i].score) for i in range(count)]

    def top(self, x, y, /):
        cdef uint32_t location = wrapped_location(x, y, self.options.path.width, self.options.path.height)
        cdef Scratch room = scratch(self.options.k, sizeof(c.pb_hitter))
        self.guard.begin_read()
        count = c.pb_grid_top(c.pb_column_grid(self.column), location, <c.pb_hitter *>room.data)
        self.guard.end_read()
        return hitter_rows(room, count)

    def sightings(self, token, limit, /):
        cdef uint32_t own_token = as_uint32(token, "token")
        cdef const c.pb_index *index = c.pb_column_index(self.column)
        cdef Scratch room
        self.guard.begin_read()
        try:
            count = c.pb_index_count(index, own_token)
            room = scratch(count, sizeof(c.pb_sighting))
            c.pb_index_sightings(index, own_token, <c.pb_sighting *>room.data)
        finally:
            self.guard.end_read()
        return sighting_rows(room, as_limit(limit, count))

    cdef c.pb_column_stats stats(self) noexcept:
        self.guard.begin_read()
        stats = c.pb_column_measure(self.column)
        self.guard.end_read()
        return stats

    def measure(self):
        stats = self.stats()
        return stats.steps, stats.location, grid_row(stats.grid), index_row(stats.index)
