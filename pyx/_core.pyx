# cython: language_level=3, binding=False, auto_pickle=False, autotestdict=False, c_string_encoding=ascii
"""The binding of the C core: conversion and ownership. Its public face is `hashing`, `vectors` and `memory`."""

include "arguments.pxi"
include "guard.pxi"
include "vocabulary.pxi"
include "hashing.pxi"
include "vectors.pxi"
include "parts.pxi"
include "column.pxi"
include "localizer.pxi"
