"""The traits of a removal that every kind has: where its name is still found, and the commit that made it."""

from collections.abc import Sequence
from functools import cached_property

from looseends.consequences.files.document import Document
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.history import Event
from looseends.consequences.prefilter import Edit
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal
from looseends.consequences.rules import Traits
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_NAMES = (SubjectKind.SYMBOL, SubjectKind.PARAMETER, SubjectKind.CONFIG_KEY, SubjectKind.ENV)
_PAGES_READ = 12
_NAMES_TRIED = 200


class Circumstances:
    """What the mentions of one removal by a commit have in common."""

    def __init__(self, project: Project, removal: Removal, cause: Event) -> None:
        self.project, self.removal = project, removal
        self.change, self.edit = cause
        self.kind, self.name = removal.subject.kind, removal.subject.name
        self.home = self.edit.old_path or ""
        """The file that declared it."""

    @cached_property
    def edits(self) -> dict[str | None, Edit]:
        return {edit.new_path or edit.old_path: edit for edit in self.change.edits}

    @cached_property
    def holders(self) -> Sequence[Document]:
        term = self.name.rpartition("/")[2] if self.kind is SubjectKind.PATH else self.name
        return [one for one in self.project.tree.holding(term) if not one.historical]

    @cached_property
    def fellows(self) -> set[str]:
        """Other names that left the code with it, and that only files outside the code still have."""
        lost = dict.fromkeys(term for edit in (self.edit, *self.change.edits) for term in edit.lost)
        names = [term for term in lost if term != self.name and identifiers.is_distinctive(term)]
        holders = {name: self.project.tree.holding(name) for name in names[:_NAMES_TRIED]}
        return {
            name for name, files in holders.items() if files and all(f.role is not Role.SOURCE for f in files)
        }

    def took_out(self, edit: Edit, text: str) -> bool:
        """Whether the edit left its file with fewer mentions."""
        before = self.project.tree.version(edit.old_path, edit.old_blob)
        if before is None or text not in before.text:
            return False
        after = self.project.tree.version(edit.new_path, edit.new_blob)
        return after is None or after.text.count(text) < before.text.count(text)


TRAITS: Traits[Circumstances] = Traits()


@TRAITS.trait("it was a setting, and something else may read it")
def was_a_setting(case: Circumstances) -> bool:
    return case.kind in (SubjectKind.CONFIG_KEY, SubjectKind.ENV)


@TRAITS.trait("it was an option, and another program may take it")
def was_an_option(case: Circumstances) -> bool:
    return case.kind in (SubjectKind.FLAG, SubjectKind.SUBCOMMAND)


@TRAITS.trait("it was a parameter, whose name matters little")
def was_a_parameter(case: Circumstances) -> bool:
    return case.kind is SubjectKind.PARAMETER


@TRAITS.trait("a number may match by chance")
def was_a_value(case: Circumstances) -> bool:
    return case.kind is SubjectKind.VALUE


@TRAITS.trait("the code has the name in another spelling")
def spelled_otherwise_in_code(case: Circumstances) -> bool:
    others = {f"_{case.name}", *identifiers.spellings(identifiers.parts(case.name))} - {case.name}
    holders = (one for other in others for one in case.project.tree.holding(other))
    return case.kind in _NAMES and any(one.role is Role.SOURCE for one in holders)


@TRAITS.trait("no other file names it")
def named_in_one_file(case: Circumstances) -> bool:
    return len(case.holders) == 1


@TRAITS.trait("many files name it")
def named_in_many_files(case: Circumstances) -> bool:
    return len(case.holders) > 5


@TRAITS.trait("the commit's message names it")
def named_by_the_commit(case: Circumstances) -> bool:
    return identifiers.contains(case.change.summary, case.name.rpartition("/")[2])


@TRAITS.trait("the same commit took it out of the docs elsewhere")
def taken_out_of_the_docs(case: Circumstances) -> bool:
    pages = [edit for edit in case.change.edits if role_of(edit.old_path or "") in (Role.DOCS, Role.AGENT)]
    return any(case.took_out(edit, case.name) for edit in pages[:_PAGES_READ])


@TRAITS.trait("its whole file went, and may live on elsewhere")
def its_file_went_too(case: Circumstances) -> bool:
    return case.edit.new_path is None and case.kind not in (SubjectKind.PATH, SubjectKind.TOOL)


@TRAITS.trait("the code hardly used it, so it may not be the project's own")
def lost_only_once(case: Circumstances) -> bool:
    return len(case.project.history.losses.get(case.name, ())) == 1


@TRAITS.trait("it went within the last few commits")
def recent_change(case: Circumstances) -> bool:
    return case.change.age < 10 or case.project.is_fresh(case.change)


@TRAITS.trait("it went hundreds of commits ago")
def old_change(case: Circumstances) -> bool:
    return case.change.age > 300
