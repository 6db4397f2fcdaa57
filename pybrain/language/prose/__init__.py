"""Prose that the grammar cannot read: a language model proposes records, and a validator keeps what the words hold.

`extractor` asks an `endpoint` with the `prompt`, and gives each proposal to `validation`. There `outline` finds the
clauses, `matching` looks for the proposal in each, and `factuality` tells whether the sentence asserts that clause.

`reader` has a model answer a question from passages, and checks its `quotes`. Both are a `client` of the endpoint,
which is reached through `proxies` and gives `replies`.
"""
