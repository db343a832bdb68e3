"""Keeps, and which places each one covers."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.roles import Role
from looseends.model.scan import Keep, KeepKind
from looseends.text import identifiers


class Reach(Enum):
    """How far a keep goes beyond the lines and paths that it names."""

    NOWHERE = auto()
    TESTS = auto()
    DOCS = auto()
    THE_THING = auto()
    """The subject's shim and tests, or every place if it has no shim."""


@dataclass(frozen=True, eq=False)
class KeepRule:
    keep: Keep
    text: str
    """The words that may name subjects."""
    path: str
    stated_on: range
    lines: range = range(0)
    """The lines of its own file that it covers."""
    beside: range | None = None
    """In a list of settings, the one entry that it covers without naming it."""
    paths: tuple[str, ...] = ()
    reach: Reach = Reach.NOWHERE
    is_marker: bool = False
    only: str | None = None
    """The subject that a marker limits itself to."""
    problem: str | None = None

    @property
    def makes_shims(self) -> bool:
        """Whether a declaration that this keep covers is there for old callers only."""
        return self.is_marker or self.keep.kind is KeepKind.CONTRACT

    def summary(self) -> object:
        """Return all that decides what the keep covers."""
        return (
            self.path,
            self.text,
            self.lines,
            self.beside,
            self.paths,
            self.reach,
            self.only,
            self.is_marker,
        )

    def names(self, subject: str) -> bool:
        bare = subject.rpartition("/")[2]
        spellings = (subject, bare) if "." in bare else (subject,)
        return any(identifiers.contains(self.text, spelling) for spelling in spellings)

    def is_about(self, subject: str, retired: Collection[str]) -> bool:
        """Whether the keep applies to the subject. One that names retired subjects applies to those alone."""
        if self.names(subject):
            return True
        if self.only:
            return False
        others = (other for other in retired if identifiers.is_distinctive(other))
        return self.is_marker or not any(map(self.names, others))

    def covers(self, subject: str, occurrence: Occurrence, has_shim: bool, is_shim: bool) -> bool:
        document = occurrence.document
        lines = self.lines if self.beside is None or self.names(subject) else self.beside
        if document.path == self.path and occurrence.index in lines:
            return True
        if any(_within(document.path, pattern) for pattern in self.paths):
            return True
        match self.reach:
            case Reach.TESTS:
                reached = document.role is Role.TEST
            case Reach.DOCS:
                reached = document.role is Role.DOCS
            case Reach.THE_THING:
                reached = not has_shim or is_shim or document.role is Role.TEST
            case Reach.NOWHERE:
                reached = False
        return reached and self.names(subject)

    def states(self, occurrence: Occurrence) -> bool:
        """Whether the occurrence is part of the keep's own wording."""
        is_there = occurrence.path == self.path and occurrence.index in self.stated_on
        return is_there and occurrence.is_written and occurrence.text in self.text


def _within(path: str, pattern: str) -> bool:
    return f"{path}/".startswith(f"{pattern}/") or ("*" in pattern and fnmatchcase(path, pattern))
