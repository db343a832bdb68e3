"""Signs that a thing went on existing after its declaration left, whatever provides it now.

No list of libraries can cover every way in which a name survives. But a project that keeps running
its code and tests, and keeps writing about a thing, shows that the thing is still there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal
from looseends.consequences.rules import Rules
from looseends.consequences.suppression.age import Ages
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression

_SETTLING = 30  # commits; branches that were open at the time of a removal land within about this many
_FAIL_WHEN_MISSING = (SubjectKind.SYMBOL, SubjectKind.PARAMETER, SubjectKind.FLAG, SubjectKind.SUBCOMMAND)


def persists(project: Project, removal: Removal, occurrences: Sequence[Occurrence]) -> Suppression | None:
    """Return evidence that the subject still exists, from mentions that only their age could suppress."""
    age = removal.change.age if removal.change else 0
    is_settled = occurrences and age > _SETTLING and removal.subject.kind is not SubjectKind.VALUE
    if not is_settled:
        return None
    return _RULES.suppression(LaterUse(project, removal, age, occurrences), occurrences[0])


def is_about_age(suppression: Suppression) -> bool:
    """Whether the suppression rests only on when something was written."""
    is_late = suppression.evidence.rule == still_being_written_about.__name__
    return is_late or suppression.reason is Reason.WRITTEN_LATER


@dataclass(frozen=True)
class LaterUse:
    project: Project
    removal: Removal
    age: int
    occurrences: Sequence[Occurrence]


_RULES: Rules[LaterUse] = Rules()


@_RULES.withhold(Reason.NAMESAKE, doubt="code has gone on using the name for many commits")
def would_have_failed_by_now(case: LaterUse) -> Occurrence | None:
    """Code or tests that really called a missing thing would not have lasted this many commits."""
    if case.removal.subject.kind not in _FAIL_WHEN_MISSING or case.removal.subject.name.isupper():
        return None
    in_code = (found for found in case.occurrences if found.role in (Role.SOURCE, Role.TEST))
    return next((found for found in in_code if not found.is_written and not found.document.is_setup), None)


@_RULES.withhold(Reason.NAMESAKE, doubt="the docs have gone on naming it for many commits")
def still_being_written_about(case: LaterUse) -> Occurrence | None:
    """Docs written long after the removal show that the thing still exists."""
    project = case.project
    ages = Ages(project, project.history.changes[case.age - _SETTLING])
    in_prose = (found for found in case.occurrences if found.document.is_prose)
    return next((found for found in in_prose if not ages.predates(found)), None)
