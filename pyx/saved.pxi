cimport capi as c
from cpython.buffer cimport PyBuffer_Release
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize


cdef class Part:
    """An object of the core that saves to bytes. Either `__init__` or `load` gives it its handle."""

    cdef Guard guard

    def __cinit__(self):
        self.guard = Guard()

    cdef c.pb_status save_to(self, void *data, size_t capacity, size_t *size) noexcept:
        return c.PB_INVALID_ARGUMENT

    cdef c.pb_status load_from(self, const void *data, size_t size, const char **reason) noexcept nogil:
        return c.PB_INVALID_ARGUMENT

    def save(self):
        cdef size_t size = 0
        while True:
            saved = None
            self.guard.begin_read()
            try:
                status = self.save_to(NULL, 0, &size)
                if status == c.PB_OK:
                    saved = PyBytes_FromStringAndSize(NULL, size)
                    status = self.save_to(PyBytes_AsString(saved), size, &size)
            finally:
                self.guard.end_read()
            if finished(status):
                return saved


def load(kind, data, str name, /):
    cdef Part part = kind.__new__(kind)
    cdef const char *reason = NULL
    cdef Py_buffer view
    get_bytes(data, &view)
    try:
        while True:
            with nogil:
                status = part.load_from(view.buf, view.len, &reason)
            if status == c.PB_BAD_FORMAT:
                raise InputError(f"cannot load a {name} from these bytes: {<str>reason}")
            if finished(status):
                return part
    finally:
        PyBuffer_Release(&view)
