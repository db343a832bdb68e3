"""Named keys that have a literal value: defaults in code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.declarations import manifests

_LITERAL = (
    r"""(?P<value>\d[\d_]*(?:\.\d+)?|"[\w./:-]{2,60}"|'[\w./:-]{2,60}'|[tT]rue|[fF]alse)(?=\s*[,;)}\n])"""
)
# Each pattern starts with a literal, which makes it many times quicker over a whole history.
_DEFAULTS = tuple(
    re.compile(source + _LITERAL)
    for source in (
        # A constant, field, parameter or entry, first on its line.
        r"\n[ \t]*+(?:[a-z]++ (?![=:])){0,4}+(?:String )?[\"']?(?P<key>[A-Za-z_]\w{2,}+)[\"']?"
        r"(?:: [\w&|\[\] ]{1,30} =|:| ?=) ?",
        # A setting read or registered with a fallback: getenv("PORT", 80), flag.Int("port", 80, ...).
        r"\((?:(?<=env\()|(?<=get\()|(?<=Int\()|(?<=Var\()|(?<=ing\()|(?<=ool\())"
        r"\s*(?:&[\w.]+, )?[\"'](?P<key>[\w.-]{3,})[\"'],\s*",
        r"env\.(?P<key>[A-Z_]{3,}) (?:\|\||\?\?) ",
        r"(?P<key>--[\w-]+)[\"'],[^()]{0,200}?\bdefault=",
    )
)


class Assignment(NamedTuple):
    key: str
    value: str
    offset: int


def assignments(path: str, code: str) -> Iterator[Assignment]:
    if manifests.is_manifest(path):
        return
    for pattern in _DEFAULTS:
        for match in pattern.finditer(f"\n{code}"):
            value = match["value"]
            value = value.replace("_", "") if value[0].isdigit() else value.strip("\"'")
            yield Assignment(match["key"], value, match.start("key") - 1)


def revalued_keys(path: str, removed: bytes, added: bytes) -> list[str]:
    if not removed or not added:
        return []
    before = {found[:2] for found in assignments(path, removed.decode(errors="replace"))}
    if not before:
        return []
    after = {found[:2] for found in assignments(path, added.decode(errors="replace"))}
    return sorted({key for key, _ in before - after} & {key for key, _ in after - before})
