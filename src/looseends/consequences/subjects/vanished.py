"""Names that the code has stopped using, and that no parser saw it declare. They are never sure."""

import re
from collections.abc import Iterator, Sequence

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal, doubted_unless
from looseends.consequences.rules import Doubt
from looseends.consequences.subjects import code_usage, common_names, resolution
from looseends.model.reasons import Reason
from looseends.model.scan import Basis, Subject, SubjectKind
from looseends.text import identifiers

_DEFINER = r"\b(?:def\w*|class|function|func?|fn|sub|struct|enum|trait|type|object|const|let|val|var) +$"
_NOT_OURS = Doubt("never_coined", Reason.LOOK_ALIKE, "nothing shows that the project made the name up")
_QUOTES = "\"'`"


def removals(
    project: Project, name: str, event: Event, occurrences: Sequence[Occurrence]
) -> Iterator[Removal]:
    before = project.before(event)
    uses = list(code_usage.code_occurrences(before, name)) if before else []
    if not uses:
        return
    coined = next((use for use in uses if _coins(project, use)), None)
    yield Removal(
        subject=Subject(name, SubjectKind.SYMBOL),
        cause=event,
        statement=f"removed the last use of `{name}`",
        mentions=[
            doubted_unless(coined is not None and _names_it(one, coined), one, _NOT_OURS)
            for one in occurrences
            if one.is_written or coined
        ],
        declaration=(coined or uses[0]).evidence,
        basis=Basis.VANISHED_USE,
    )


def _coins(project: Project, use: Occurrence) -> bool:
    """Whether the project made the name up here: as a whole string, after a keyword, or as a key."""
    name = use.text
    is_a_word = not identifiers.is_distinctive(name) or ("-" in name and not name.islower())
    if is_a_word or project.identity.is_foreign(name) or common_names.is_shared_variable(name, project):
        return False
    if name.endswith("_t") or resolution.import_of(project, use.document, name):  # C's own types end so
        return False
    if use.region is Region.STRING:
        return use.is_between(_QUOTES, _QUOTES)
    is_first = (
        not use.before.strip()
        and use.precedes(r"\??: |,$" if use.before else " = ")
        and not use.document.is_setup
    )
    return is_first or (use.follows(_DEFINER) and not resolution.is_local(project, use))


def _names_it(mention: Occurrence, coined: Occurrence) -> bool:
    """Whether the mention is the whole name, set as code."""
    if mention.follows(r"[-/]$") or mention.precedes(r"[-/]\w"):
        return False
    if mention.is_running_text:
        return (
            mention.code_span is not None or re.search(r"[a-z]_[a-z]|[A-Z]_[A-Z]", mention.text) is not None
        )
    is_alike = mention.region is coined.region and (
        mention.region is Region.STRING or mention.follows(r"[.:]$")
    )
    return mention.is_written or mention.document.is_setup or is_alike
