# Ctrl-C during a long call. The core only asks whether it was pressed, and gives up if so. Python's handler runs
# afterwards, when no guard is held, so it may use the same object; if it returns, the call is made again.
cimport capi as c
from cpython.exc cimport PyErr_CheckSignals
from libc.time cimport CLOCKS_PER_SEC, clock, clock_t

cdef object os, signal, sys, threading
import os
import signal
import sys
import threading


cdef extern from "Python.h":
    bint PyOS_InterruptOccurred()  # It clears the signal, and runs no Python code.
    unsigned long PyThread_get_thread_ident() nogil

cdef enum:
    LOOKS_PER_SECOND = 20  # A look needs the GIL, for which it may have to wait.
    ITEMS_PER_LOOK = 1 << 16

cdef unsigned long long main_thread = threading.main_thread().ident
cdef clock_t last_look = 0


cdef void become_main_thread() noexcept:
    global main_thread
    main_thread = PyThread_get_thread_ident()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: become_main_thread())


cdef c.bool take_ctrl_c(void *_context) noexcept nogil:
    global last_look
    if PyThread_get_thread_ident() != main_thread:
        return False
    cdef clock_t now = <size_t>clock() // <size_t>(CLOCKS_PER_SEC // LOOKS_PER_SECOND)
    if now == last_look:
        return False
    last_look = now
    with gil:
        return PyOS_InterruptOccurred()


cdef c.pb_hooks HOOKS = c.pb_hooks(NULL, take_ctrl_c, NULL)


cdef bint finished(c.pb_status status) except -1:
    """As `check`, for a call that can be interrupted. False if it was, and should go on."""
    if status != c.PB_INTERRUPTED:
        check(status)
        return True
    handler = signal.getsignal(signal.SIGINT)
    if callable(handler):
        handler(int(signal.SIGINT), sys._getframe())
    return False


cdef inline int heed_signals(size_t item) except -1:
    """For each item of a loop that holds the GIL and no guard."""
    return PyErr_CheckSignals() if item % ITEMS_PER_LOOK == ITEMS_PER_LOOK - 1 else 0
