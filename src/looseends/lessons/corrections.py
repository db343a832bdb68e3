"""Detects a user's corrections of an agent, and compares two corrections."""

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
        """Whether both make the same point. A reversal is not a repeat."""
        if self.reverses(other):
            return False
        # "Use pnpm for installs" repeats "use pnpm", but "don't commit secrets" is not "don't commit".
        wants_the_same = _are_alike(self.wanted, other.wanted, may_narrow=True)
        return wants_the_same or _are_alike(self.unwanted, other.unwanted)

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
    """Yield the corrections in a prompt. List items are skipped, as they are one task's requirements."""
    text = normalized(text)
    plain = " " + " ".join(text.lower().replace("’", "'").split())
    if not any(one["hints_of_a_correction"].search(plain) for one in _languages_of(plain)):
        return
    for line in (line for line in lines_of(text) if not line.is_item):
        for sentence in sentences_of(line):
            unticked = Line(_NAME_IN_CODE.sub(r"\1", sentence.spoken))
            words = " ".join(part.cues.text for part in sentences_of(unticked))
            language = next(iter(_languages_of(words)), None)
            if language is not None and (point := _point_of(words, language)):
                yield Correction(sentence.spoken, point, bool(language["reminder"].search(words)))


def _point_of(plain: str, language: Language) -> Point | None:
    if language["passing"].search(plain):
        return None
    found = next(filter(None, (language[form].match(plain) for form in language.data["forms"])), None)
    if found is None:
        return None
    is_a_question = plain.endswith("?") and not language["reproach"].search(plain)
    wanted, unwanted = (_stems(found.groupdict().get(side) or "", language) for side in Point._fields)
    # What both sides have, as `install` in "pnpm install, not npm install", is not what is corrected.
    sides = wanted - unwanted, unwanted - wanted
    point = Point(*(side if _things(side) else frozenset() for side in sides))
    return point if any(point) and not is_a_question else None


def _stems(text: str, language: Language) -> frozenset[str]:
    vague = language.data["cues"]["vague"]
    topic = topic_of(" ".join(word for word in text.split() if word not in vague.split()))
    return (topic.things - topic_of(vague).things) | {f"-{verb}" for verb in topic.verbs}


def _are_alike(one: frozenset[str], other: frozenset[str], may_narrow: bool = False) -> bool:
    """Whether the two name mostly the same things, and their verbs do not disagree."""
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
    """Return the text's languages. English is last, as talk about code has English words in any language."""
    return sorted(_CUES.written_in(text), key=lambda language: language.code == "en")
