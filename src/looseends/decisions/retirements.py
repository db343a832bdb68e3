"""Derives from decisions the retired names and set values that a scan checks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import filterfalse

from looseends.decisions.assignments import assignment_in, key_of
from looseends.decisions.replacements import Swap, is_hedged, swaps_in, taken_up_in
from looseends.model.decisions import Assignment, Decision, Status
from looseends.model.events import instant_of
from looseends.model.reasons import Reason
from looseends.model.retirements import Retirement
from looseends.model.scan import Basis, Evidence, Expectation, Suppression
from looseends.text.display import excerpt, printable
from looseends.text.sentences import sentences_of_blocks

_LONGEST_SENTENCE = 400
_MOST_SENTENCES = 60
_OPENING = 3  # sentences, with the title
_LINK = re.compile(r"\[([^][]+)\](?:\([^()]*\)|\[[^][]*\])?")
_ASIDE = re.compile(r" \([^()]*\)")
_NUMBERING = re.compile(r"(?i)^(?:[-*+] |#+ )?(?:(?:[a-z]{2,4}[- ]?)?\d+[.:)]? (?:[-—–] )?)?")


def retirements_of(decisions: Sequence[Decision], today: date, unsettled: bool = False) -> list[Retirement]:
    """Return one retirement for each name or setting, from the latest decision on it.

    Those that are not in force today are left out, unless `unsettled` asks for them.
    """
    parsed = [_ParsedDecision(decision, today) for decision in decisions]
    parsed = sorted((one for one in parsed if unsettled or not one.doubt), key=lambda one: one.order)
    adopters = defaultdict(list)
    for one in parsed:
        for name in () if one.doubt else one.taken_up:
            adopters[name].append(one)
    latest: dict[object, Retirement] = {}
    for one in parsed:
        for found in one.retirements():
            key = key_of(found.name) if found.assignment else (found.name.casefold(), found.environment)
            later = next(filter(one.may_precede, reversed(adopters[found.name.casefold()])), None)
            if later and not (found.suppression or found.assignment):
                returned = Suppression(Reason.RETURNED, later.evidence("brings it back"))
                found = replace(found, suppression=returned)
            if key not in latest or latest[key].suppression or not found.suppression:
                latest[key] = found
    return [found for found in latest.values() if unsettled or not found.suppression]


class _ParsedDecision:
    def __init__(self, decision: Decision, today: date) -> None:
        self._decision = decision
        self._today = today
        ruled = instant_of(decision.verdicts[-1].recorded if decision.verdicts else "")
        self.order = (decision.date or date.min, ruled, decision.path or "", decision.line or 0)

    @cached_property
    def doubt(self) -> str | None:
        """Why the decision is not in force."""
        decision = self._decision
        if decision.status is not Status.ACCEPTED:
            return "has no status" if decision.status is Status.UNKNOWN else f"is {decision.status}"
        if decision.disputes:
            return f"is in conflict: {decision.disputes[0]}"
        return f"is dated {decision.date}" if decision.date and decision.date > self._today else None

    @cached_property
    def taken_up(self) -> set[str]:
        names = [self._decision.use, *(swap.new for swap in self._swaps)]
        names += [name for sentence in self._sentences for name in taken_up_in(sentence)]
        return {name.casefold() for name in names if name} - {swap.old.casefold() for swap in self._swaps}

    def may_precede(self, other: "_ParsedDecision") -> bool:
        """Whether this decision may be the earlier. Undated records are ordered by path and line."""
        mine, theirs = self._decision, other._decision
        if mine.date and theirs.date:
            return self.order <= other.order
        return not (mine.is_record and theirs.is_record) or self.order[2:] < other.order[2:]

    def evidence(self, what: str) -> Evidence:
        decision = self._decision
        text = excerpt(f'decision {decision.id}, "{excerpt(decision.title, limit=80)}", {what}', limit=300)
        return Evidence(text, decision.path, decision.line)

    def retirements(self) -> Iterator[Retirement]:
        for old, new, environment, is_gradual in self._swaps:
            verb = "deprecated" if is_gradual else "retired"
            statement = f"replaced `{old}` with `{new}`" if new else f"{verb} `{old}`"
            where = f" in {environment}" if environment else ""
            found = self._retirement(old, new, statement + where)
            yield replace(found, environment=environment, is_gradual=is_gradual)
        for assignment in self._assignments():
            value = " ".join(filter(None, (assignment.value, assignment.unit)))
            found = self._retirement(assignment.setting, value, f"set `{assignment.setting}` to {value}")
            yield replace(found, assignment=assignment)

    def _retirement(self, name: str, replacement: str | None, statement: str) -> Retirement:
        decision = self._decision
        title = excerpt(decision.title)
        expected = Expectation(
            source=decision.path if decision.is_record and decision.path else decision.id,
            statement=printable(statement),
            observed_at=decision.date,
            basis=Basis.UNSETTLED_DECISION if self.doubt else Basis.ACCEPTED_DECISION,
            summary=title,
            declaration=Evidence(title, decision.path, decision.line),
        )
        suppression = Suppression(Reason.UNSETTLED, self.evidence(self.doubt)) if self.doubt else None
        return Retirement(name, decision.id, expected, replacement, suppression=suppression)

    @cached_property
    def _swaps(self) -> list[Swap]:
        """What the decision replaces. `--retires` and `--use` override what is parsed from its text."""
        decision = self._decision
        only_sets_a_value = decision.assignment and not decision.is_record
        read = [
            swap
            for index, sentence in enumerate(() if only_sets_a_value else self._sentences)
            for swap in swaps_in(sentence)
            if index < _OPENING or not _is_a_step(sentence, swap.old)
        ]
        swaps: dict[str, Swap] = {}
        for swap in sorted(read, key=lambda swap: swap.new is None):
            swaps.setdefault(swap.old.casefold(), swap)
        if named := [name.strip() for name in decision.retires if name.strip()]:
            swaps = {name: swaps.get(name.casefold(), Swap(name))._replace(old=name) for name in named}
        return [swap._replace(new=decision.use or swap.new) for swap in swaps.values()]

    def _assignments(self) -> list[Assignment]:
        if not self._decision.is_record:
            return list(filter(None, [self._decision.assignment]))
        values = defaultdict(list)
        # A record goes on to describe the design, in which all kinds of things are set to values.
        for assignment in map(assignment_in, filterfalse(is_hedged, self._sentences[:_OPENING])):
            if assignment and (assignment.value[-1].isdigit() or "_" in assignment.setting):
                values[key_of(assignment.setting)].append(assignment)
        # A record that gives a setting two values is describing cases.
        return [found[0] for found in values.values() if len({one.value for one in found}) == 1]

    @cached_property
    def _sentences(self) -> list[str]:
        pieces = [self._decision.title, *sentences_of_blocks(self._decision.statement)]
        short = (piece for piece in pieces[:_MOST_SENTENCES] if len(piece) <= _LONGEST_SENTENCE)
        return list(dict.fromkeys(filter(None, map(_plain, short))))


def _is_a_step(sentence: str, name: str) -> bool:
    """Whether the sentence only describes an action, as in "delete `build/`" or "drop packets"."""
    is_a_word = name.isalpha() and name.islower() and f"`{name}`" not in sentence
    return is_a_word or re.search(r"(?i)\bdelete ", sentence) is not None


def _plain(sentence: str) -> str:
    sentence = " ".join(sentence.replace("**", "").replace("``", "`").replace("’", "'").split())
    return _NUMBERING.sub("", _ASIDE.sub("", _LINK.sub(r"\1", sentence))).rstrip(".!:")
