"""The gate: which candidates are listed, and at which stage the others stop."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from looseends.errors import LooseEndsError
from looseends.model.reasons import Reason, Stage
from looseends.model.scan import Basis, Candidate, Evidence, Suppression

_UNSTATED = {
    Basis.INFERRED: Reason.INFERRED,
    Basis.UNSETTLED_DECISION: Reason.UNSETTLED,
    Basis.VANISHED_USE: Reason.VANISHED_USE,
}
_NEVER_DECLARED = "the code stopped using the name, but it may not be the project's own"


@dataclass(frozen=True, slots=True)
class Gate:
    name: str
    enforces: tuple[Reason, ...]
    """In order of precedence."""
    oldest_evidence_days: int

    def judge(self, candidate: Candidate, today: date) -> Suppression | None:
        """Return what stops the candidate, or None to admit it."""
        enforced = [found for found in self._suppressions(candidate, today) if found.reason in self.enforces]
        return min(enforced, key=lambda found: self.enforces.index(found.reason), default=None)

    def doubt(self, candidate: Candidate, today: date) -> str | None:
        """Return why a candidate is in doubt, or None if it is admitted or hard evidence stops it."""
        doubts = [one.doubt for one in self._suppressions(candidate, today) if one.reason in self.enforces]
        return doubts[0] if doubts and all(doubts) else None

    @property
    def enforces_everything(self) -> bool:
        """Whether every reason is enforced, so that a scan may drop a removal at its first suppression."""
        return set(self.enforces) == set(Reason)

    def without(self, *stages: Stage, name: str | None = None) -> Self:
        return replace(
            self,
            name=name or f"{self.name}-without-{'-'.join(stages)}",
            enforces=tuple(reason for reason in self.enforces if reason.stage not in stages),
        )

    def _suppressions(self, candidate: Candidate, today: date) -> Iterator[Suppression]:
        expected, current = candidate.expected, candidate.current
        if expected is None or current is None or not candidate.difference:
            yield Suppression(Reason.INCOMPLETE, Evidence(candidate.subject.name))
            return
        if not (expected.source and current.path and current.line >= 1):
            yield Suppression(Reason.UNTRACEABLE, Evidence(expected.statement))
        # This goes before the general one below, because its evidence says why the decision is unsettled.
        yield from (found for found in candidate.suppressions if found.reason is Reason.UNSETTLED)
        if expected.basis in _UNSTATED:
            doubt = _NEVER_DECLARED if expected.basis is Basis.VANISHED_USE else None
            yield Suppression(_UNSTATED[expected.basis], Evidence(expected.statement), doubt)
        if candidate.last_seen and (today - candidate.last_seen).days > self.oldest_evidence_days:
            yield Suppression(Reason.STALE, Evidence(f"last seen {candidate.last_seen}", current.path))
        in_force = [keep for keep in candidate.keeps if keep.holds_on(today)]
        yield from (Suppression(Reason[keep.kind.name], keep.evidence) for keep in in_force)
        # Once its keeps have expired, a shim is listed too.
        overdue = bool(candidate.keeps) and not in_force
        yield from (one for one in candidate.suppressions if not (overdue and one.reason is Reason.SHIM))


# A released version is never edited. A change is a new version, replayed before it becomes the default.
STAGED_V1 = Gate(
    name="staged-v1",
    enforces=(
        Reason.INCOMPLETE,
        Reason.UNTRACEABLE,
        Reason.INFERRED,
        Reason.UNSETTLED,
        Reason.VANISHED_USE,
        Reason.LOOK_ALIKE,
        Reason.RETURNED,
        Reason.DERIVED_NAME,
        Reason.STALE,
        Reason.IGNORED,
        Reason.DISMISSED,
        Reason.CONTRACT,
        Reason.PRESERVED,
        Reason.DEFERRED,
        Reason.KEEP_NOTE,
        Reason.HISTORICAL_FILE,
        Reason.SHIM,
        Reason.REMOVAL_TEST,
        Reason.HISTORY,
        Reason.GENERATED,
        Reason.NAMESAKE,
        Reason.WRITTEN_LATER,
    ),
    oldest_evidence_days=60,
)
DEFAULT_GATE = STAGED_V1
ADMIT_EVERYTHING = STAGED_V1.without(*Stage, name="admit-everything")
ABLATIONS = tuple(STAGED_V1.without(stage) for stage in (Stage.FRESH, Stage.STATED, Stage.UNCANCELLED))
GATES = {gate.name: gate for gate in (ADMIT_EVERYTHING, STAGED_V1, *ABLATIONS)}


def gate_named(name: str | None) -> Gate:
    if name is None:
        return DEFAULT_GATE
    if name not in GATES:
        raise LooseEndsError(f"unknown gate {name!r}; use one of: {', '.join(GATES)}")
    return GATES[name]
