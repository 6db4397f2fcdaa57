# Python values become C values here, and C statuses become Python errors.
cimport capi as c
cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.number cimport PyIndex_Check
from libc.float cimport DBL_MAX
from libc.stdint cimport INT64_MAX, UINT32_MAX, int64_t, uint32_t

cdef object Mapping, Real, Set, numpy, InputError, InputTypeError
from collections.abc import Mapping, Set
from numbers import Real

import numpy

from pybrain.errors import InputError, InputTypeError

cdef object ndarray = numpy.ndarray
cdef object UINT32 = numpy.dtype(numpy.uint32)


cdef int check(c.pb_status status) except -1:
    if status == c.PB_OK:
        return 0
    cdef str message = c.pb_status_message(status)
    raise MemoryError(message) if status == c.PB_NO_MEMORY else InputError(message)


cdef object wrong_type(str name, str expected, value):
    return InputTypeError(f"{name} must be {expected}, not {type(value).__name__}")


cdef object as_index(value, str name):
    if type(value) is int:
        return value
    if isinstance(value, (bool, numpy.bool_)) or not PyIndex_Check(value):
        raise wrong_type(name, "an integer", value)
    try:
        return value.__index__()
    except TypeError:  # An array has the method, and refuses unless it is one integer.
        raise wrong_type(name, "an integer", value) from None


cdef int64_t as_integer(value, str name, int64_t low, int64_t high) except -1:
    """`low` must not be negative."""
    cdef int overflow
    cdef int64_t number = PyLong_AsLongLongAndOverflow(as_index(value, name), &overflow)
    if overflow or not low <= number <= high:
        raise InputError(f"{name} must be in {low}..{high}, not {'a number past 64 bits' if overflow else number}")
    return number


cdef inline int64_t as_uint32(value, str name) except -1:
    return as_integer(value, name, 0, UINT32_MAX)


cpdef Py_ssize_t as_limit(limit, Py_ssize_t most) except -1:
    """How many results to give when `most` are to be had. None asks for all."""
    if limit is None:
        return most
    limit = as_index(limit, "limit")
    if limit < 0:
        raise InputError(f"limit must not be negative, not {limit}")
    return limit if limit < most else most


cdef double as_weight(weight) except -1:
    if type(weight) not in (float, int) and (isinstance(weight, bool) or not isinstance(weight, Real)):
        raise wrong_type("weight", "a number", weight)
    if not 0 < weight <= DBL_MAX:
        raise InputError(f"weight must be positive and finite, not {weight}")
    return weight


cdef int get_bytes(data, Py_buffer *view) except -1:
    """The caller releases the view."""
    try:
        return PyObject_GetBuffer(data, view, PyBUF_SIMPLE)
    except (TypeError, ValueError, BufferError):
        raise wrong_type("data", "a contiguous bytes-like object", data) from None


cdef object as_array(values, str name):
    """An array-like's integers as a contiguous uint32 array of the same shape, or None if it holds other things."""
    array = numpy.asanyarray(values)
    if array.dtype.kind not in "iu" or (type(array) is not ndarray and numpy.ma.is_masked(array)):
        return None
    if array.size and array.dtype != UINT32:
        as_uint32(array.min(), name)
        as_uint32(array.max(), name)
    return numpy.require(array, UINT32, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


cdef tuple as_items(values, str name):
    """A snapshot of a sequence. Text and unordered collections are refused, since reading them would be a guess."""
    if type(values) in (list, tuple):
        return tuple(values)
    if hasattr(values, "__array__"):
        array = numpy.asanyarray(values)
        if array.ndim:
            return tuple(array.tolist() if array.ndim == 1 else array)
    elif hasattr(values, "__iter__") and not isinstance(values, (str, bytes, bytearray, Set, Mapping)):
        return tuple(values)
    raise wrong_type(name, "a sequence", values)


cdef bint is_plain_vector(array) except -1:
    """Whether an array of uint32 has one dimension, and is contiguous and aligned. Its `flags` are slower to ask."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
    cdef bint is_plain = view.ndim == 1 and view.strides[0] == 4 and <size_t>view.buf % 4 == 0
    PyBuffer_Release(&view)
    return is_plain


cdef object as_vector(values, str name, str item="a token"):
    """A one-dimensional array of integers as contiguous uint32, without a copy if it can. None for other sequences."""
    if type(values) is ndarray and values.dtype is UINT32 and is_plain_vector(values):
        return values
    if type(values) in (list, tuple) or not hasattr(values, "__array__"):
        return None
    if numpy.ndim(values) != 1:
        raise InputError(f"{name} must have one dimension, not {numpy.ndim(values)}")
    return as_array(values, item)


@cython.final
@cython.internal
cdef class Tokens:
    """A contiguous uint32 array, pinned for as long as this lives."""

    cdef Py_buffer view
    cdef object array
    cdef uint32_t *data
    cdef size_t length

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef Tokens pin(array, int flags=PyBUF_SIMPLE):
    cdef Tokens tokens = Tokens.__new__(Tokens)
    PyObject_GetBuffer(array, &tokens.view, flags)
    tokens.array = array
    tokens.data = <uint32_t *>tokens.view.buf
    tokens.length = tokens.view.len // sizeof(uint32_t)
    return tokens


cdef Tokens new_tokens(shape):
    return pin(numpy.empty(shape, UINT32), PyBUF_WRITABLE)


cdef Tokens as_tokens(values, str name, str item="a token"):
    array = as_vector(values, name, item)
    if array is not None:
        return pin(array)
    cdef tuple items = as_items(values, name)
    cdef Tokens tokens = new_tokens(len(items))
    cdef size_t i
    for i in range(tokens.length):
        heed_signals(i)
        tokens.data[i] = as_uint32(items[i], item)
    return tokens


cdef Tokens as_window(values, int64_t longest=INT64_MAX):
    cdef Tokens window = as_tokens(values, "a window")
    if window.length == 0:
        raise InputError("a window must hold at least one token")
    if <int64_t>window.length > longest:
        raise InputError(f"a window to localize may hold at most {longest} tokens, not {window.length}")
    return window


def uint32_array(values, str name, str item, /):
    """Checked integers as a uint32 array, which is the argument itself if that is one already."""
    return as_tokens(values, name, item).array


def sequence_items(values, str name, /):
    return as_items(values, name)


def checked_integer(value, str name, int64_t low, int64_t high, /):
    return as_integer(value, name, low, high)


@cython.final
@cython.internal
cdef class Scratch:
    """Memory for a call's results. It holds no references, so making one never starts a collection."""

    cdef void *data

    def __dealloc__(self):
        PyMem_Free(self.data)


cdef Scratch scratch(size_t count, size_t size):
    cdef Scratch room = Scratch.__new__(Scratch)
    room.data = PyMem_Malloc(count * size) if count <= <size_t>-1 // size else NULL
    if room.data == NULL:
        raise MemoryError()
    return room
