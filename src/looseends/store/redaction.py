"""Removes secrets from text before it is written anywhere."""

import re
from typing import Any

from looseends.text.cues import Cues

MARK = "[redacted]"

_TOKENS = re.compile(
    r"""(?x)
    -----BEGIN\ [A-Z\ ]{0,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----(?s:.*?)(?:-----END\ [A-Z\ ]{0,50}-----|\Z)
    | (?<![A-Za-z0-9_-])(?:
        (?:AKIA|ASIA)[A-Z0-9]{16}
      | (?:gh[pousr]|npm|hf|gsk|whsec|shpat|sbp|lin_api|dop_v1|[srp]k_(?:live|test))_[A-Za-z0-9]{16,}
      | (?:github_pat_|glpat-|pypi-|xox[abeprs]-|xapp-|AIza|ya29\.|SG\.|GOCSPX-)[\w.-]{16,}(?<!\.)
      | (?:sk|xai)-(?=[\w-]{0,200}?[\dA-Z])[\w-]{20,}
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*
      | \d{8,10}:AA[\w-]{30,}
    )
    | (?<=hooks\.slack\.com/services/)[\w/]+
    | (?<=/api/webhooks/)\d+/[\w-]+
    """,
    re.ASCII,
)
_NAMES = (
    r"pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|secret|private|signing)[ _-]?key|credentials?"
)
# `DB_PASS` and `SECRET_KEY_BASE` hold secrets. `BYPASS_CACHE` does not, and `KEY_FILE` only describes one.
_VARIABLE = (
    r"\b[A-Z0-9_]{0,60}?(?:(?<!BY)(?<!COM)PASS(?:WORD|WD|PHRASE)?|SECRET|(?<!MON)(?<!HOT)KEY|TOKEN)S?(?![A-Z])"
    r"(?![A-Z0-9_]{0,60}_(?:FILE|PATH|DIR|URL|NAME|PREFIX|HEADER|TYPE|ALGORITHM|TTL|LENGTH|SIZE|DAYS)\b)"
    r"[A-Z0-9_]{0,60}+"
)
_QUOTED = r"""(?:"[^"]{1,500}"|'[^']{1,500}')"""
_BARE = r"""(?![$<{\[=])[^\s"'`&,;]{3,}(?<![.)])"""
_QUANTITY = re.compile(r"(?i)\d[\d,._]{0,8}(?:[kmgsdh]|ms|[kmg]i?b|-?(?:bit|byte|sec|min|hour|day)s?)?")
_SWITCH = re.compile(r"(?i)true|false|yes|off|none|null")
_CUES = Cues("secrets")
_PASSWORD = _CUES.pattern("password")
# The first group is kept. After a plain word such as "token", a value must not look like a word.
_VALUES = [
    re.compile(r"(://[^\s:/@]{0,200}:)[^\s/]{1,200}(?=@)"),
    re.compile(r"(?i)(\b(?:bearer|basic) )(?=[\w.~+/=-]{0,200}?[\d=])[\w.~+/=-]{12,}"),
    re.compile(rf"""((?:{_VARIABLE}|(?i:{_NAMES}))["']? ?(?:=|:=?) ?)(?!["']\$[{{A-Z_]{{3}}){_QUOTED}"""),
    re.compile(rf"(?i)((?:{_NAMES})=|--(?:{_NAMES}) |pass(?:word|wd): ?){_BARE}"),
    re.compile(rf"({_VARIABLE}`?(?: ?= ?|: ?(?![A-Za-z][a-z]* \w))`?){_BARE}"),
    re.compile(rf"({_VARIABLE}`? (?:is |to )?`?)(?=[\w+/=-]{{16}})(?![a-z-]+\b|[A-Z_]+\b){_BARE}"),
    re.compile(rf"""(?i)((?:{_NAMES})["'`]? ?[:=] ?`?)(?=[\w.+/=-]{{16}}){_BARE}"""),
    re.compile(
        rf"""(?i)((?:{_NAMES}|{_CUES.source("name")}){_CUES.source("particle")}?"""
        r"""(?: ?[:=] ?| (?:is |to )?)["'`]?)"""
        r"""(?=[!-~]{0,200}?\d)(?=[!-~]{0,200}?[a-z])(?![$<{\[])[!#-&(-+\--_a-~]{6,}(?<![.)])"""
    ),
]


def redact(text: str) -> str:
    text = _TOKENS.sub(MARK, text)
    for pattern in _VALUES:
        text = pattern.sub(_without_its_value, text)
    return text


def redacted(value: Any) -> Any:
    """Return a JSON value with the secrets taken out of every string in it."""
    if isinstance(value, dict):
        return {key: redacted(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(redacted, value))
    return value if value is None or isinstance(value, int | float) else redact(str(value))


def _without_its_value(found: re.Match[str]) -> str:
    """Redact the value, unless it is a switch or a quantity ("tokens: 500"). A password may be all digits."""
    name, value = found[1], found[0][len(found[1]) :].strip("\"'")
    is_harmless = _SWITCH.fullmatch(value) or (_QUANTITY.fullmatch(value) and not _PASSWORD.search(name))
    return found[0] if is_harmless else name + MARK
