"""The grammar of facts, rules and the questions about them.

`nouns`, `predicates` and `clauses` find every way to parse the words; `meaning` turns a parse into facts; and
`statements` and `questions` keep the likeliest reading, unless another is as likely.
"""
