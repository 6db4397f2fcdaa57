"""The grammar of facts, rules and the questions about them.

`nouns` and `clauses` find every way to parse the words, by the tables in `relations`. The `interpreter` turns a parse
into facts, and `statements` and `questions` keep the reading that `ranking` finds likeliest.
"""
