"""The sign that a thing went on existing after its declaration left, whatever provides it now.

No list of libraries can cover every way in which a name survives. But code or tests that really called
a missing thing would not have lasted many commits.
"""

from collections.abc import Sequence

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.removal import Removal
from looseends.consequences.rules import Doubt
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression

_SETTLING = 30  # commits; branches that were open at the time of a removal land within about this many
_FAIL_WHEN_MISSING = (SubjectKind.SYMBOL, SubjectKind.PARAMETER, SubjectKind.FLAG, SubjectKind.SUBCOMMAND)
_LASTED = Doubt(
    "would_have_failed_by_now", Reason.NAMESAKE, "code has gone on using the name for many commits"
)


def persists(removal: Removal, occurrences: Sequence[Occurrence]) -> tuple[Suppression, ...]:
    """Return evidence that the subject still exists, from mentions that only their age could suppress."""
    is_settled = removal.change is not None and removal.change.age > _SETTLING
    if not is_settled or removal.subject.kind not in _FAIL_WHEN_MISSING or removal.subject.name.isupper():
        return ()
    in_code = (one for one in occurrences if one.role in (Role.SOURCE, Role.TEST))
    running = [one for one in in_code if not (one.is_written or one.document.is_setup)]
    return (_LASTED.at(running[0].evidence),) if running else ()
