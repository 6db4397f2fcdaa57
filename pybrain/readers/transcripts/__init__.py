"""From a recording's subtitles or a chat's export to who said what.

text ─ `subtitles`, `logs`, `messages` or `tables` ─► `Speech` ─ `turns` ─► lines
"""
