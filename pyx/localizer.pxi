cimport capi as c
cimport cython
from libc.stdint cimport UINT32_MAX, uint32_t
from libc.string cimport memcpy

PREDICTION_CONTEXT = c.PB_PREDICTION_CONTEXT

cdef enum:
    FIRST_PAGE = 256  # Occurrences are fetched in pages that grow, since their number is not known beforehand.


cdef c.pb_localizer_options as_options(settings) except *:
    cdef c.pb_localizer_options options = c.pb_localizer_defaults()
    options.path = as_path(settings.seed, settings.context_length, settings.max_step, settings.width, settings.height)
    options.k = as_integer(settings.k, "k", 1, c.PB_MAX_K)
    options.max_candidates = as_integer(settings.max_candidates, "max_candidates", 1, c.PB_MAX_CANDIDATES)
    options.min_evidence = as_integer(settings.min_evidence, "min_evidence", 0, c.PB_MAX_EVIDENCE)
    if not isinstance(settings.grid_check, bool):
        raise wrong_type("grid_check", "True or False", settings.grid_check)
    options.grid_check = settings.grid_check
    contexts = [as_integer(n, "a column's context", 1, c.PB_MAX_CONTEXT) for n in as_items(settings.columns, "columns")]
    options.column_count = as_integer(len(contexts), "the number of columns", 1, c.PB_MAX_COLUMNS)
    if contexts != sorted(set(contexts)):
        raise InputError(f"columns must be distinct and ascending, not {contexts}")
    for i, context in enumerate(contexts):
        options.contexts[i] = context
    return options


def check_settings(settings):
    as_options(settings)


cdef object new_tuple = tuple.__new__


cdef list match_rows(const c.pb_match *found, size_t count, row_type):
    """`row_type` is a named tuple. Its own constructor would take as long as an exact search."""
    return [new_tuple(row_type, (one.start, one.end, one.score, one.location, one.agreement)) for one in found[:count]]


cdef list prediction_rows(c.pb_forecast *forecast):
    rows = []
    for guess in forecast.predictions[:forecast.count]:
        steps = [forecast.steps[i] for i in range(guess.first, guess.first + guess.count)]
        rows.append((guess.token, guess.probability, steps, guess.context))
    return rows


@cython.final
@cython.internal
cdef class Windows:
    """Checked windows, side by side for C."""

    cdef list pinned
    cdef Scratch room
    cdef c.pb_window *data
    cdef size_t count

    def __cinit__(self, windows, str name):
        self.pinned = [as_window(window, c.PB_MAX_WINDOW) for window in as_items(windows, name)]
        self.count = len(self.pinned)
        self.room = scratch(self.count, sizeof(c.pb_window))
        self.data = <c.pb_window *>self.room.data
        cdef Tokens tokens
        for i, tokens in enumerate(self.pinned):
            self.data[i] = c.pb_window(tokens.data, tokens.length)


@cython.final
cdef class LocalizerHandle(Part):
    cdef c.pb_localizer *localizer
    cdef readonly size_t length  # A copy that the GIL protects. The log's room only grows, so a stale one is safe.

    def __init__(self, settings):
        cdef c.pb_localizer_options options = as_options(settings)
        check(c.pb_localizer_create(&options, &HOOKS, &self.localizer))

    def __dealloc__(self):
        c.pb_localizer_destroy(self.localizer)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        with nogil:
            return c.pb_localizer_save(self.localizer, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        status = c.pb_localizer_load(data, size, &HOOKS, &self.localizer, reason)
        if status == c.PB_OK:
            self.length = c.pb_localizer_length(self.localizer)
        return status

    def settings(self):
        """The arguments of its MemorySettings."""
        cdef c.pb_localizer_options options = c.pb_localizer_get_options(self.localizer)
        return dict(
            options.path,
            columns=[options.contexts[i] for i in range(options.column_count)],
            grid_check=options.grid_check,
            max_candidates=options.max_candidates,
            min_evidence=options.min_evidence,
            k=options.k,
        )

    def extend(self, tokens, /):
        cdef Tokens stream = as_tokens(tokens, "tokens")
        cdef size_t done = 0
        while True:
            self.guard.begin_write()
            with nogil:
                status = c.pb_localizer_extend(self.localizer, stream.data + done, stream.length - done)
            done += c.pb_localizer_length(self.localizer) - self.length
            self.length = c.pb_localizer_length(self.localizer)
            self.guard.end_write()
            if finished(status):
                return

    def remove(self, size_t step, /):
        self.guard.begin_write()
        with nogil:
            status = c.pb_localizer_remove(self.localizer, step)
        self.length = c.pb_localizer_length(self.localizer)
        self.guard.end_write()
        check(status)

    def truncate(self, size_t length, /):
        self.guard.begin_write()
        with nogil:
            c.pb_localizer_truncate(self.localizer, length)
        self.length = c.pb_localizer_length(self.localizer)
        self.guard.end_write()

    cdef Tokens find(self, Tokens window, size_t latest, size_t limit):
        cdef Tokens ends = new_tokens(limit)
        while True:
            self.guard.begin_read()
            with nogil:
                status = c.pb_localizer_occurrences(
                    self.localizer, c.pb_window(window.data, window.length), latest, ends.data, limit, &ends.length
                )
            self.guard.end_read()
            if finished(status):
                return ends

    def occurrences(self, window, limit, /):
        """The end steps of the newest `limit` occurrences, ascending, as int64."""
        cdef Tokens page, tokens = as_window(window)
        cdef size_t latest = self.length, left = as_limit(limit, latest), size = FIRST_PAGE
        pages = []
        while True:
            page = self.find(tokens, latest, min(size, left))
            pages.append(page.array[:page.length])
            left -= page.length
            if page.length < size or left == 0:
                return (pages[0] if len(pages) == 1 else numpy.concatenate(pages))[::-1].astype(numpy.int64)
            latest = page.data[size - 1] - 1
            size *= 16

    def predict(self, window, /):
        cdef Tokens tokens = as_window(window)
        cdef Scratch room = scratch(1, sizeof(c.pb_forecast))
        cdef c.pb_forecast *forecast = <c.pb_forecast *>room.data
        while True:
            self.guard.begin_read()
            with nogil:
                status = c.pb_localizer_predict(self.localizer, c.pb_window(tokens.data, tokens.length), forecast)
            self.guard.end_read()
            if finished(status):
                return prediction_rows(forecast)

    def localize(self, window, limit, row_type, /):
        cdef Tokens tokens = as_window(window, c.PB_MAX_WINDOW)
        cdef size_t count, wanted = as_limit(limit, self.length)
        cdef Scratch room = scratch(wanted, sizeof(c.pb_match))
        cdef c.pb_match *matches = <c.pb_match *>room.data
        while True:
            self.guard.begin_read()
            with nogil:
                status = c.pb_localizer_localize(
                    self.localizer, c.pb_window(tokens.data, tokens.length), matches, wanted, &count
                )
            self.guard.end_read()
            if finished(status):
                return match_rows(matches, count, row_type)

    def localize_many(self, windows, limit, row_type, /):
        cdef Windows batch = Windows(windows, "windows")
        cdef size_t i, done = 0, wanted = as_limit(limit, self.length)
        cdef Scratch room = scratch(batch.count * wanted, sizeof(c.pb_match))
        cdef Scratch count_room = scratch(batch.count, sizeof(size_t))
        cdef c.pb_match *matches = <c.pb_match *>room.data
        cdef size_t *counts = <size_t *>count_room.data
        while done < batch.count:
            status = c.PB_OK
            self.guard.begin_read()
            with nogil:
                while status == c.PB_OK and done < batch.count:
                    status = c.pb_localizer_localize(
                        self.localizer, batch.data[done], matches + done * wanted, wanted, counts + done
                    )
                    done += status == c.PB_OK
            self.guard.end_read()
            finished(status)
        return [match_rows(matches + i * wanted, counts[i], row_type) for i in range(batch.count)]

    def consensus(self, views, limit, row_type, /):
        cdef Windows batch = Windows(views, "views")
        as_integer(batch.count, "the number of views", 1, c.PB_MAX_VIEWS)
        cdef size_t count, wanted = as_limit(limit, self.length)
        cdef Scratch room = scratch(wanted, sizeof(c.pb_match))
        cdef c.pb_match *matches = <c.pb_match *>room.data
        while True:
            self.guard.begin_read()
            with nogil:
                status = c.pb_localizer_consensus(self.localizer, batch.data, batch.count, matches, wanted, &count)
            self.guard.end_read()
            if finished(status):
                return match_rows(matches, count, row_type)

    cdef object copy(self, const uint32_t *(*source)(const c.pb_localizer *) noexcept nogil, size_t start, size_t stop):
        stop = min(stop, self.length)
        cdef Tokens copied = new_tokens(stop - min(start, stop))
        if copied.length:
            self.guard.begin_read()
            memcpy(copied.data, source(self.localizer) + start, copied.length * sizeof(uint32_t))
            self.guard.end_read()
        return copied.array

    def tokens(self, size_t start, size_t stop, /):
        return self.copy(c.pb_localizer_tokens, start, stop)

    def locations(self, size_t start, size_t stop, /):
        return self.copy(c.pb_localizer_locations, start, stop)

    def measure(self):
        self.guard.begin_read()
        stats = c.pb_localizer_measure(self.localizer)
        self.guard.end_read()
        return stats.distinct_tokens, stats.bytes


def foresee(tokens, order, /):
    """The probability of each token given those before it."""
    cdef Tokens stream = as_tokens(tokens, "tokens")
    cdef uint32_t own_order = as_integer(order, "order", 0, UINT32_MAX)
    probabilities = numpy.empty(stream.length)
    cdef Tokens pinned = pin(probabilities, PyBUF_WRITABLE)
    while True:
        with nogil:
            status = c.pb_foresee(stream.data, stream.length, own_order, &HOOKS, <double *>pinned.view.buf)
        if finished(status):
            return probabilities
