"""From a recording's subtitles or a chat's export to who said what.

text ─ `subtitles`, `chat_logs`, `messages`, `tables` or a platform's own module ─► `Speech` ─ `turns` ─► lines
"""
