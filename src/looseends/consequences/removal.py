"""`Removal`, a retired subject with its mentions, which is what a finder returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from looseends.consequences.files.document import Occurrence
from looseends.consequences.history import Change, Event
from looseends.consequences.project import Project
from looseends.model.reasons import Reason
from looseends.model.scan import Basis, Candidate, Evidence, Expectation, Subject, Suppression
from looseends.text.display import printable


@dataclass(frozen=True)
class Mention:
    occurrence: Occurrence
    suppression: Suppression | None = None
    broken: bool = False
    """A link or an import that leads nowhere, and so is wrong whenever it was written."""
    resolved: bool = False
    """It is a reference that resolved before the change, so its meaning is not in doubt."""

    @property
    def line(self) -> tuple[str, int]:
        return self.occurrence.path, self.occurrence.index + 1

    @property
    def is_shim(self) -> bool:
        return self.suppression is not None and self.suppression.reason is Reason.SHIM


@dataclass(frozen=True)
class Removal:
    subject: Subject
    cause: Event | Expectation
    """An edit, or what a decision expects."""
    statement: str
    mentions: Sequence[Mention]
    declaration: Evidence | None = None
    replacement: str | None = None
    basis: Basis = Basis.REMOVED_DECLARATION
    suppression: Suppression | None = None
    """A suppression that applies to all the mentions."""

    @property
    def change(self) -> Change | None:
        return self.cause.change if isinstance(self.cause, Event) else None

    @property
    def expected(self) -> Expectation:
        if isinstance(self.cause, Expectation):
            return self.cause
        change = self.cause.change
        return Expectation(
            source=change.source,
            statement=printable(self.statement),
            observed_at=change.date,
            basis=self.basis,
            summary=printable(change.summary),
            declaration=self.declaration and replace(self.declaration, commit=change.parent),
        )


def suppressed(occurrence: Occurrence, reason: Reason, evidence: Evidence | None = None) -> Mention:
    return Mention(occurrence, Suppression(reason, evidence or occurrence.evidence))


def doubted(occurrence: Occurrence, doubt: str, resolved: bool = False) -> Mention:
    evidence = Evidence(doubt, occurrence.path, occurrence.index + 1, rule="unclear_reference")
    return Mention(occurrence, Suppression(Reason.NAMESAKE, evidence, doubt), resolved=resolved)


def mention_if(counts: bool, occurrence: Occurrence, otherwise: Reason) -> Mention:
    return Mention(occurrence) if counts else suppressed(occurrence, otherwise)


def worth_confirming(project: Project, mentions: Iterable[Mention]) -> bool:
    """Whether any mention could be listed. Confirming a removal reads old files, which is slow."""
    return any(project.thorough or mention.suppression is None for mention in mentions)


class RemovalCandidates(NamedTuple):
    removal: Removal
    candidates: Sequence[Candidate]
    causes: tuple[Removal, ...] = ()
    """The removals that were merged to make this one."""
