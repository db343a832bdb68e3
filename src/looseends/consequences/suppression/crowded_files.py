"""Treats a file as historical when it still names many subjects from many removals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from looseends.model.reasons import Reason
from looseends.model.scan import Basis, Candidate, Evidence, Place, Setting, Suppression

_SUBJECTS = 5
_REMOVALS = 3
_NEVER_RECORDS = (Setting.AGENT, Setting.CI)


def records_among(candidates: Sequence[Candidate]) -> dict[str, Suppression]:
    """Return, by path, the evidence against each such file."""
    crowds = defaultdict(list)
    for candidate in candidates:
        is_stated = candidate.expected and candidate.expected.basis is Basis.REMOVED_DECLARATION
        place = candidate.current
        if is_stated and not candidate.suppressions and place and _may_be_a_record(place):
            crowds[place.path].append(candidate)
    records = {}
    for path, crowd in crowds.items():
        subjects = len({candidate.subject for candidate in crowd})
        removals = len({candidate.expected.source for candidate in crowd if candidate.expected})
        if subjects >= _SUBJECTS and removals >= _REMOVALS:
            text = f"it names {subjects} things from {removals} removals"
            records[path] = Suppression(Reason.HISTORICAL_FILE, Evidence(text, path, rule="crowded"))
    return records


def excused(candidate: Candidate, records: dict[str, Suppression]) -> Candidate:
    found = records.get(candidate.current.path) if candidate.current else None
    return replace(candidate, suppressions=(*candidate.suppressions, found)) if found else candidate


def _may_be_a_record(place: Place) -> bool:
    is_front_page = "/" not in place.path or place.path.rpartition("/")[2].lower().startswith("contributing")
    return not is_front_page and place.setting not in _NEVER_RECORDS
