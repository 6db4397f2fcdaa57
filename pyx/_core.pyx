# cython: language_level=3, binding=False
# cython: auto_pickle=False, autotestdict=False
# cython: c_string_encoding=ascii
"""The binding of the C core: conversion and ownership. Its public face is `hashing`, `vectors` and `memory`."""

include "arguments.pxi"
include "interrupts.pxi"
include "guard.pxi"
include "saved.pxi"
include "symbols.pxi"
include "hashing.pxi"
include "vectors.pxi"
include "parts.pxi"
include "column.pxi"
include "localizer.pxi"
include "cases.pxi"
include "exports.pxi"  # Written by export.py when the extension is built.
