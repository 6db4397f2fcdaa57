"""Reasoning with int8 vectors. `pybrain.reason` exports the public parts, and loads them and NumPy on first use.

examples ─ `features` ─► vectors ─ `neighbours`, `cover` ─► records ─ `space`, `matcher` ─► membership
facts ─ `symbols`, `profiles` ─► vectors ─ `retriever` ─► `abduction`, `analogy`, `temporal`
"""
