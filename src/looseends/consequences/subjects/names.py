"""Symbols, parameters, environment variables and config keys."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from looseends.consequences.declarations import Declaration
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import SHIM, Mention, Removal
from looseends.consequences.rules import Doubt
from looseends.consequences.subjects import code_usage, removed_declarations, vanished
from looseends.consequences.subjects.code_usage import CodeUsage
from looseends.consequences.subjects.name_mentions import is_noticeable, judge_mentions
from looseends.consequences.subjects.name_survival import LostName
from looseends.consequences.subjects.removed_declarations import RemovedDeclaration
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_DESCRIBES_A_SHIM = Doubt("describes_a_shim", Reason.HISTORY, "it may describe the shim that remains")
_KINDS = (SubjectKind.ENV, SubjectKind.SYMBOL, SubjectKind.CONFIG_KEY, SubjectKind.PARAMETER)
_SETTINGS = (SubjectKind.ENV, SubjectKind.CONFIG_KEY)
_VARIABLE = re.compile(r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+")


def find(project: Project) -> Iterator[Removal]:
    names = project.negative_cache.unknown("names", project.history.losses)
    for name in project.tracked("Checking names", names):
        if (removals := _follow(project, name)) is None:
            project.negative_cache.note("names", name)
        yield from removals or ()


def _follow(project: Project, name: str) -> list[Removal] | None:
    """Return the name's removals, or None if the result may go into the negative cache."""
    if name.startswith("-") or not project.tree.holding(name):
        return None
    code = code_usage.usage_of(project, name)
    if code.alive and _VARIABLE.fullmatch(name) and project.packages.are_several:
        return list(_gone_from_packages(project, name)) or _follow_losses(project, name, code)
    if code.alive and not (project.thorough and identifiers.is_distinctive(name)):
        project.negative_cache.note("names", name, proof=code.alive[0].evidence.path)
        return None
    return _follow_losses(project, name, code)


def _gone_from_packages(project: Project, name: str) -> Iterator[Removal]:
    """In a monorepo, a variable that one package has stopped reading is gone for that package's own files."""
    packages, events = project.packages, removed_declarations.losses_in_source(project, name)
    for package in sorted({packages.of(event.edit.old_path or "") for event in events} - {""}):
        own = [event for event in events if packages.of(event.edit.old_path or "") == package]
        occurrences = [one for one in project.occurrences(name) if packages.of(one.path) == package]
        code = code_usage.usage_of(project, name, partial(packages.is_used_by, package))
        removed = None if code.alive else removed_declarations.last_removed(project, own, name, _SETTINGS)
        outside = [one for one in occurrences if not _is_running_code(one)]
        for removal in (removed and _removal(project, LostName(project, removed, own, code), outside)) or ():
            statement = f"{removal.statement} in `{package}`"
            yield replace(removal, subject=replace(removal.subject, scope=package), statement=statement)


def _follow_losses(project: Project, name: str, code: CodeUsage) -> list[Removal] | None:
    if code.alive and not project.thorough:
        return None
    events = removed_declarations.losses_in_source(project, name)
    occurrences = _occurrences_outside_source(project, name, code) if events else []
    if not (occurrences or code.uses or code.shims or code.messages or code.strays):
        return None
    if removed := _removed(project, name, events, code):
        return _removal(project, LostName(project, removed, events, code), occurrences)
    if project.thorough and occurrences and not code.alive:
        return list(vanished.removals(project, name, events[0], occurrences))
    return None


def _removal(project: Project, lost: LostName, occurrences: list[Occurrence]) -> list[Removal] | None:
    code, removed, suppressions = lost.code, lost.removed, lost.suppressions()
    if project.rules_out(suppressions):
        # A derived spelling lives in files that do not hold the name, so it must be sought each time.
        return [] if any(one.reason is Reason.DERIVED_NAME for one in suppressions) else None
    mentions = list(judge_mentions(project, occurrences, removed))
    if code.shims:
        mentions = [_beside_shim(mention, code.shims[0]) for mention in mentions]
    if all(one.doubt for one in suppressions):
        in_code = [Mention(occurrence, broken=not (code.shims or suppressions)) for occurrence in code.uses]
        in_code += [Mention(occurrence) for occurrence in (*code.messages, *code.strays)]
        in_code += [Mention(occurrence, (SHIM.at(occurrence.evidence),)) for occurrence in code.shims]
        mentions += [mention for mention in in_code if project.searches(mention.occurrence.document)]
    if all(project.rules_out(mention.suppressions) and not mention.is_shim for mention in mentions):
        return None
    verb = "retired" if code.has_shim_declaration else "removed"
    return [removed_declarations.removal_from(project, removed, mentions, suppressions, verb)]


def _occurrences_outside_source(project: Project, name: str, code: CodeUsage) -> list[Occurrence]:
    outside = [one for one in project.occurrences(name) if is_noticeable(one) and not _is_running_code(one)]
    return [one for one in outside if one.before.endswith(".") and one.is_written] if code.local else outside


def _is_running_code(occurrence: Occurrence) -> bool:
    document = occurrence.document
    is_source = document.role is Role.SOURCE and not (document.is_setup or document.historical)
    return is_source and not occurrence.is_written


def _removed(project: Project, name: str, events: list[Event], code: CodeUsage) -> RemovedDeclaration | None:
    def counts(path: str | None, blob: str | None, declaration: Declaration) -> bool:
        # Where a shim remains, the retirement is the change that made the declaration one.
        document = project.tree.version(path, blob) if code.has_shim_declaration else None
        return document is None or not code_usage.is_shim(project, document, declaration)

    return removed_declarations.last_removed(project, events, name, _KINDS, counts)


def _beside_shim(mention: Mention, shim: Occurrence) -> Mention:
    """Suppress a comment or reference entry, which may describe a name that a shim keeps working."""
    occurrence = mention.occurrence
    describes_it = occurrence.is_reference_entry or occurrence.region is Region.COMMENT
    return mention.with_doubt(_DESCRIBES_A_SHIM.at(shim.evidence)) if describes_it else mention
