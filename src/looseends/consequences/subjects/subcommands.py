"""Subcommands. Most are ordinary words, so a mention must follow the name of the project's program."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from looseends.consequences.files.document import Occurrence
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.consequences.rules import distinct
from looseends.consequences.subjects import common_names, derived_options, shell
from looseends.consequences.subjects.removed_declarations import last_removed, losses_in_source, removal_from
from looseends.model.scan import Subject, SubjectKind, Suppression
from looseends.text import identifiers

_NEXT_WORDS = re.compile(r" +([a-z][\w:-]*\w)(?: ([a-z][\w:-]*\w))?(?![\w./=])")
_CALLED_ONE = re.compile(r"`([a-z][\w-]+)`+ (?:sub)?command\b")
_RUNNERS = frozenset("run exec -m -- npx uvx bunx python python3 yarn pnpm".split())
_FEW_EDITS = 20
_COMMAND_FILE = re.compile(r"(?:^|/)management/commands/([a-z]\w+)\.py$")  # Django


def find(project: Project) -> Iterator[Removal]:
    departures = reversed(project.history.departures.items())
    files = {match[1]: event for path, event in departures if (match := _COMMAND_FILE.search(path))}
    invocations = _invocations(project) if files or _may_have_lost_one(project) else {}
    for name in project.negative_cache.unknown("subcommands", invocations):
        if name in files and f"{name}.py" not in project.tree.by_name:
            subject, mentions = Subject(name, SubjectKind.SUBCOMMAND), _mentions(project, invocations[name])
            yield Removal(subject, files[name], f"removed the subcommand `{name}`", mentions)
            continue
        events = losses_in_source(project, name, name.replace("-", "_"), name.rpartition(":")[2])
        mentions = _mentions(project, invocations[name]) if events else []
        alive = distinct([_still_declared(project, name)] if mentions else [])
        is_worth_it = mentions and not project.rules_out(alive)
        if is_worth_it and (removed := last_removed(project, events, name, [SubjectKind.SUBCOMMAND])):
            yield removal_from(project, removed, mentions, alive)
        elif name not in files:
            project.negative_cache.note("subcommands", name)


def _may_have_lost_one(project: Project) -> bool:
    """For a small change, reading the edited files is quicker than finding every call of our programs."""
    edits = [event.edit for event in project.history.events if event.edit.lost]
    if len(edits) > _FEW_EDITS:
        return True
    declared = partial(project.outlines.conventional, kind=SubjectKind.SUBCOMMAND)
    return any(
        {one.name for one in declared(edit.old_path, edit.old_blob)}
        - {one.name for one in declared(edit.new_path, edit.new_blob)}
        for edit in edits
    )


def _invocations(project: Project) -> dict[str, list[tuple[Occurrence | None, Occurrence]]]:
    """Return each word that follows one of our programs, with that program, or is called a command."""
    found: dict[str, list[tuple[Occurrence | None, Occurrence]]] = defaultdict(list)
    commands = sorted(project.identity.commands)
    for program in (occurrence for command in commands for occurrence in project.occurrences(command)):
        if following := _NEXT_WORDS.match(program.document.text, program.end):
            for group in (1, 2) if following[2] else (1,):
                word = Occurrence(program.document, *following.span(group))
                found[word.text].append((program, word))
    for document in (document for document in project.documents() if document.is_prose):
        for match in _CALLED_ONE.finditer(document.text):
            found[match[1]].append((None, Occurrence(document, *match.span(1))))
    return found


def _mentions(project: Project, invocations: list[tuple[Occurrence | None, Occurrence]]) -> list[Mention]:
    others = common_names.PROGRAMS - project.identity.commands
    return [
        Mention(word)
        for program, word in invocations
        if (_is_invoked(program) if program else others.isdisjoint(identifiers.words(word.passage.lower())))
    ]


def _is_invoked(program: Occurrence) -> bool:
    """Whether the project's name here is the program, as opposed to an argument or a word in a message."""
    is_message = not (program.is_written or program.document.is_setup or program.code_span)
    if is_message or not shell.is_command_like(program):
        return False
    before = [word for word in shell.words_before(program) if not word.endswith("/")]
    return not before or before[-1] in _RUNNERS


def _still_declared(project: Project, name: str) -> Suppression | None:
    for spelling in dict.fromkeys((name, name.replace("-", "_"))):
        for document in derived_options.sources(project, spelling):
            if alive_at := derived_options.declaration_in(project, document, name, SubjectKind.SUBCOMMAND):
                return alive_at
    occurrence = next(derived_options.quoted(project, name), None) or derived_options.field_for(project, name)
    return derived_options.DERIVED.at(occurrence.evidence) if occurrence else None
