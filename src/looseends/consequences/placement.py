"""The traits of a mention that every kind has: its file, and what has happened to that since."""

from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.circumstances import Circumstances
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.removal import Mention
from looseends.consequences.rules import Traits
from looseends.text import identifiers


@dataclass(frozen=True)
class Placement:
    case: Circumstances
    mention: Mention

    @cached_property
    def occurrence(self) -> Occurrence:
        return self.mention.occurrence

    @cached_property
    def document(self) -> Document:
        return self.occurrence.document

    @cached_property
    def revisions(self) -> int:
        """How often the file was written since the removal."""
        return self.case.project.history.revisions_since(self.document.path, self.case.change)


TRAITS: Traits[Placement] = Traits()


@TRAITS.trait("it is in code that has gone on running")
def in_running_code(place: Placement) -> bool:
    is_running = not (place.occurrence.is_written or place.document.is_setup)
    return is_running and not place.case.project.is_fresh(place.case.change)


@TRAITS.trait("the same commit updated other mentions in this file")
def partly_updated(place: Placement) -> bool:
    edit = place.case.edits.get(place.document.path)
    return edit is not None and place.case.took_out(edit, place.occurrence.text)


@TRAITS.trait("nobody has touched the file since")
def untouched_since(place: Placement) -> bool:
    return place.case.project.history.is_untouched_since(place.document.path, place.case.change)


@TRAITS.trait("the line has outlasted many edits of its file")
def outlasted_many_edits(place: Placement) -> bool:
    return place.revisions >= 10


@TRAITS.trait("a page that is kept up still names much that went with it, so all may have moved")
def fellows_are_still_documented(place: Placement) -> bool:
    if not place.document.is_prose or place.revisions < 3:
        return False
    return sum(identifiers.contains(place.document.text, name) for name in place.case.fellows) >= 4
