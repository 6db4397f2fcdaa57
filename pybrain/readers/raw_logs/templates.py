"""A message's template: its words, with `<*>` for the parts that vary.

It depends on the message alone, and nothing is learned. So a line has the same template in every file and every brain,
however much came before it.
"""

from __future__ import annotations

import re
from functools import lru_cache

from pybrain.readers.raw_logs.stamps import MONTHS, WEEKDAYS

ANY = "<*>"

_LONGEST_MESSAGE = 2000
_LONGEST_TEMPLATE = 300
_REQUEST = re.compile(r"([A-Z]+) (/\S*) (\d{3})")
_VARIABLE = re.compile(
    rf"""(?<![\w$])(?:
        [a-z][a-z+]{{1,15}}://[^\s"'<>)\]]*[^\s"'<>)\].,;:]                         # a URL
      | (?:[A-Za-z]:\\|\\\\|[~.]{{0,2}}/)(?:[^\s"'<>()\[\],;]*[^\s"'<>()\[\],;.:])  # a path
      | (?:(?:{WEEKDAYS}),?\ )?(?:\d\d?\ )?(?:{MONTHS})\ [\d\ ,:]*\d(?:\ [A-Z]{{3,4}}\ \d{{4}})?
      | (?=[a-fA-F:]*\d)[\da-fA-F]{{0,4}}(?::[\da-fA-F]{{0,4}}){{2,19}}(?:\.\d+)?(?![\w:])  # an address or a time
      | (?<![.-])(?=[\w.-]*+@\w) [\w.-]++@[\w.-]*\w                                # an email address
      | (?<![.-])[a-z][a-z_-]*+(?:(?:\.[a-z][a-z_-]*+){{2,}}+|\.[a-z]{{2,5}})(?![\w(]|\.\w)  # a host or a file
      | (?<![.-])(?<!\w~)[-+]?(?![A-Za-z_]\w*+(?:\(|::))(?=[\w.$/@~+-]*?\d)             # a word with a digit
        [\w$](?:[\w.$/@~+-]*[\w$])?%? (?:\ (?:[kKMGT]i?B|B|bytes?|[mnµu]?s|secs?)\b)?
      | (?:[a-f]{{8,}}+|(?i:true|false))(?!\w)
    )""",
    re.VERBOSE,
)
_OUTCOMES = "status|state|result|outcome|level|action|event|method|op|operation|reason|error|err|type|msg"
_NAMED = re.compile(
    rf"""(?P<before>
        (?<![\w.])(?!(?i:\w*?(?:{_OUTCOMES}))=)[\w.]++= (?=[\w"'])
      | \b(?i:(?:for|by|of|as|from|invalid|illegal|authenticating)\ user)\ +
      | \b(?i:user)\ (?=\S+\ (?:logged|signed|connected|disconnected|from)\b)
      | \b(?:password|publickey)\ for\ (?=\S+\ from)
    )(?:"[^"]*+"|'[^']*+'|[\w.@-]*\w)
    | (?<![\w=])(?<!state\ )(?<!status\ )["'`][^\s"'`]++["'`](?![\w:])""",
    re.VERBOSE,
)
_ONE = re.escape(ANY)
_ENCLOSED = re.compile(rf"(?<![\w>])\(\)|(?<!\w)[(\[<] ?{_ONE}[)\]>]|(?<=[(\[]) {_ONE}|<{_ONE}(?!>)")
_RUN = re.compile(rf"{_ONE}(?:[\s,:;/|#*.-]*+{_ONE})++")


@lru_cache(maxsize=4096)
def template(message: str) -> str:
    message = " ".join(message[:_LONGEST_MESSAGE].split())
    if request := _REQUEST.fullmatch(message):  # The route and the status are what tell requests apart.
        method, path, status = request.groups()
        return f"{method} {'/'.join(_VARIABLE.sub(ANY, part) for part in path.split('/'))} {status}"
    masked = _VARIABLE.sub(ANY, _NAMED.sub(lambda found: (found["before"] or "") + ANY, message))
    return _RUN.sub(ANY, _ENCLOSED.sub(ANY, _RUN.sub(ANY, masked)))[:_LONGEST_TEMPLATE].strip() or ANY
