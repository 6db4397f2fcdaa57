# cython: language_level=3
"""python -c "import find; find.main()" COLUMN EXTENDED TOKEN...

Prints where a saved column has seen the tokens, then appends them and saves it as EXTENDED.
"""
cimport pybrain as pb
from libc.stdint cimport uint32_t

import sys
from array import array
from pathlib import Path

cdef enum:
    LIMIT = 5


cdef int check(pb.pb_status status, const char *reason=NULL) except -1 nogil:
    if status != pb.PB_OK:
        with gil:
            raise ValueError((reason if reason != NULL else pb.pb_status_message(status)).decode())
    return 0


cdef class Column:
    cdef pb.pb_column *column

    def __cinit__(self, const unsigned char[::1] saved):
        cdef const char *reason = NULL
        with nogil:
            status = pb.pb_column_load(&saved[0], saved.shape[0], NULL, &self.column, &reason)
        check(status, reason)

    def __dealloc__(self):
        pb.pb_column_destroy(self.column)

    def localize(self, const uint32_t[::1] window):
        cdef pb.pb_place places[LIMIT]
        cdef size_t count = 0
        with nogil:
            check(pb.pb_column_localize(self.column, &window[0], window.shape[0], places, LIMIT, &count))
        return [places[i] for i in range(count)]

    def extend(self, const uint32_t[::1] tokens):
        """No other thread may use the column meanwhile."""
        with nogil:
            check(pb.pb_column_extend(self.column, &tokens[0], tokens.shape[0]))

    def to_bytes(self):
        cdef size_t size = 0
        check(pb.pb_column_save(self.column, NULL, 0, &size))
        cdef unsigned char[::1] saved = bytearray(size)
        with nogil:
            check(pb.pb_column_save(self.column, &saved[0], size, &size))
        return bytes(saved.base)


def main():
    source, target, *words = sys.argv[1:]
    window = array("I", map(int, words))
    column = Column(Path(source).read_bytes())
    for place in column.localize(window):
        print("step {last_seen} at {location} scores {score:.6f}".format_map(place))
    column.extend(window)
    Path(target).write_bytes(column.to_bytes())
