cimport capi as c
from cpython.buffer cimport PyBuffer_Release
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint32_t


cdef extern from "Python.h":
    # Declared on borrowed references and without exception checks: a string takes only nanoseconds to hash.
    const char *PyUnicode_AsUTF8AndSize(PyObject *text, Py_ssize_t *size)
    PyObject *PyList_GetItem(object items, Py_ssize_t index) except NULL
    void PyErr_Clear()

    ctypedef PyObject *(*PyCFunction)(PyObject *, PyObject *)
    ctypedef struct PyMethodDef:
        const char *ml_name
        PyCFunction ml_meth
        int ml_flags
        const char *ml_doc
    enum:
        METH_FASTCALL
        METH_KEYWORDS
    object PyCFunction_NewEx(PyMethodDef *method, PyObject *bound_to, object module_name)

cdef enum:
    LONG_INPUT = 1 << 14  # Bytes. Below this, releasing the GIL costs more than it gives.


cdef int64_t refuse_text(text) except -1:
    if not isinstance(text, str):
        raise wrong_type("text", "a str", text)
    try:
        str.encode(text)
    except UnicodeEncodeError as error:
        raise InputError(f"text has a lone surrogate at index {error.start}, so it has no UTF-8 form") from None
    raise MemoryError()


cdef inline int64_t hash_text(PyObject *text, uint32_t seed) except -1:
    cdef Py_ssize_t size
    cdef const char *utf8 = PyUnicode_AsUTF8AndSize(text, &size)
    if utf8 != NULL:
        return c.pb_hash_bytes(utf8, size, seed)
    PyErr_Clear()
    return refuse_text(<object>text)


def hash_string(text, seed=0):
    return hash_text(<PyObject *>text, as_uint32(seed, "seed"))


cdef object hash_string_by_keywords = hash_string


cdef object call_by_keywords(PyObject **arguments, Py_ssize_t count, PyObject *names):
    keywords = {name: <object>arguments[count + i] for i, name in enumerate(<tuple>names if names != NULL else ())}
    return hash_string_by_keywords(*[<object>arguments[i] for i in range(count)], **keywords)


cdef object hash_string_by_position(PyObject *_module, PyObject **arguments, Py_ssize_t count, PyObject *names):
    if names != NULL or not 1 <= count <= 2:
        return call_by_keywords(arguments, count, names)
    return <uint32_t>hash_text(arguments[0], as_uint32(<object>arguments[1], "seed") if count == 2 else 0)


# For the stable ABI of Python 3.11, Cython passes a function's arguments in a new tuple, which takes longer than the
# hash. So this one function is registered by hand, with the calling convention that passes them in place.
cdef PyMethodDef hash_string_method = PyMethodDef(
    "hash_string",
    <PyCFunction><void *>hash_string_by_position,
    METH_FASTCALL | METH_KEYWORDS,
    "hash_string(text, seed=0)\n--\n\nThe hash of the text's UTF-8 bytes.",
)
globals()["hash_string"] = PyCFunction_NewEx(&hash_string_method, NULL, __name__)


def hash_strings(texts, seed=0):
    """hash_strings(texts, seed=0)\n--\n\nThe `hash_string` of each text, as a uint32 array."""
    cdef uint32_t own_seed = as_uint32(seed, "seed")
    cdef list items = texts if type(texts) is list else list(as_items(texts, "texts"))
    cdef Tokens hashes = new_tokens(len(items))
    cdef size_t i
    for i in range(hashes.length):
        heed_signals(i)
        hashes.data[i] = hash_text(PyList_GetItem(items, i), own_seed)
    return hashes.array


def hash_bytes(data, seed=0):
    """hash_bytes(data, seed=0)\n--\n\nThe hash of a contiguous bytes-like object."""
    cdef uint32_t result, own_seed = as_uint32(seed, "seed")
    cdef Py_buffer view
    get_bytes(data, &view)
    if view.len < LONG_INPUT:
        result = c.pb_hash_bytes(view.buf, view.len, own_seed)
    else:
        with nogil:
            result = c.pb_hash_bytes(view.buf, view.len, own_seed)
    PyBuffer_Release(&view)
    return result


def murmur_hash32(value, seed=0):
    """murmur_hash32(value, seed=0)\n--\n\nThe hash of an integer's four little-endian bytes.

    An array of integers gives a uint32 array of the same shape.
    """
    cdef uint32_t own_seed = as_uint32(seed, "seed")
    if type(value) is int or not isinstance(value, ndarray):
        return c.pb_hash_u32(as_uint32(value, "value"), own_seed)
    array = as_array(value, "a value")
    if array is None:
        raise InputTypeError(f"an array to hash must hold integers and have no mask; this one holds {value.dtype}")
    cdef Tokens values = pin(array), hashes = new_tokens(array.shape)
    with nogil:
        c.pb_hash_u32_many(values.data, values.length, own_seed, hashes.data)
    return hashes.array


def hash_combine_u32(values, seed=0):
    """hash_combine_u32(values, seed=0)\n--\n\nHashes each integer with the previous result as its seed."""
    cdef Tokens tokens = as_tokens(values, "values", "a value")
    return c.pb_hash_combine(tokens.data, tokens.length, as_uint32(seed, "seed"))


def simd_level():
    """simd_level()\n--\n\nThe instructions that batch hashing and scanning use: "portable", "avx2" or "avx512"."""
    return <str>c.pb_simd_level()
