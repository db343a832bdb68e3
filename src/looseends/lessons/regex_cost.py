"""Judging by its structure whether a regular expression could keep a hook waiting.

A backtracking matcher tries every way in which an expression can lie over a text. This walks the parsed
expression and keeps an upper estimate of those ways, for the worst text of a given length. A repeat adds none
when what comes before it could not have been part of it, as in `push\\s+`, and multiplies them when it could,
as in `push.*`.
"""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from re import _compiler, _parser  # type: ignore[attr-defined]  # only `re` knows how it reads an expression
from typing import Any

LONGEST_EXPRESSION = 500
# Costs, in about nanoseconds. The matcher has tight loops for `.*`, and for a literal that follows a run.
_TIGHT, _CLASS, _STEP, _ROUND = 1, 8, 15, 60
_MOST = 3e9
_MOST_NODES = 20_000  # walked; each level of nested repeats multiplies them
_ATOMS = ("LITERAL", "NOT_LITERAL", "IN", "ANY")
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_OF_EACH_CLASS = "éÉ٣\u2003€\u017f\u212a"  # beyond ASCII: letters, a digit, a space, a sign, twins of s and k
_TOO_SLOW = (
    "it could backtrack for long enough to hang; drop a leading or second `.*`, bound it as in `.{0,80}`, "
    "and repeat no group that can match the same text in two ways"
)

Node = tuple[Any, Any]


class _HazardError(Exception):
    pass


def problem_with(expression: str, length: int) -> str | None:
    """Return why it is not fit to be searched for in a text of that many characters."""
    if len(expression) > LONGEST_EXPRESSION:
        return f"it is longer than {LONGEST_EXPRESSION} characters; shorten it"
    try:
        with warnings.catch_warnings(action="error"):
            parsed = _parser.parse(expression)
            re.compile(expression)
        _Estimate(expression, length).search(list(parsed), parsed.state.flags)
    except (re.error, RecursionError, OverflowError, ValueError, Warning) as error:
        return f"it is not a regular expression ({error}); escape its marks"
    except _HazardError as error:
        return str(error)
    return None


@dataclass(frozen=True)
class _Ways:
    """The ways in which the matcher can have come to a point in the expression."""

    total: float
    crowd: float
    """The most that stand at any one place in the text."""
    last: frozenset[str]
    """What the character before can be."""
    literal: frozenset[str] = frozenset()
    """The letters of the literal just passed. It can recur no more often than once in so many places."""
    settled: float | None = None
    """After a run of one class: how many go on, if what follows is of another."""
    runs: int = 1
    """Runs that share the text. As they lie in order, the second has half of it on average, and so on."""


class _Estimate:
    def __init__(self, expression: str, length: int) -> None:
        self._length = length
        self._cost = 0.0
        escapes = re.findall(r"\\(?:[xuU][0-9a-fA-F]{2,8}|[0-3][0-7]{2}|N\{[^}]*\})", expression)
        named = [
            chr(code) for escape in escapes for kind, code in _parser.parse(escape) if kind.name == "LITERAL"
        ]
        self._alphabet = "".join({*map(chr, range(128)), *_OF_EACH_CLASS, *expression, *named})

    def search(self, nodes: list[Node], flags: int) -> None:
        while nodes and nodes[-1][0].name in _REPEATS and _is_atom(nodes[-1][1][2]):
            kind, (least, _, body) = nodes.pop()  # nothing can fail after it, so it is never tried again
            if least:
                nodes.append((kind, (least, least, body)))
                break
        self._sequence(nodes, _Ways(self._length, 1, frozenset(self._alphabet)), flags)

    def _sequence(self, nodes: Iterable[Node], ways: _Ways, flags: int) -> _Ways:
        for node in nodes:
            self._spend(ways.total * _cost_of(node, ways, flags))
            ways = self._node(node, ways, flags)
        return ways

    def _node(self, node: Node, ways: _Ways, flags: int) -> _Ways:
        kind, value = node[0].name, node[1]
        self._spend(_MOST / _MOST_NODES)
        if kind in _ATOMS:
            return self._atom(node, ways, flags)
        if kind in _REPEATS:
            least, most, body = value
            return self._repeat(least, most, body, ways, flags)
        if kind == "SUBPATTERN":
            return self._sequence(value[3], ways, (flags | value[1]) & ~value[2])
        if kind == "ATOMIC_GROUP":
            return self._sequence(value, ways, flags)
        if kind == "BRANCH":
            return _joined([self._sequence(branch, ways, flags) for branch in value[1]])
        if kind in ("ASSERT", "ASSERT_NOT"):
            behind = replace(ways, last=frozenset(self._alphabet), literal=frozenset(), settled=None)
            self._sequence(value[1], ways if value[0] > 0 else behind, flags)
        elif kind.startswith("GROUPREF"):
            raise _HazardError("it refers back to a group, which can take any time; spell the text out")
        elif kind == "AT" and _is_the_start(value.name, flags):
            return _Ways(ways.crowd, ways.crowd, frozenset(), runs=0)
        return ways

    def _atom(self, node: Node, ways: _Ways, flags: int) -> _Ways:
        letters = self._letters(node, flags)
        literal = ways.literal | {chr(node[1]).lower()} if node[0].name == "LITERAL" else frozenset()
        total = min(ways.total, ways.crowd * self._length / max(1, len(literal)))
        if ways.settled is not None and letters.isdisjoint(ways.last):
            total = min(total, ways.settled)
        return _Ways(total, min(ways.crowd, total), letters, literal, runs=ways.runs)

    def _repeat(self, least: int, most: int, body: Sequence[Node], ways: _Ways, flags: int) -> _Ways:
        most = min(most, least + self._length)
        if most <= 1:
            once = self._sequence(body, ways, flags)
            return once if least else _joined([once, ways])
        first = self._sequence(body, ways, flags)
        growth = self._spend(self._ambiguity(body, first.last, flags) ** min(most - 1, 32))
        counts = most - least + 1
        # Fenced: it cannot swallow the character before it, so ways that began apart never meet in it.
        is_fenced = ways.last.isdisjoint(first.last)
        runs = first.runs + (not is_fenced and counts >= self._length)
        share = runs if runs > first.runs else 1
        start = first if least else _joined([first, ways]) if is_fenced else _widest(first, ways)
        crowd = growth * (start.crowd if is_fenced else min(start.crowd * counts, start.total))
        total = min(growth * start.total * counts, crowd * self._length) / share
        # Those are the ways that leave it. These stand at the start of a round.
        visits = min(growth * start.total * most, crowd * self._length) / share
        if _is_atom(body):
            self._spend(visits * (_TIGHT if body[0][0].name == "ANY" else _CLASS))
        else:
            visits = max(visits, ways.total * least)  # a round may match nothing, and so go on past the text
            self._spend(visits * _ROUND)
            self._sequence(body, _Ways(visits, crowd, first.last, runs=runs), flags)
        settled = ways.total if _is_atom(body) else None
        return _Ways(total, max(1, crowd / share), start.last, settled=settled, runs=runs)

    def _ambiguity(self, body: Sequence[Node], last: frozenset[str], flags: int) -> float:
        """Return in how many ways two rounds can cover the same text."""
        return max(1, self._sequence([*body, *body], _Ways(1, 1, last, runs=0), flags).crowd)

    def _letters(self, atom: Node, flags: int) -> frozenset[str]:
        flags &= ~re.UNICODE if flags & re.ASCII else ~0
        matcher = _compiler.compile(_parser.SubPattern(_parser.State(), [atom]), flags)
        return frozenset(matcher.findall(self._alphabet))

    def _spend(self, cost: float) -> float:
        self._cost += cost
        if self._cost > _MOST:
            raise _HazardError(_TOO_SLOW)
        return cost


def _cost_of(node: Node, ways: _Ways, flags: int) -> int:
    """Each new letter of a literal leaves fewer ways, so that its first one pays for the rest."""
    if node[0].name != "LITERAL" or flags & re.IGNORECASE:
        return _STEP
    if ways.literal:
        return _TIGHT if chr(node[1]).lower() in ways.literal else 0
    return _STEP if ways.settled is None else _TIGHT


def _joined(branches: Sequence[_Ways]) -> _Ways:
    """Two branches can end at the same place only if they can end with the same character."""
    last = frozenset[str]().union(*(branch.last for branch in branches))
    crowds = (sum(branch.crowd for branch in branches if letter in branch.last) for letter in last)
    crowd = max([*crowds, sum(branch.crowd for branch in branches if not branch.last)])
    return _Ways(
        sum(branch.total for branch in branches), crowd, last, runs=min(one.runs for one in branches)
    )


def _widest(one: _Ways, other: _Ways) -> _Ways:
    return _Ways(max(one.total, other.total), max(one.crowd, other.crowd), one.last | other.last)


def _is_the_start(anchor: str, flags: int) -> bool:
    return anchor == "AT_BEGINNING_STRING" or (anchor == "AT_BEGINNING" and not flags & re.MULTILINE)


def _is_atom(body: Sequence[Node]) -> bool:
    return len(body) == 1 and body[0][0].name in _ATOMS
