# cython: language_level=3, binding=False, auto_pickle=False, autotestdict=False, c_string_encoding=ascii
"""The binding of the C core: conversion and ownership. `pybrain.hashing` and `pybrain.memory` are its public face."""

include "arguments.pxi"
include "guard.pxi"
include "vocabulary.pxi"
include "hashing.pxi"
include "parts.pxi"
include "column.pxi"
include "localizer.pxi"
