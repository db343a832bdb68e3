"""Parses a regular expression that `re.compile` has already accepted. `re` has no public parser."""

import codecs
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

_CODE = r"\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[^}]*\}|[0-7]{1,3}|[abfnrtv])"
_CHARACTER = re.compile(rf"{_CODE}|\\?.", re.DOTALL | re.ASCII)
_VERBOSE_GAP = re.compile(r"(?:\s|#(?:\\.|[^\n])*)*", re.DOTALL | re.ASCII)
_TOKEN = re.compile(
    rf"""(?P<comment_or_flags>\(\?\#(?:\\.|[^)])*\) | \(\?[a-z]+\))
    | (?P<backreference>\\(?![0-7]{{3}})[1-9] | \(\?P= | \(\?\()
    | (?P<lookahead>\(\?[=!]) | (?P<lookbehind>\(\?<[=!])
    | (?P<noncapturing>\(\?(?P<on>[a-z]*)-?(?P<off>[a-z]*):) | (?P<group>\((?:\?P<[^>]*>|\?>)?)
    | (?P<repeat>(?P<count>[*+?] | \{{(?:\d+|\d*,\d*)\}})[?+]?)
    | (?P<anchor>[$^] | \\[AbBZz]) | (?P<or>\|) | (?P<end>\) | \Z) | (?P<any>\.)
    | (?P<set>\[\^?+\]?+(?:\\.|[^]])*+\] | \\[dDsSwW]) | (?P<literal>{_CHARACTER.pattern})""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_COUNTS = {"*": "0,", "+": "1,", "?": "0,1"}


class BackreferenceError(Exception):
    pass


class Node(NamedTuple):
    kind: str
    """The name of a group in `_TOKEN`. The body of an "or" is one "group" for each alternative."""
    text: str = ""
    """The character of a literal, or the source of a set or an anchor."""
    flags: int = 0
    body: Sequence["Node"] = ()
    least: int = 1
    most: int = 1


def parse(pattern: re.Pattern[str]) -> list[Node]:
    return _parse_group(pattern.pattern, 0, pattern.flags)[0]


def characters_in(source: str) -> set[str]:
    """Return the characters that the source spells, with escapes decoded."""
    written = _CHARACTER.findall(source)
    return {codecs.decode(one, "unicode_escape") if re.match(_CODE, one) else one[-1] for one in written}


def _parse_group(source: str, at: int, flags: int) -> tuple[list[Node], int]:
    """Return the nodes up to the closing parenthesis, and the position after it."""
    branches: list[list[Node]] = [[]]
    while True:
        gap = _VERBOSE_GAP.match(source, at) if flags & re.VERBOSE else None
        token = _TOKEN.match(source, gap.end() if gap else at)
        assert token and token.lastgroup
        kind, text, at, nodes = token.lastgroup, token[0], token.end(), branches[-1]
        if kind == "end":
            return _alternation([_flattened(branch) for branch in branches]), at
        if kind == "backreference":
            raise BackreferenceError
        if kind == "or":
            branches.append([])
        elif kind == "repeat":
            bounds = _COUNTS.get(token["count"], token["count"][1:-1]).split(",")
            least, most = int(bounds[0] or 0), int(bounds[-1] or sys.maxsize)
            nodes.append(Node(kind, body=_flattened([nodes.pop()]), least=least, most=most))
        elif kind in ("group", "noncapturing", "lookahead", "lookbehind"):
            on, off = (re.compile(f"(?{token[side] or ':'})").flags & ~re.UNICODE for side in ("on", "off"))
            body, at = _parse_group(source, at, (flags | on) & ~off)
            nodes.append(Node("group" if token["on"] or token["off"] else kind, body=body))
        elif kind == "literal" or re.fullmatch(rf"\[(?!\^|\\[dDsSwW])(?:{_CHARACTER.pattern})\]", text):
            nodes.append(
                Node("literal", characters_in(text if kind == "literal" else text[1:-1]).pop(), flags)
            )
        elif kind != "comment_or_flags":
            nodes.append(Node(kind, text, flags))


def _flattened(nodes: Sequence[Node]) -> list[Node]:
    return [inner for node in nodes for inner in (node.body if node.kind == "noncapturing" else [node])]


def _alternation(branches: list[list[Node]]) -> list[Node]:
    """Join alternatives as `re` does: a common prefix is matched once, and `a|b` becomes `[ab]`."""
    if len(branches) == 1:
        return branches[0]
    prefix = []
    while all(branch and branch[0].text and branch[0] == branches[0][0] for branch in branches):
        prefix.append(branches[0][0])
        branches = [branch[1:] for branch in branches]
    singles = [branch[0] for branch in branches if len(branch) == 1 and branch[0].kind in ("literal", "set")]
    if len(singles) == len(branches) and not any(one.text.startswith("[^") for one in singles):
        return [*prefix, Node("set", "|".join(map(source_of, singles)), singles[0].flags)]
    return [*prefix, Node("or", body=[Node("group", body=branch) for branch in branches])]


def source_of(atom: Node) -> str:
    return re.escape(atom.text) if atom.kind == "literal" else atom.text
