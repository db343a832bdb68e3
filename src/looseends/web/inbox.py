"""All that waits for a person, as one list."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from looseends.model.decisions import Decision
from looseends.model.overview import Overview
from looseends.model.scan import Finding
from looseends.model.tasks import Task


class Section(StrEnum):
    CONFLICTS = "conflicts"
    PENDING = "pending"
    LEFT = "left"
    STATED = "stated"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    Section.CONFLICTS: "Conflicts",
    Section.PENDING: "Awaiting a verdict",
    Section.LEFT: "Left behind",
    Section.STATED: "Stated",
}


@dataclass(frozen=True)
class Entry:
    section: Section
    item: Decision | Task | Finding
    promised: Sequence[Finding] = ()

    @property
    def kind(self) -> str:
        return {Decision: "decision", Task: "loop", Finding: "finding"}[type(self.item)]

    @property
    def words(self) -> str:
        match self.item:
            case Decision(title=text, path=path):
                return f"{text} {path or ''}"
            case Task(text=text):
                return text
            case Finding(subject=subject, current=places):
                return " ".join([subject, *(place.path for place in places)])

    @property
    def seen(self) -> str:
        """A digest of what a verdict rests on. A form sends it back, which gives a stale page away."""
        facts: tuple[object, ...]
        match self.item:
            case Decision() as one:
                facts = (one.title, one.statement, one.status, one.verdicts, one.is_private)
            case Task() as loop:
                facts = (loop.text, loop.state, loop.proof, loop.conflict, loop.private)
            case Finding(current=places):
                facts = tuple((place.path, place.text) for place in places)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def entries_of(overview: Overview) -> list[Entry]:
    """A keep's deferral, which has no time of stating, asks for nothing until it ends."""
    return [
        *(Entry(Section.CONFLICTS, one) for one in overview.conflicts),
        *(Entry(Section.PENDING, one) for one in overview.pending if not one.conflicts),
        *(Entry(Section.LEFT, loop) for loop in overview.consequences),
        *(
            Entry(Section.STATED, loop, overview.promised.get(loop.id, ()))
            for loop in overview.stated
            if loop.stated
        ),
    ]


def matching(entries: Sequence[Entry], query: str) -> Sequence[Entry]:
    """Return those that have every word, or part of one, in their text, paths or id."""
    for word in query.casefold().split():
        entries = [one for one in entries if word in one.words.casefold() or one.item.id.startswith(word)]
    return entries
