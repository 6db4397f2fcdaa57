"""Prose that the grammar cannot read: a language model proposes records, and a validator keeps what the words hold.

`extractor` asks an `endpoint` with the `prompt`. `validation` looks for each proposal among the clauses that `outline`
finds and `names` fills, and `stance` tells whether the sentence asserts that clause.
"""
