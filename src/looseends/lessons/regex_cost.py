"""Refuses regular expressions that could backtrack for long enough to hang a hook.

It walks the parsed expression, keeping an upper estimate of the ways in which the matcher can reach each
point on the worst text of a given length. A repeat adds no ways if it cannot match the character before it,
as in `push\\s+`, and multiplies them if it can, as in `push.*`.
"""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from looseends.lessons.regex_syntax import BackreferenceError, Node, characters_in, parse, source_of

LONGEST_EXPRESSION = 500
# Costs, in about nanoseconds. The matcher has tight loops for `.*`, and for a literal that follows a run.
_TIGHT, _CLASS, _STEP, _ITERATION = 1, 8, 15, 60
_MAX_COST = 3e9
_MAX_VISITS = 20_000  # of nodes; each level of nested repeats multiplies them
_ATOMS = ("literal", "set", "any")
_NON_ASCII = "éÉ٣\u2003€\u017f\u212a"  # letters, a digit, a space, a symbol, and case variants of s and k
_TOO_SLOW = (
    "it could backtrack for long enough to hang; drop a leading or second `.*`, bound it as in `.{0,80}`, "
    "and repeat no group that can match the same text in two ways"
)


class _TooSlowError(Exception):
    pass


def problem_with(expression: str, length: int) -> str | None:
    """Return why the expression is unsafe to search for in a text of `length` characters, or None."""
    if len(expression) > LONGEST_EXPRESSION:
        return f"it is longer than {LONGEST_EXPRESSION} characters; shorten it"
    try:
        with warnings.catch_warnings(action="error"):
            pattern = re.compile(expression)
            re.compile(f"{expression}(?#)")  # `re` gives no warning for a pattern that is in its cache
        _Estimate(expression, length).search(parse(pattern))
    except (re.error, RecursionError, OverflowError, ValueError, Warning) as error:
        return f"it is not a regular expression ({error}); escape its marks"
    except BackreferenceError:
        return "it refers back to a group, which can take any time; spell the text out"
    except _TooSlowError:
        return _TOO_SLOW
    return None


@dataclass(frozen=True)
class _Ways:
    """The ways in which the matcher can have come to a point in the expression."""

    total: float
    peak: float
    """The most ways that end at any one position in the text."""
    last: frozenset[str]
    """The characters that can have been matched last."""
    literal: frozenset[str] = frozenset()
    """The letters of the literal just matched. With n of them, it matches at one position in n at most."""
    survivors: float | None = None
    """After a repeated class: the ways that survive if the next character is outside that class."""
    runs: int = 1
    """The unbounded repeats that share the text. On average the second gets half of it, and so on."""


class _Estimate:
    def __init__(self, expression: str, length: int) -> None:
        self._length = length
        self._cost = 0.0
        self._alphabet = "".join({*map(chr, range(128)), *_NON_ASCII, *characters_in(expression)})

    def search(self, nodes: list[Node]) -> None:
        while nodes and nodes[-1].kind == "repeat" and _is_atom(nodes[-1].body):
            final = nodes.pop()  # nothing can fail after it, so it never backtracks
            if final.least:
                nodes.append(final._replace(most=final.least))
                break
        self._sequence(nodes, _Ways(self._length, 1, frozenset(self._alphabet)))

    def _sequence(self, nodes: Iterable[Node], ways: _Ways) -> _Ways:
        for node in nodes:
            self._spend(ways.total * _cost_of(node, ways))
            ways = self._node(node, ways)
        return ways

    def _node(self, node: Node, ways: _Ways) -> _Ways:
        self._spend(_MAX_COST / _MAX_VISITS)
        if node.kind in _ATOMS:
            return self._atom(node, ways)
        if node.kind == "repeat":
            return self._repeat(node.least, node.most, node.body, ways)
        if node.kind == "group":
            return self._sequence(node.body, ways)
        if node.kind == "or":
            return _joined([self._sequence(branch.body, ways) for branch in node.body])
        if node.text == r"\A" or (node.text == "^" and not node.flags & re.MULTILINE):
            return _Ways(ways.peak, ways.peak, frozenset(), runs=0)
        if node.kind == "lookbehind":
            ways_back = replace(ways, last=frozenset(self._alphabet), literal=frozenset(), survivors=None)
            self._sequence(node.body, ways_back)
        elif node.kind == "lookahead":
            self._sequence(node.body, ways)
        return ways

    def _atom(self, node: Node, ways: _Ways) -> _Ways:
        letters = frozenset(re.findall(source_of(node), self._alphabet, node.flags & ~re.UNICODE))
        literal = ways.literal | {node.text.lower()} if node.kind == "literal" else frozenset()
        total = min(ways.total, ways.peak * self._length / max(1, len(literal)))
        if ways.survivors is not None and letters.isdisjoint(ways.last):
            total = min(total, ways.survivors)
        return _Ways(total, min(ways.peak, total), letters, literal, runs=ways.runs)

    def _repeat(self, least: int, most: int, body: Sequence[Node], ways: _Ways) -> _Ways:
        most = min(most, least + self._length)
        if most <= 1:
            once = self._sequence(body, ways)
            return once if least else _joined([once, ways])
        first = self._sequence(body, ways)
        growth = self._spend(self._ambiguity(body, first.last) ** min(most - 1, 32))
        counts = most - least + 1
        # If the repeat cannot match the character before it, ways that enter it apart never merge.
        is_disjoint = ways.last.isdisjoint(first.last)
        runs = first.runs + (not is_disjoint and counts >= self._length)
        share = runs if runs > first.runs else 1
        start = first if least else _joined([first, ways]) if is_disjoint else _widest(first, ways)
        peak = growth * (start.peak if is_disjoint else min(start.peak * counts, start.total))
        total = min(growth * start.total * counts, peak * self._length) / share
        # `total` counts the ways that leave the repeat, and `visits` those that start an iteration.
        visits = min(growth * start.total * most, peak * self._length) / share
        if _is_atom(body):
            self._spend(visits * (_TIGHT if body[0].kind == "any" else _CLASS))
        else:
            visits = max(visits, ways.total * least)  # empty iterations can outnumber the characters
            self._spend(visits * _ITERATION)
            self._sequence(body, _Ways(visits, peak, first.last, runs=runs))
        survivors = ways.total if _is_atom(body) else None
        return _Ways(total, max(1, peak / share), start.last, survivors=survivors, runs=runs)

    def _ambiguity(self, body: Sequence[Node], last: frozenset[str]) -> float:
        """Return in how many ways two iterations can match the same text."""
        return max(1, self._sequence([*body, *body], _Ways(1, 1, last, runs=0)).peak)

    def _spend(self, cost: float) -> float:
        self._cost += cost
        if self._cost > _MAX_COST:
            raise _TooSlowError
        return cost


def _cost_of(node: Node, ways: _Ways) -> int:
    """Return the cost for one way. Few get past a literal's first letter, so its other letters are free."""
    if node.kind != "literal" or node.flags & re.IGNORECASE:
        return _STEP
    if ways.literal:
        return _TIGHT if node.text.lower() in ways.literal else 0
    return _STEP if ways.survivors is None else _TIGHT


def _joined(branches: Sequence[_Ways]) -> _Ways:
    """Merge alternatives. Two end at the same position only if they can end with the same character."""
    last = frozenset[str]().union(*(branch.last for branch in branches))
    peaks = (sum(branch.peak for branch in branches if letter in branch.last) for letter in last)
    peak = max([*peaks, sum(branch.peak for branch in branches if not branch.last)])
    total = sum(branch.total for branch in branches)
    return _Ways(total, peak, last, runs=min(branch.runs for branch in branches))


def _widest(one: _Ways, other: _Ways) -> _Ways:
    return _Ways(max(one.total, other.total), max(one.peak, other.peak), one.last | other.last)


def _is_atom(body: Sequence[Node]) -> bool:
    return len(body) == 1 and body[0].kind in _ATOMS
