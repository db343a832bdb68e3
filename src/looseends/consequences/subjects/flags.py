"""Flags of the project's own programs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.declarations import Declaration
from looseends.consequences.declarations.shims import is_warning
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Syntax
from looseends.consequences.files.roles import Role
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.consequences.rules import Doubt, Rules, distinct
from looseends.consequences.subjects import common_names, derived_options, removed_declarations, shell
from looseends.consequences.subjects.code_usage import ANOTHER_SENSE, code_occurrences, source_occurrences
from looseends.consequences.subjects.removed_declarations import RemovedDeclaration
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression
from looseends.text import identifiers

_FLAG = re.compile(r"--[a-zA-Z][\w-]*\w")
_OPTIONS_FILE = re.compile(r"(?i)(?<![a-z])(?:cli|cmd|options?|flags?|arg[sv]?)(?![a-z])")
_EVERY_PARSER_HAS = ("--help", "--version")
_INTERPRETERS = frozenset(("python", "python3", "node", "bash", "sh"))
_LAUNCHERS = _INTERPRETERS | common_names.PROGRAMS
_FEW_LOSSES = 300
_GUESSED = Doubt("flag_only_spelled", Reason.VANISHED_USE, "the code may only have passed the flag on")
_ALSO_WORDS = frozenset(("make", "find", "go"))


def find(project: Project) -> Iterator[Removal]:
    for flag in project.negative_cache.unknown("flags", _suspects(project).difference(_EVERY_PARSER_HAS)):
        if removal := _follow(project, flag):
            yield removal
        else:
            project.negative_cache.note("flags", flag)


def _suspects(project: Project) -> set[str]:
    """Return the flags that the tree may mention. For a small change, it is quicker to ask what it lost."""
    losses = project.history.losses
    of_go = (term for term, events in losses.items() if "-" in term[2:] and _is_go(events[0].edit.old_path))
    terms = losses if len(losses) < _FEW_LOSSES else of_go
    lost = {f"--{spelled.lstrip('-')}" for term in terms for spelled in (term, term.replace("_", "-"))}
    written = {flag for flag in lost if _FLAG.fullmatch(flag) and project.tree.holding(flag[1:])}
    documents = () if terms is losses else project.documents()
    return written | {flag for document in documents for flag in _FLAG.findall(document.text)}


def _is_go(path: str | None) -> bool:
    return path is not None and path.endswith(".go")


def _follow(project: Project, flag: str) -> Removal | None:
    events = removed_declarations.losses_in_source(project, flag, flag[2:], flag[2:].replace("-", "_"))
    alive_at = _still_declared(project, flag) if events else None
    if not events or (alive_at and project.rules_out([alive_at])):
        project.negative_cache.note("flags", flag, proof=alive_at.evidence.path if alive_at else None)
        return None
    spellings = (flag, flag[1:]) if _is_go(events[0].edit.old_path) and "-" in flag[2:] else (flag,)
    occurrences = [one for spelled in spellings for one in project.occurrences(spelled) if _is_whole(one)]
    declared = removed_declarations.last_removed(project, events, flag, [SubjectKind.FLAG])
    removed = declared or (_last_spelled(project, events[0], flag) if occurrences else None)
    if removed is None:
        return None
    guessed = None if declared else _GUESSED.at(removed.document.evidence(removed.declaration.first))
    uses = (FlagUse(project, one, removed) for one in occurrences)
    mentions = [Mention(use.occurrence, tuple(_RULES.against(use, use.occurrence))) for use in uses]
    return removed_declarations.removal_from(project, removed, mentions, distinct([alive_at, guessed]))


def _last_spelled(project: Project, event: Event, flag: str) -> RemovedDeclaration | None:
    """Whatever the library, a flag is declared by a string of its own, or by its line in a usage text."""
    before = project.before(event)
    if before is None or before.is_setup:
        return None
    for found in filter(_is_whole, (*code_occurrences(before, flag), *code_occurrences(before, flag[2:]))):
        is_named = found.text == flag or found.follows(r"(?i)(?:opt|flag|arg|long|switch)\w*\W{1,4}$")
        is_string = found.follows(r"[\"'`](?:-\w[, |]+)?$") and found.precedes(r"[\"'`=]| [<\[A-Z]")
        is_usage = (
            found.text == flag and found.follows(r"^\s+(?:-\w,? +)?$") and found.precedes(r"\S*  | [<A-Z]")
        )
        if ((is_named and is_string) or is_usage) and not _runs_another_program(project, found):
            declaration = Declaration(flag, SubjectKind.FLAG, "", found.index, found.index)
            return RemovedDeclaration(event, before, declaration, frozenset())
    return None


def _still_declared(project: Project, flag: str) -> Suppression | None:
    for document in derived_options.sources(project, flag):
        # A shell script passes flags on, unless it parses them itself.
        if document.is_setup and not _declaration_in(project, document, flag):
            continue
        for found in filter(_is_whole, code_occurrences(document, flag)):
            if not (is_warning(found) or _is_in_a_sentence(found) or _is_passed_to_us(project, found)):
                return _declaration_in(project, document, flag) or ANOTHER_SENSE.at(found.evidence)
    if flag.startswith("--no-") and (positive := _still_declared(project, flag.replace("no-", "", 1))):
        return derived_options.DERIVED.at(positive.evidence)
    if key := next(filter(_is_in_a_table_of_options, source_occurrences(project, flag[2:])), None):
        return derived_options.DERIVED.at(key.evidence)
    bare = (found for found in derived_options.quoted(project, flag[2:]) if _names_a_flag(project, found))
    derived = next(bare, None) or derived_options.field_for(project, flag[2:])
    if "_" in flag:  # only a parser that makes flags from fields leaves the underscore in
        fields = (found for found in source_occurrences(project, flag[2:]) if not found.before.strip())
        derived = derived or next((found for found in fields if found.precedes(r": \w")), None)
    return derived_options.DERIVED.at(derived.evidence) if derived else None


def _declaration_in(project: Project, document: Document, flag: str) -> Suppression | None:
    return derived_options.declaration_in(project, document, flag, SubjectKind.FLAG)


def _is_whole(occurrence: Occurrence) -> bool:
    after = occurrence.after.replace("**", "")
    return not (occurrence.before.endswith("-") or after.startswith(("-", "*")))


def _is_in_a_sentence(occurrence: Occurrence) -> bool:
    """Whether the flag is inside a message. In a usage text, which declares it, it starts its line."""
    before, after = occurrence.before.rstrip("`"), occurrence.after.lstrip("`")
    is_between_words = re.search(r"[A-Za-z]:? $", before) and re.match(r" [a-z]+[ .,][a-z\"']?", after)
    return bool(re.search(r"(?:[a-z]+,? ){3}$", before) or is_between_words)


def _is_in_a_table_of_options(bare: Occurrence) -> bool:
    """Whether this is an entry such as `bail`, for `--bail`, in a table from which a parser is built."""
    is_entry = bare.before.strip() in ("", '"', "'") and bare.precedes(r"[\"']?: |[\"'],")
    is_table = bare.document.syntax is not Syntax.PYTHON or bool(bare.before.strip())
    return is_entry and is_table and _OPTIONS_FILE.search(bare.document.path) is not None


def _names_a_flag(project: Project, bare: Occurrence) -> bool:
    """Whether a string such as `"client-id"` may declare `--client-id`."""
    if is_warning(bare):
        return False
    if "-" in bare.text or derived_options.derives_names(bare.document):
        return True
    return _declaration_in(project, bare.document, f"--{bare.text}") is not None


def _is_passed_to_us(project: Project, occurrence: Occurrence) -> bool:
    """Whether source code here passes the flag to our own program, or tells the user to."""
    if occurrence.role is not Role.SOURCE or not occurrence.follows(r"(?:\w |[\"'], [\"'])$"):
        return False
    return not project.identity.commands.isdisjoint(shell.programs_before(occurrence)[-6:])


def _runs_another_program(project: Project, occurrence: Occurrence) -> bool:
    """Whether the nearest known program before the flag is not the project's."""
    is_command = shell.is_command_like(occurrence)
    programs = shell.programs_before(occurrence)[0 if is_command else -3 :]
    for position, program in reversed(list(enumerate(programs))):
        if program in project.identity.commands:
            return position > 0 and programs[position - 1] in ("install", "add")
        if program == "--" or "." in program:
            return False  # what follows is for a script
        is_dependency = position == 0 and is_command and project.identity.is_foreign(program)
        if is_dependency or program in common_names.PROGRAMS - _INTERPRETERS:
            return True
    return False


@dataclass(frozen=True)
class FlagUse:
    project: Project
    occurrence: Occurrence
    removed: RemovedDeclaration

    @cached_property
    def ours(self) -> set[str]:
        script = self.removed.document
        return self.project.identity.commands | {script.name, script.stem}

    @cached_property
    def command(self) -> list[str]:
        return shell.programs_before(self.occurrence)

    @property
    def is_on_a_command_line(self) -> bool:
        has_program = bool(self.command) and not self.command[0].startswith("-")
        return has_program and self.occurrence.before.endswith(" ") and shell.is_command_like(self.occurrence)

    @property
    def is_for_an_unknown_program(self) -> bool:
        return self.is_on_a_command_line and not self.is_surely_ours and self.occurrence.role is not Role.TEST

    @cached_property
    def words_around(self) -> set[str]:
        occurrence = self.occurrence
        document = occurrence.document
        title = occurrence.headings[-1:] if document.is_prose else identifiers.parts(document.stem)
        return set(re.findall(r"[\w-]+", " ".join([occurrence.passage, *title]).lower()))

    @cached_property
    def siblings(self) -> set[str]:
        """The flags that were declared beside this one."""
        old = self.removed.document
        declared = self.project.outlines.conventional(old.path, old.blob, SubjectKind.FLAG)
        return {found.name for found in declared} - {self.occurrence.text, *_EVERY_PARSER_HAS}

    @property
    def is_surely_ours(self) -> bool:
        """Whether it follows the project's program, or stands beside another of its flags."""
        beside = _FLAG.findall(self.occurrence.line)
        return not (self.ours.isdisjoint(self.command) and self.siblings.isdisjoint(beside))


_RULES: Rules[FlagUse] = Rules()


@_RULES.doubt(Reason.SHIM, "the line warns of the flag")
def warns_of_the_flag(use: FlagUse) -> bool:
    """A deprecation warning has to name the flag."""
    return use.occurrence.role is Role.SOURCE and not use.occurrence.is_written and is_warning(use.occurrence)


@_RULES.doubt(Reason.NAMESAKE, "the flag is given to another program")
def given_to_another_program(use: FlagUse) -> bool:
    """`pip install --user` has pip's flag."""
    return _runs_another_program(use.project, use.occurrence)


@_RULES.doubt(Reason.NAMESAKE, "the command may run another program")
def given_to_an_unknown_program(use: FlagUse) -> bool:
    """A program that no manifest names is not ours. Where none names any, a script or a variable may be."""
    if not use.is_for_an_unknown_program:
        return False
    knows_its_name = any(manifest.commands for manifest in use.project.identity.manifests.values())
    is_named = not use.occurrence.before.lstrip(" \t@-").startswith(("$(", "${"))
    program = next(iter(shell.words_before(use.occurrence)), "")
    is_by_name = re.fullmatch(r"[a-z][\w-]*", program) and program not in _LAUNCHERS
    return bool(is_by_name) or (is_named and knows_its_name) or use.occurrence.text in common_names.FLAGS


@_RULES.doubt(Reason.NAMESAKE, "the passage also speaks of another program")
def passage_about_another_program(use: FlagUse) -> bool:
    """A flag on its own belongs to the program that the passage speaks of."""
    others = common_names.PROGRAMS - use.ours - _ALSO_WORDS
    is_about_others = not others.isdisjoint(use.words_around) and use.ours.isdisjoint(use.words_around)
    is_telling = use.project.is_fresh(use.removed.event.change) and "-" in use.occurrence.text[2:]
    return is_about_others and not (use.is_on_a_command_line or use.is_surely_ours or is_telling)


@_RULES.doubt(Reason.NAMESAKE, "the whole program went, and may live on elsewhere")
def left_with_its_program(use: FlagUse) -> bool:
    """A program deleted whole has often moved to another repository, so only calls to one here count."""
    is_called_here = use.is_on_a_command_line and not use.project.identity.commands.isdisjoint(use.command)
    if is_called_here or use.removed.event.edit.new_path is not None:
        return False
    was_a_script = use.removed.document.text.startswith("#!") or "__main__" in use.removed.document.text
    flags_gone = sum(_still_declared(use.project, flag) is None for flag in use.siblings)
    return was_a_script or 0 < len(use.siblings) <= 2 * flags_gone


@_RULES.doubt(Reason.NAMESAKE, "many programs have this flag")
def common_flag(use: FlagUse) -> bool:
    """Any program may have a `--force`, so ours must be named, or the flag must head an entry in a list."""
    occurrence = use.occurrence
    if occurrence.text not in common_names.FLAGS:
        return False
    is_entry = occurrence.document.is_prose and re.fullmatch(r"[\s|*`-]*(?:-\w[`, |]+)?", occurrence.before)
    return not (is_entry or use.is_surely_ours or use.ours & use.words_around)
