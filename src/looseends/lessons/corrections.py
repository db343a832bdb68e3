"""Hearing a user correct an agent, and telling when two corrections are about the same thing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.model.turns import Role, Turn
from looseends.text.cues import Cues, Language
from looseends.text.decoding import normalized
from looseends.threads.sentences import Line, lines_of, sentences_of
from looseends.threads.topics import topic_of

_LONGEST_PROMPT = 700  # characters; a longer one is a specification, or was pasted
_CUES = Cues("corrections", flags=0)
_NAME_IN_CODE = re.compile(r"`([^`]{1,40})`")


class Point(NamedTuple):
    """The stems of what a correction asks for and against. Those of verbs start with `-`."""

    wanted: frozenset[str]
    unwanted: frozenset[str]

    def repeats(self, other: "Point") -> bool:
        """Somebody who changes their mind has not repeated themselves."""
        if self.reverses(other):
            return False
        # "Use pnpm for installs" repeats "use pnpm", but "don't commit secrets" is not "don't commit".
        return _are_alike(self.wanted, other.wanted, may_narrow=True) or _are_alike(
            self.unwanted, other.unwanted
        )

    def reverses(self, other: "Point") -> bool:
        return _are_alike(self.wanted, other.unwanted) or _are_alike(self.unwanted, other.wanted)


class Correction(NamedTuple):
    sentence: str
    point: Point
    is_a_reminder: bool


def corrections_in(turn: Turn) -> Iterator[Correction]:
    if turn.role is Role.USER and len(turn.text) <= _LONGEST_PROMPT:
        yield from corrections_of(turn.text)


def corrections_of(text: str) -> Iterator[Correction]:
    """Lists are left out, as they hold the requirements of one task."""
    text = normalized(text)
    plain = " " + " ".join(text.lower().replace("’", "'").split())
    if not any(one["hints_of_a_correction"].search(plain) for one in _languages_of(plain)):
        return
    for line in (line for line in lines_of(text) if not line.is_item):
        for sentence in sentences_of(line):
            unticked = Line(_NAME_IN_CODE.sub(r"\1", sentence.spoken))
            wording = " ".join(part.wording.text for part in sentences_of(unticked))
            language = next(iter(_languages_of(wording)), None)
            if language is not None and (point := _point_of(wording, language)):
                yield Correction(sentence.spoken, point, bool(language["reminder"].search(wording)))


def _point_of(wording: str, language: Language) -> Point | None:
    if language["passing"].search(wording):
        return None
    found = next(filter(None, (language[form].match(wording) for form in language.data["forms"])), None)
    if found is None:
        return None
    is_a_question = wording.endswith("?") and not language["reproach"].search(wording)
    wanted, unwanted = (_stems(found.groupdict().get(side) or "", language) for side in Point._fields)
    # What both sides have, as `install` in "pnpm install, not npm install", is not what is corrected.
    point = Point(
        *(side if _things(side) else frozenset() for side in (wanted - unwanted, unwanted - wanted))
    )
    return point if any(point) and not is_a_question else None


def _stems(text: str, language: Language) -> frozenset[str]:
    vague = language.data["cues"]["vague"]
    topic = topic_of(" ".join(word for word in text.split() if word not in vague.split()))
    return (topic.things - topic_of(vague).things) | {f"-{verb}" for verb in topic.verbs}


def _are_alike(one: frozenset[str], other: frozenset[str], may_narrow: bool = False) -> bool:
    """Most of what either names, the other names too. To edit a thing is not to run it."""
    things, others = _things(one), _things(other)
    verbs, other_verbs = one - things, other - others
    if verbs and other_verbs and verbs.isdisjoint(other_verbs):
        return False
    shared, fewer, more = len(things & others), *sorted((len(things), len(others)))
    is_most = 2 * shared >= more > 0 and 3 * shared >= 2 * fewer
    return is_most and (shared > 1 or more == 1 or may_narrow)


def _things(stems: frozenset[str]) -> frozenset[str]:
    return frozenset(stem for stem in stems if not stem.startswith("-"))


def _languages_of(text: str) -> list[Language]:
    """English comes last, as its words turn up in every other language's talk about code."""
    return sorted(_CUES.written_in(text), key=lambda language: language.code == "en")
