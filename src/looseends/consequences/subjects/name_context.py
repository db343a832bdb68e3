"""One occurrence of a retired name, and what ties it to the declaration that was removed."""

import re
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.rules import Traits
from looseends.consequences.subjects import resolution
from looseends.consequences.subjects.removed_declarations import RemovedDeclaration
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_AUTODOC = re.compile(r"\.\. (?:auto)?(?:function|class|exception|method|attribute|data):: +[\w.]*$")
_ANCHOR_LINES = 15


@dataclass(frozen=True, eq=False)
class NameUse:
    project: Project
    occurrence: Occurrence
    removed: RemovedDeclaration

    @property
    def kind(self) -> SubjectKind:
        return self.removed.declaration.kind

    @property
    def is_variable(self) -> bool:
        """Whether it is an environment variable, or a config key that is spelled like one."""
        is_upper_key = self.kind is SubjectKind.CONFIG_KEY and self.occurrence.text.isupper()
        return self.kind is SubjectKind.ENV or is_upper_key

    @cached_property
    def qualifier(self) -> list[str]:
        return resolution.qualifier_of(self.occurrence)

    @property
    def is_untested(self) -> bool:
        """Whether the removal is so fresh that code which still has this distinctive name may be broken."""
        is_fresh = self.project.is_fresh(self.removed.event.change)
        return is_fresh and identifiers.is_distinctive(self.occurrence.text)

    @property
    def is_read_by_people(self) -> bool:
        return self.occurrence.is_written or self.occurrence.role is Role.EXAMPLE

    @property
    def in_old_file(self) -> bool:
        """Whether it is in a comment of the file that declared it."""
        is_same_file = self.occurrence.document.name == self.removed.document.name
        return is_same_file and self.occurrence.region is Region.COMMENT

    @cached_property
    def is_qualified(self) -> bool:
        """Whether it is written as a member of its class or module."""
        if not self.qualifier or self.kind is not SubjectKind.SYMBOL:
            return False
        if self.removed.owners:
            return identifiers.folded(self.qualifier[-1]) in map(identifiers.folded, self.removed.owners)
        identity = self.project.identity
        own = identity.names | set(map(identifiers.folded, re.split(r"[/.]", self.removed.document.path)))
        return all(identifiers.folded(one) in own and not identity.is_foreign(one) for one in self.qualifier)

    @cached_property
    def is_anchored(self) -> bool:
        """Whether it is in a section that names the class or function that had it."""
        document, index = self.occurrence.document, self.occurrence.index
        nearby = range(max(0, index - _ANCHOR_LINES), index + _ANCHOR_LINES)
        lines = document.section_at(index) if document.is_prose else nearby
        section = document.lines[lines.start : lines.stop]
        return self.in_old_file or self.names_owner(*self.occurrence.headings, *section)

    @cached_property
    def is_reference_entry(self) -> bool:
        """An autodoc directive, or a member that is listed under its owner's heading."""
        occurrence = self.occurrence
        if self.kind is not SubjectKind.SYMBOL:
            return False
        is_autodoc = _AUTODOC.search(occurrence.before)
        if is_autodoc and not self.qualifier and not self.removed.owners:
            return True
        is_item = is_autodoc or re.fullmatch(r"\s*(?:[-*]|#+)? ?[`*\[]*\.", occurrence.before)
        is_entry = bool(is_item) or (occurrence.is_heading and occurrence.after.startswith("("))
        return is_entry and occurrence.region is Region.PROSE and self.names_owner(*occurrence.headings)

    @property
    def is_certain(self) -> bool:
        """Whether it refers to the declaration so clearly that even an ordinary word counts."""
        return self.is_qualified or self.is_reference_entry

    def names_owner(self, *texts: str) -> bool:
        return any(identifiers.contains(text, owner) for text in texts for owner in self.removed.owners)


TRAITS: Traits[NameUse] = Traits()


@TRAITS.trait("its class or function is named nearby")
def owner_named_nearby(use: NameUse) -> bool:
    return bool(use.removed.owners) and use.is_anchored


@TRAITS.trait("the file names other things that were declared beside it")
def among_its_siblings(use: NameUse) -> bool:
    siblings = use.project.outlines.parsed(use.removed.document).by_name.keys() - {use.occurrence.text}
    lines = use.occurrence.document.lines[max(0, use.occurrence.index - 10) : use.occurrence.index + 10]
    return any(map(identifiers.is_distinctive, siblings.intersection(identifiers.words(" ".join(lines)))))
