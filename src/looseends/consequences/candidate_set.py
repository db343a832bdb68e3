"""Passing candidates through a gate, and gathering the verdicts into findings and rejections."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date

from looseends.consequences.evidence import EvidenceCollector
from looseends.consequences.finders import find_removals
from looseends.consequences.gate import Gate
from looseends.consequences.progress import progress_of
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal, RemovalCandidates
from looseends.model.reasons import Reason
from looseends.model.scan import (
    Basis,
    Candidate,
    Deferral,
    Finding,
    Keep,
    Place,
    PossibleFinding,
    Progress,
    Rejection,
    SubjectKind,
    Suppression,
)
from looseends.text.display import counted, printable

_EVIDENCE_SHOWN = 10
_DOUBTS_SHOWN = 2


@dataclass(frozen=True)
class GateResults:
    findings: tuple[Finding, ...]
    possible: tuple[PossibleFinding, ...]
    """Worst first. Their places are among the rejected too."""
    rejected: tuple[Rejection, ...]
    unused_keeps: tuple[Keep, ...]
    kept: tuple[Deferral, ...]
    """Keeps of every kind, with the places that they hold back."""


class CandidateSet:
    """Every candidate at a standpoint, ready for any gate to judge."""

    def __init__(self, project: Project) -> None:
        self._project = project
        removals = find_removals(project)
        self._retired = {removal.subject.name for removal in removals if _is_live(removal)}
        self._cases = [
            RemovalCandidates(removal, list(EvidenceCollector(project, removal, self._retired).candidates()))
            for removal in removals
        ]
        if project.retirements:
            from looseends.consequences.decided.merge import joined  # most repositories have none

            self._cases = list(joined(self._cases))

    def judge(self, gate: Gate, today: date, within: Callable[[str], bool] = bool) -> GateResults:
        """Judge the candidates in the files for whose paths `within` holds."""
        findings: list[Finding] = []
        possible: list[PossibleFinding] = []
        rejected: list[Rejection] = []
        used: set[Keep] = set()
        kept: list[Deferral] = []
        for case in self._cases:
            candidates = [
                one for one in self._with_dismissals(case) if not one.current or within(one.current.path)
            ]
            judged = [(candidate, gate.judge(candidate, today)) for candidate in candidates]
            if admitted := [candidate for candidate, suppression in judged if suppression is None]:
                findings.append(self._finding(case, admitted))
            possible += self._possible(case, [(one, gate.doubt(one, today)) for one in candidates])
            rejected += _rejections(judged)
            kept += _held_back(case.removal, candidates, today)
            for candidate in candidates:
                if all(found.reason in _STILL_A_MATCH for found in candidate.suppressions):
                    used.update(candidate.keeps)
        findings = sorted(_without_duplicates(findings), key=_urgency)
        unused = tuple(keep for keep in self._unused(used) if within(keep.evidence.path or "."))
        return GateResults(tuple(findings), _ranked(possible, findings), tuple(rejected), unused, tuple(kept))

    def _with_dismissals(self, case: RemovalCandidates) -> Iterator[Candidate]:
        ids = {removal.subject.id for removal in (case.removal, *case.causes)}
        dismissals = (found for found in self._project.rulings.dismissals if found.loop in ids)
        wrong = {path: found.evidence for found in dismissals for path in found.paths}
        for candidate in case.candidates:
            evidence = wrong.get(candidate.current.path) if candidate.current else None
            added = (Suppression(Reason.DISMISSED, evidence),) if evidence else ()
            yield replace(candidate, suppressions=candidate.suppressions + added) if added else candidate

    def _finding(self, case: RemovalCandidates, admitted: Sequence[Candidate]) -> Finding:
        removal, expected = case.removal, admitted[0].expected
        assert expected is not None
        places = _in_order([candidate.current for candidate in admitted])
        progress = progress_of(self._project, removal, places)
        return Finding(
            id=removal.subject.id,
            subject=removal.subject.name,
            subject_kind=removal.subject.kind,
            replacement=removal.replacement,
            expected=expected,
            current=places,
            difference=_difference(removal, places, progress),
            progress=progress,
            lapsed=tuple(dict.fromkeys(keep for candidate in admitted for keep in candidate.keeps)),
            also_expected=tuple(cause.expected for cause in case.causes if cause.expected != expected),
        )

    def _possible(
        self, case: RemovalCandidates, judged: Sequence[tuple[Candidate, str | None]]
    ) -> Iterator[PossibleFinding]:
        if in_doubt := [candidate for candidate, doubt in judged if doubt]:
            finding = self._finding(case, in_doubt)
            doubts = Counter(doubt for _, doubt in judged if doubt).most_common(_DOUBTS_SHOWN)
            legs = {field.name: getattr(finding, field.name) for field in fields(finding)}
            yield PossibleFinding(**legs, doubt="; ".join(doubt for doubt, _ in doubts))

    def _unused(self, used: set[Keep]) -> Iterator[Keep]:
        """Yield the keeps that matched nothing. A sentence counts only if it names a retired subject."""
        for rule in self._project.keeps:
            is_meant = rule.is_marker or (not rule.lines and any(map(rule.names, self._retired)))
            if is_meant and rule.keep not in used:
                yield rule.keep


# A keep whose place is suppressed only for these reasons is redundant, but is not reported as unused.
_STILL_A_MATCH = (Reason.SHIM, Reason.REMOVAL_TEST, Reason.HISTORY, Reason.WRITTEN_LATER, Reason.DISMISSED)


def _in_order(places: Sequence[Place | None]) -> tuple[Place, ...]:
    return tuple(sorted(filter(None, places), key=lambda place: (place.setting.rank, place.path, place.line)))


def _is_live(removal: Removal) -> bool:
    """Whether a scan without `--explain` finds this removal too. Only those may narrow a keep's scope."""
    is_stated = removal.basis in (Basis.REMOVED_DECLARATION, Basis.ACCEPTED_DECISION)
    unsuppressed = (found.occurrence.document for found in removal.mentions if not found.suppression)
    return is_stated and not removal.suppression and any(not file.historical for file in unsuppressed)


def _without_duplicates(findings: list[Finding]) -> list[Finding]:
    """Drop each dependency finding that is also reported as a tool."""
    tools = {finding.subject.lower() for finding in findings if finding.subject_kind is SubjectKind.TOOL}
    dependency = SubjectKind.DEPENDENCY
    return [one for one in findings if one.subject_kind is not dependency or one.subject not in tools]


def _ranked(possible: list[PossibleFinding], sure: list[Finding]) -> tuple[PossibleFinding, ...]:
    """Put first what has sure places or a known replacement, and leave out what only repeats sure lines."""
    ids = {finding.id for finding in sure}
    told = {(place.path, place.line) for finding in sure for place in finding.current}
    news = (one for one in possible if any((place.path, place.line) not in told for place in one.current))

    def rank(one: PossibleFinding) -> tuple[object, ...]:
        return one.expected.basis is Basis.VANISHED_USE, not (one.id in ids or one.replacement), _urgency(one)

    return tuple(sorted(news, key=rank))


def _urgency(finding: Finding) -> tuple[int, int, str]:
    day = finding.expected.observed_at or date.min
    return finding.current[0].setting.rank, -day.toordinal(), finding.subject


def _difference(removal: Removal, places: Sequence[Place], progress: Progress | None) -> str:
    where = f"{counted(len(places), 'line')} in {counted(len({place.path for place in places}), 'file')}"
    ending = "s" if len(places) == 1 else ""
    if removal.subject.kind is SubjectKind.VALUE:
        return f"{where} still give{ending} {'the old' if removal.change else 'another'} value"
    done = f"; {progress.done} of {progress.total} callers are done" if progress else ""
    return f"{where} still name{ending} `{printable(removal.subject.name)}`{done}"


def _held_back(removal: Removal, candidates: Sequence[Candidate], today: date) -> Iterator[Deferral]:
    """Yield each keep in force, with the places that will be listed when it ends."""
    places = defaultdict(list)
    for candidate in candidates:
        is_stated = removal.basis is not Basis.VANISHED_USE
        if is_stated and all(found.reason is Reason.SHIM for found in candidate.suppressions):
            for keep in candidate.keeps:
                if keep.holds_on(today):
                    places[keep].append(candidate.current)
    subject = removal.subject
    for keep, found in places.items():
        yield Deferral(subject.id, subject.name, subject.kind, keep, _in_order(found))


def _rejections(judged: Sequence[tuple[Candidate, Suppression | None]]) -> Iterator[Rejection]:
    groups = defaultdict(list)
    for candidate, suppression in judged:
        if suppression is not None:
            groups[suppression.reason].append((candidate, suppression.evidence))
    for reason, group in groups.items():
        first = group[0][0]
        yield Rejection(
            id=first.subject.id,
            subject=first.subject.name,
            subject_kind=first.subject.kind,
            expected=first.expected,
            current=_in_order([candidate.current for candidate, _ in group]),
            reason=reason,
            evidence=tuple(dict.fromkeys(evidence for _, evidence in group))[:_EVIDENCE_SHOWN],
        )
