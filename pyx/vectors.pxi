cimport capi as c
cimport cython
from cpython.buffer cimport PyBUF_ND, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport INT64_MAX, int8_t, int64_t, uint8_t, uint32_t


cdef extern from "Python.h" nogil:
    # `with nogil` takes no condition that is known only at run time.
    ctypedef struct PyThreadState
    PyThreadState *PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState *thread)

cdef enum:
    LONG_OPERAND = 1 << 17  # Bytes: some microseconds of work.

cdef object INT8 = numpy.dtype(numpy.int8), INT64 = numpy.dtype(numpy.int64), INTP = numpy.dtype(numpy.intp)
cdef tuple VECTOR_TYPES = (INT8,), ORDER_TYPES = (UINT32,)
cdef tuple MASK_TYPES = (numpy.dtype(numpy.bool_), numpy.dtype(numpy.uint8))


@cython.final
@cython.internal
cdef class Operand:
    """A contiguous vector or matrix, pinned for as long as this lives."""

    cdef Py_buffer view
    cdef object array
    cdef str name
    cdef int8_t *data
    cdef size_t dimensions

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cdef inline c.pb_matrix matrix(self) noexcept nogil:
        return c.pb_matrix(self.data, self.view.shape[0], self.dimensions)


cdef Operand NO_MASK = Operand()


cdef Operand as_operand(array, str name, Operand like=None, tuple dtypes=VECTOR_TYPES, int ndim=1):
    """Nothing is cast, since a value that does not fit would change silently. `like` sets the dimensions."""
    if not isinstance(array, ndarray) or array.dtype not in dtypes:
        found = f"an array of {array.dtype}" if isinstance(array, ndarray) else type(array).__name__
        raise InputTypeError(f"{name} must be a NumPy array of {' or '.join(map(str, dtypes))}, not {found}")
    if type(array) is not ndarray and numpy.ma.is_masked(array):
        raise InputTypeError(f"{name} must be a plain array, not a masked one")
    if array.ndim != ndim:
        raise InputError(f"{name} must be {'a vector' if ndim == 1 else 'a matrix'}, not of shape {array.shape}")
    cdef Operand operand = Operand.__new__(Operand)
    flags = array.flags
    PyObject_GetBuffer(array if flags.c_contiguous and flags.aligned else array.copy(), &operand.view, PyBUF_ND)
    operand.name, operand.data, operand.dimensions = name, <int8_t *>operand.view.buf, operand.view.shape[ndim - 1]
    if like is not None and operand.dimensions != like.dimensions:
        raise InputError(f"{name} has {operand.dimensions} dimensions, but {like.name} has {like.dimensions}")
    return operand


cdef inline Operand as_mask(mask, Operand like):
    return NO_MASK if mask is None else as_operand(mask, "mask", like, MASK_TYPES)


cdef Operand new_operand(size_t length, dtype):
    cdef Operand operand = Operand.__new__(Operand)
    operand.array = numpy.empty(length, dtype)
    PyObject_GetBuffer(operand.array, &operand.view, PyBUF_WRITABLE)
    operand.data = <int8_t *>operand.view.buf
    return operand


cdef inline PyThreadState *release_for(Operand operand) noexcept:
    """Releases the GIL if the operand is long enough to be worth it. Only C may run until `resume`."""
    return PyEval_SaveThread() if operand.view.len >= LONG_OPERAND else NULL


cdef inline void resume(PyThreadState *thread) noexcept nogil:
    if thread != NULL:
        PyEval_RestoreThread(thread)


def l1_distance(a, b, mask=None):
    """l1_distance(a, b, mask=None)\n--\n\nThe sum of the absolute differences."""
    cdef Operand left = as_operand(a, "a"), right = as_operand(b, "b", left), counted = as_mask(mask, left)
    thread = release_for(left)
    distance = c.pb_l1_distance(left.data, right.data, <uint8_t *>counted.data, left.dimensions)
    resume(thread)
    return distance


def box_distance(vector, centre, low, high, mask=None):
    """box_distance(vector, centre, low, high, mask=None)\n--\n\nThe L1 distance from the centre, within a box.

    None unless `low <= vector <= high` in every dimension that counts.
    """
    cdef Operand point = as_operand(vector, "vector"), middle = as_operand(centre, "centre", point)
    cdef Operand floor = as_operand(low, "low", point), ceiling = as_operand(high, "high", point)
    cdef Operand counted = as_mask(mask, point)
    cdef int64_t distance = -1
    thread = release_for(point)
    if c.pb_in_box(point.data, floor.data, ceiling.data, <uint8_t *>counted.data, point.dimensions):
        distance = c.pb_l1_distance(point.data, middle.data, <uint8_t *>counted.data, point.dimensions)
    resume(thread)
    return None if distance < 0 else distance


def dot(a, b):
    """dot(a, b)\n--\n\nThe dot product, which does not overflow."""
    cdef Operand left = as_operand(a, "a"), right = as_operand(b, "b", left)
    thread = release_for(left)
    product = c.pb_dot(left.data, right.data, left.dimensions)
    resume(thread)
    return product


cdef object combine(void (*operation)(const int8_t *, const int8_t *, size_t, int8_t *) noexcept nogil, a, b):
    cdef Operand left = as_operand(a, "a"), right = as_operand(b, "b", left)
    cdef Operand result = new_operand(left.dimensions, INT8)
    thread = release_for(left)
    operation(left.data, right.data, left.dimensions, result.data)
    resume(thread)
    return result.array


def add(a, b):
    """add(a, b)\n--\n\nA new vector: `a + b`, saturated to -127..127."""
    return combine(c.pb_add, a, b)


def subtract(a, b):
    """subtract(a, b)\n--\n\nA new vector: `a - b`, saturated to -127..127."""
    return combine(c.pb_subtract, a, b)


def permute(vector, order):
    """permute(vector, order)\n--\n\nA new vector: `vector[order]`, where `order` is a uint32 permutation."""
    cdef Operand source = as_operand(vector, "vector"), places = as_operand(order, "order", source, ORDER_TYPES)
    cdef Operand result = new_operand(source.dimensions, INT8)
    thread = release_for(places)
    status = c.pb_permute(source.data, <uint32_t *>places.data, source.dimensions, result.data)
    resume(thread)
    if status != c.PB_OK:
        lacking = numpy.setdiff1d(numpy.arange(source.dimensions), order)[0]
        raise InputError(f"order must hold each of 0..{source.dimensions - 1} once, but it lacks {lacking}")
    return result.array


def l1_distances(matrix, query, mask=None):
    """l1_distances(matrix, query, mask=None)\n--\n\nThe L1 distance of each row from the query, as int64."""
    cdef Operand rows = as_operand(matrix, "matrix", None, VECTOR_TYPES, 2), asked = as_operand(query, "query", rows)
    cdef Operand counted = as_mask(mask, rows), distances = new_operand(rows.matrix().rows, INT64)
    thread = release_for(rows)
    c.pb_l1_distances(rows.matrix(), asked.data, <uint8_t *>counted.data, <int64_t *>distances.data)
    resume(thread)
    return distances.array


cdef tuple nearest(matrix, query, k, mask, bint by_product):
    cdef Operand rows = as_operand(matrix, "matrix", None, VECTOR_TYPES, 2), asked = as_operand(query, "query", rows)
    cdef Operand counted = as_mask(mask, rows)
    cdef size_t count = min(as_integer(k, "k", 0, INT64_MAX), rows.view.shape[0])
    cdef Operand indices = new_operand(count, INTP), sums = new_operand(count, INT64)
    cdef size_t *best = <size_t *>indices.data
    cdef int64_t *scores = <int64_t *>sums.data
    while True:
        thread = release_for(rows)
        if by_product:
            status = c.pb_nearest_dot(rows.matrix(), asked.data, count, &HOOKS, best, scores)
        else:
            status = c.pb_nearest_l1(rows.matrix(), asked.data, <uint8_t *>counted.data, count, &HOOKS, best, scores)
        resume(thread)
        if finished(status):
            return indices.array, sums.array


def nearest_l1(matrix, query, k=10, mask=None):
    """nearest_l1(matrix, query, k=10, mask=None)\n--\n\nThe indices and L1 distances of the `k` nearest rows.

    The nearest comes first, and of equals the lower index.
    """
    return nearest(matrix, query, k, mask, False)


def nearest_dot(matrix, query, k=10):
    """nearest_dot(matrix, query, k=10)\n--\n\nThe indices and dot products of the `k` rows with the greatest product.

    The greatest comes first, and of equals the lower index.
    """
    return nearest(matrix, query, k, None, True)
