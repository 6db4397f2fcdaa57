cimport capi as c
cimport cython
from libc.stdint cimport uint32_t

BOUNDARY = c.PB_BOUNDARY


cdef Tokens as_run(values):
    cdef Tokens run = as_tokens(values, "a run", "an activity")
    for token in run.data[:run.length]:
        if token == c.PB_BOUNDARY:
            raise InputError(f"an activity must be less than {BOUNDARY}")
    return run


def find_in_runs(runs, window, /):
    """The end step of every occurrence, newest first."""
    cdef Tokens log = as_tokens(runs, "runs"), wanted = as_window(window), ends = new_tokens(log.length)
    cdef size_t count
    while True:
        with nogil:
            status = c.pb_runs_find(
                c.pb_runs(log.data, log.length), c.pb_window(wanted.data, wanted.length), &HOOKS, ends.data,
                ends.length, &count
            )
        if finished(status):
            return ends.array[:count]


cdef list forecast_in(c.pb_runs runs, Tokens run):
    cdef Scratch room = scratch(1, sizeof(c.pb_forecast))
    cdef c.pb_forecast *forecast = <c.pb_forecast *>room.data
    while True:
        with nogil:
            status = c.pb_runs_predict(runs, c.pb_window(run.data, run.length), &HOOKS, forecast)
        if finished(status):
            return prediction_rows(forecast)


def predict_in_runs(runs, run, /):
    cdef Tokens log = as_tokens(runs, "runs")
    return forecast_in(c.pb_runs(log.data, log.length), as_run(run))


@cython.final
cdef class CaseMapHandle(Part):
    """It never changes, so its calls need no guard."""

    cdef c.pb_case_map *map

    def __init__(self, runs, running):
        cdef Tokens log = as_tokens(runs, "runs"), numbers = as_tokens(running, "running")
        while True:
            with nogil:
                status = c.pb_case_map_create(
                    c.pb_runs(log.data, log.length), numbers.data, numbers.length, &HOOKS, &self.map
                )
            if finished(status):
                return

    def __dealloc__(self):
        c.pb_case_map_destroy(self.map)

    def __len__(self):
        return c.pb_case_map_count(self.map)

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        with nogil:
            return c.pb_case_map_save(self.map, data, capacity, size)

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        return c.pb_case_map_load(data, size, &HOOKS, &self.map, reason)

    cdef tuple verdict_row(self, c.pb_verdict v):
        cdef c.pb_hitter top[c.PB_CASE_MAP_K]
        cdef size_t count = c.pb_grid_top(c.pb_case_map_grid(self.map), v.location, top)
        onward = [top[i].token for i in range(count)]
        return v.known, v.support, <uint32_t>v.trait, v.sharing, v.position, v.lacking, v.followed, onward

    def judge(self, run, bint ended, /):
        cdef Tokens tokens = as_run(run)
        cdef c.pb_verdict verdict
        if tokens.length == 0:
            raise InputError("a run to judge must hold at least one activity")
        while True:
            with nogil:
                status = c.pb_case_map_judge(self.map, c.pb_window(tokens.data, tokens.length), ended, &verdict)
            if finished(status):
                return self.verdict_row(verdict)

    def judge_case(self, number, bint ended, /):
        cdef size_t own = as_integer(number, "the case's number", 0, len(self) - 1)
        cdef c.pb_verdict verdict
        while True:
            with nogil:
                status = c.pb_case_map_judge_case(self.map, own, ended, &verdict)
            if finished(status):
                return self.verdict_row(verdict)

    def supports(self):
        cdef Tokens supports = new_tokens(len(self))
        while True:
            with nogil:
                status = c.pb_case_map_supports(self.map, supports.data)
            if finished(status):
                return supports.array

    def compare(self, run, /):
        cdef Tokens tokens = as_run(run), common = new_tokens(len(self))
        while True:
            with nogil:
                status = c.pb_case_map_compare(self.map, c.pb_window(tokens.data, tokens.length), common.data)
            if finished(status):
                return common.array

    def predict(self, run, /):
        return forecast_in(c.pb_case_map_runs(self.map), as_run(run))
