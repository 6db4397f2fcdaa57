"""The text logs of programs.

line ─ `prefixes`, `stamps` ─► a time and a message ─ `templates` ─► the message's fixed words ─ `reader` ─► `Batch`
"""
