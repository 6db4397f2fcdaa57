cimport cython
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)


cdef inline void acquire(PyThread_type_lock lock) noexcept:
    if not PyThread_acquire_lock(lock, NOWAIT_LOCK):
        with nogil:
            PyThread_acquire_lock(lock, WAIT_LOCK)


@cython.final
@cython.internal
cdef class Guard:
    """Admits many readers or one writer to an object whose calls release the GIL.

    Its methods need the GIL, which protects `readers`. No Python code may run between a begin and its end: a
    finalizer or a signal handler could call the same object and wait for itself.
    """

    cdef PyThread_type_lock turnstile  # A waiting writer holds it, so that new readers cannot starve it.
    cdef PyThread_type_lock room
    cdef size_t readers

    def __cinit__(self):
        self.turnstile = PyThread_allocate_lock()
        self.room = PyThread_allocate_lock()
        if self.turnstile == NULL or self.room == NULL:
            raise MemoryError()

    def __dealloc__(self):
        if self.turnstile != NULL:
            PyThread_free_lock(self.turnstile)
        if self.room != NULL:
            PyThread_free_lock(self.room)

    cdef void begin_read(self) noexcept:
        acquire(self.turnstile)
        if self.readers == 0:
            acquire(self.room)
        self.readers += 1
        PyThread_release_lock(self.turnstile)

    cdef void end_read(self) noexcept:
        self.readers -= 1
        if self.readers == 0:
            PyThread_release_lock(self.room)

    cdef void begin_write(self) noexcept:
        acquire(self.turnstile)
        acquire(self.room)

    cdef void end_write(self) noexcept:
        PyThread_release_lock(self.room)
        PyThread_release_lock(self.turnstile)
