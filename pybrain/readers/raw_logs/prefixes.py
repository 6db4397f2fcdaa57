"""What a logger writes before a message: the time, and fields such as a level, a host and a thread."""

from __future__ import annotations

import re
from typing import NamedTuple

from pybrain.readers.raw_logs.stamps import find_stamps

_LONGEST_LINE = 2000
"""How much of a line is looked at."""
_LONGEST_PREFIX = 240

_LEVELS = (
    "TRACE|DEBUG|DBG|VERBOSE|FINE|FINER|FINEST|INFO|INF|INFORMATION|NOTICE|WARN|WARNING|WRN|ERROR|ERR|SEVERE|CRIT"
    "|CRITICAL|FATAL|ALERT|EMERG|PANIC"
)
_BRACKETS = r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
_GAP = r"[\s,|:\])-]"
_FIELD = rf"{_GAP}*+(?:{_BRACKETS}|(?![A-Za-z]+\ [a-z]+\ )[^\s|\[:]++(?::[^\s|]++)?(?=[\s|\[]))"
"""Anything but the first of two plain words."""
_ANDROID = r"[VDIWEF]/(?=[^:(]{1,40}\(\ *\d+\):)"

_LEVEL_FIRST = re.compile(rf"(?:{_LEVELS})(?=[:\s])|\[(?i:{_LEVELS}) *\]|{_ANDROID}")
_LEVEL = re.compile(
    rf"""(?:{_FIELD}){{0,5}}? {_GAP}*+ (?:
             (?:[a-z]++\.)?(?:{_LEVELS})(?![\w'=.])                       # [main] INFO
           | [\[<(](?:[^\[\]]{{1,40}}[:/])?\ *(?i:{_LEVELS})\ *[\]>)] # [core:error]
           | (?:LOG|DETAIL|HINT|STATEMENT):(?=\ \ ) )                 # PostgreSQL
      | {_GAP}++ (?i:{_LEVELS})(?=:|\t|\ \ |\ ?\|)                    # Info, in a column of its own
      | (?:\ +\d+){{2}}\ [VDIWEF](?=\ ) | \ {_ANDROID}""",
    re.VERBOSE,
)
_LEAD = re.compile(
    r"""(?: <\d{1,3}>(?:1\ )? | [A-Z],[ ]
          | (?![A-Z][a-z]+\ |[a-z]+\ [a-z]+\ )(?:[^\s"{,;]++(?<!:)\ ++){1,7} )? [\[(]?""",
    re.VERBOSE,
)
"""What may come before the time: syslog's priority, or fields that are neither a sentence nor a table's cells."""
_PROGRAM = re.compile(r"\s++(?:[^\s:\[]++\s++){0,4}?[^\s:\[]++\[\d+\](?: \([^()]*\))?:\s")
_HOST = re.compile(r"\s++[^\s:]++(?:\s++(?P<program>[^\s:]++):)?\s")
_WITHOUT_PID = ("kernel", "sudo")
_RFC_5424 = re.compile(rf"(?: \S++){{4}} (?:-|(?:{_BRACKETS})++)")
_MORE_FIELDS = re.compile(
    rf"""(?: [\s,|:\])]++ | [-*\#.]++(?=\s) | {_BRACKETS}
           | [*\#]?\d++(?:\#\d+)?(?=[\s:|])                                # a process or a connection
           | (?<=\|)\ *[^\s|]{{1,60}}+\ *\|                                # a field between bars
           | (?:[\w./-]++:[\w<>]++|[\w/-]++\.[\w./]++):\d++(?=\s)           # a place in the code
           | [A-Za-z_][\w-]*+(?:(?:\.|::)[\w$]++)++(?=:|\s+[-:\[*]|\t|\ \ ) # a logger
           | [a-z]++(?:\.[\w$]++){{3,}}+(?=\s)
         )*+""",
    re.VERBOSE,
)

_GLOG = re.compile(r"[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d{6}) +\d+ \S+:\d+\] ")
_ACCESS = re.compile(r'(?:\S++ ){3,4}\[([^\]]++)\] "([A-Z]+ )?([^\s"?]*+)[^"]*+" (\d{3}) ')
_UPTIME = re.compile(r"\[ *\d+\.\d{6}\]")
_PAIR = re.compile(r'(?<!\S)([\w.@-]++)=("(?:[^"\\]|\\.)*+"|\S*+)')
_TIME_KEYS = ("time", "ts", "t", "timestamp")
_LEVEL_KEYS = ("level", "lvl", "severity", "at")


class LogLine(NamedTuple):
    message: str
    stamp: str | None = None
    """The time as it is written."""
    has_fields: bool = True
    """Whether there is a level or the like, which people do not write."""


def split_line(line: str) -> LogLine | None:
    """None if the line has no prefix."""
    line = line[:_LONGEST_LINE].replace("\xa0", " ")
    if found := _GLOG.match(line):
        return LogLine(line[found.end() :], "{}-{} {}".format(*found.groups()))
    if found := _ACCESS.match(line):
        stamp, method, path, status = found.groups("")
        return LogLine(f"{method}{path} {status}", stamp)
    if _UPTIME.match(line):
        return LogLine(_without_uptime(line))
    if _PAIR.match(line) and (pairs := _from_pairs(line)):
        return pairs
    level = _LEVEL_FIRST.match(line)
    for found in find_stamps(line[:_LONGEST_PREFIX]):
        lead, rest = line[: found.start()], line[found.end() :]
        if level and _MORE_FIELDS.fullmatch(lead.removesuffix("["), level.end()):
            return LogLine(_without_fields(rest), found[0])
        if not level and _LEAD.fullmatch(lead):
            return _after_stamp(lead, found[0], rest)
    return LogLine(_without_fields(line[level.end() :])) if level else None


def _after_stamp(lead: str, stamp: str, rest: str) -> LogLine:
    if lead.endswith(">1 ") and (found := _RFC_5424.match(rest)):
        return LogLine(rest[found.end() :], stamp)
    level, program = _LEVEL.match(rest, 0, _LONGEST_PREFIX), _PROGRAM.match(rest)
    if program and not (level and level.end() < program.end()):
        return LogLine(_without_uptime(rest[program.end() :]), stamp)
    if not level and (host := _HOST.match(rest)):
        is_syslog = stamp[:3].isalpha() and stamp[-3] == ":" and "," not in stamp
        if (is_known := host["program"] in _WITHOUT_PID) or is_syslog:
            return LogLine(_without_uptime(rest[host.end() :]), stamp, is_known)
    return LogLine(_without_fields(rest[level.end() if level else 0 :]), stamp, bool(level))


def _without_fields(text: str) -> str:
    return _MORE_FIELDS.sub("", text, count=1) or text


def _without_uptime(text: str) -> str:
    return text[found.end() :] if (found := _UPTIME.match(text)) else text


def _from_pairs(line: str) -> LogLine | None:
    """A line in logfmt. Without a `msg`, all its other pairs are its message."""
    pairs = dict(_PAIR.findall(line))
    stamp = next((pairs.pop(key).strip('"') for key in _TIME_KEYS if key in pairs), None)
    if not (stamp or any(key in pairs for key in _LEVEL_KEYS)):
        return None
    message = pairs.get("msg") or pairs.get("message")
    return LogLine(message.strip('"') if message else " ".join(map("=".join, pairs.items())), stamp)
