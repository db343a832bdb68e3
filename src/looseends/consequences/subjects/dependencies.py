"""Packages that a manifest stopped requiring.

The package still exists in the world, so most mentions of it stay right. A mention is a finding
only where it installs or runs the package for this project, or says that the project uses it.
"""

import re
from collections.abc import Iterator

from looseends.consequences.cues import cues
from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.consequences.subjects import audience, removed_declarations, shell
from looseends.consequences.subjects.code_usage import code_occurrences
from looseends.consequences.subjects.dependency_imports import broken_imports
from looseends.consequences.subjects.removed_declarations import last_removed, losses_in_source
from looseends.model.reasons import Reason
from looseends.model.scan import Evidence, SubjectKind, Suppression
from looseends.text import identifiers
from looseends.text.sentences import last_sentence

_INSTALLS = re.compile(r"\b(?:pip3?|npm|pnpm|yarn|cargo|go|gem|uv|poetry|bun) (?:install|add|get|i)\b")
_RUNNERS = ("", "npx", "python -m", "uv run", "poetry run", "yarn", "pnpm")
_IMPORTS = re.compile(r"import|require|\bfrom\b|\bus(?:e|ing)\b|\bid:")
_CATALOGUE = re.compile(r"(?i)ecosystem|third.party|plugins\.|awesome|resources|alternativ")
_ELSEWHERE = "the package may be installed in some other way"
_TASK_RUNNERS = ("make", "just", "task", "nox")


def find(project: Project) -> Iterator[Removal]:
    losses = (event for event in project.history.events if event.edit.lost)
    counts = manifests.is_manifest if project.checks_a_change else manifests.is_own
    events = [event for event in losses if counts(event.edit.old_path or "")]
    lost = (term for event in events for term in event.edit.lost)
    terms = set(project.negative_cache.unknown("dependencies", lost))
    followed = {term for term in terms if any(map(project.tree.holding, (term, term.replace("-", "_"))))}
    seen = set()
    for event in events:
        for name in _dropped(project, event, followed):
            terms.difference_update(_terms(name))
            removed = None if name in seen else last_removed(project, [event], name, [SubjectKind.DEPENDENCY])
            if removed:
                seen.add(name)
                yield from _follow(project, removed)
    for term in terms:
        project.negative_cache.note("dependencies", term)


def _dropped(project: Project, event: Event, followed: set[str]) -> Iterator[str]:
    """Yield what this edit may have dropped, that no manifest requires now and the tree may mention."""
    edit = event.edit
    if lost := followed.intersection(edit.lost):
        for name, *_ in project.outlines.conventional(edit.old_path, edit.old_blob, SubjectKind.DEPENDENCY):
            is_lost = not lost.isdisjoint(_terms(name))
            if is_lost and identifiers.folded(name) not in project.identity.dependencies:
                yield name


def _terms(name: str) -> list[str]:
    return re.split(r"[/@.]", name)


def _follow(project: Project, removed: removed_declarations.RemovedDeclaration) -> Iterator[Removal]:
    name = removed.declaration.name
    occurrences = list(filter(_is_whole, project.occurrences(name)))
    imports = broken_imports(project, removed)
    alive_at = _still_declared(project, name, occurrences) if occurrences or imports else None
    alive_at = alive_at or (_still_imported(project, name) if occurrences and not imports else None)
    if (occurrences or imports) and (project.thorough or not alive_at):
        # A package that was split, as `a` into `a-core`, is still a fair name for its parts.
        replaced = not (removed_declarations.replacement_for(project, removed) or name).startswith(name)
        mentions = [
            Mention(occurrence)
            if _is_needed_by(project, occurrence) or _is_claimed(project, occurrence, replaced)
            else _unproven(occurrence)
            for occurrence in occurrences
        ]
        mentions += [Mention(occurrence, resolved=True) for occurrence in imports]
        yield removed_declarations.removal_from(project, removed, mentions, alive_at)


def _unproven(occurrence: Occurrence) -> Mention:
    """A line that configures, imports or links to the package is in doubt. Any other only has its name."""
    name = occurrence.text
    is_import = occurrence.region is not Region.PROSE and _IMPORTS.search(occurrence.before)
    is_marked_up = occurrence.code_span or occurrence.before.endswith("[") or _is_linked(occurrence)
    is_set_off = occurrence.region is Region.PROSE and (is_marked_up or identifiers.is_distinctive(name))
    is_described = is_set_off and not _CATALOGUE.search(occurrence.path)
    is_used = "/" in name or occurrence.is_live_setup or is_import or is_described
    doubt = _ELSEWHERE if is_used else None
    return Mention(occurrence, Suppression(Reason.NAMESAKE, occurrence.evidence, doubt))


def _still_declared(project: Project, name: str, occurrences: list[Occurrence]) -> Suppression | None:
    """Return evidence that the package is still required. A section of its settings, `[name]`, is none."""
    if identifiers.folded(name) in project.identity.names:
        return Suppression(Reason.RETURNED, Evidence(f"`{name}` is one of the project's own packages"))
    for occurrence in occurrences:
        manifest = project.identity.manifests.get(occurrence.path)
        is_inert = occurrence.is_written or occurrence.before == "["
        if manifest and manifest.runner not in _TASK_RUNNERS and not is_inert:
            return Suppression(Reason.RETURNED, occurrence.evidence)
    return None


def _still_imported(project: Project, name: str) -> Suppression | None:
    """Return evidence that the package is still used, as an extra or an indirect dependency."""
    module = name.lower().replace("-", "_")
    for spelling in dict.fromkeys((name, module, re.sub(r"^python_|^py(?=[a-z]{4})", "", module))):
        for document in project.tree.holding(spelling):
            is_code = document.role in (Role.SOURCE, Role.TEST) or document.name == ".pre-commit-config.yaml"
            uses = code_occurrences(document, spelling) if is_code and not document.historical else ()
            if use := next((s for s in uses if _IMPORTS.search(s.before) or s.after.startswith("::")), None):
                return Suppression(
                    Reason.RETURNED, use.evidence, _ELSEWHERE if use.role is Role.TEST else None
                )
    return None


def _is_whole(occurrence: Occurrence) -> bool:
    """A name with a slash is unmistakable even before a subpath, as is one among the dots of an import."""
    is_long = len(occurrence.text) > 5
    if is_long and (occurrence.follows(r"^import [\w.]+\.$") or _is_linked(occurrence)):
        return True
    goes_on = r"-\w|\.[a-z]" if "/" in occurrence.text else r"[-/]\w|\.[a-z]"
    return not (occurrence.before.endswith(("-", "/", ".", "@")) or occurrence.precedes(goes_on))


def _is_linked(occurrence: Occurrence) -> bool:
    """Whether it ends the address of the package's own page."""
    return occurrence.follows(r"https?://[\w.-]+/[\w.-]+/$") and occurrence.precedes(r"/?(?:[\s)\">#]|$)")


def _is_needed_by(project: Project, occurrence: Occurrence) -> bool:
    """Whether a command for contributors installs or runs the package."""
    if not (shell.is_command_like(occurrence) and audience.is_for_contributors(occurrence)):
        return False
    command = " ".join(shell.words_before(occurrence))
    if _INSTALLS.search(command) and not occurrence.document.is_prose:
        # CI may install a tool that no manifest lists. Only a library that the code dropped is stale.
        name = occurrence.text
        return bool(losses_in_source(project, name)) and not _is_run_by_ci(project, name)
    is_prefixed = occurrence.follows(r"^\s*\$[({]\w+[)}]$")  # with the folder of an environment
    is_program = (command in _RUNNERS or is_prefixed) and occurrence.region is not Region.STRING
    is_run = is_program and occurrence.precedes(r" [-.\w$]")
    return bool(is_run or _INSTALLS.search(command)) and not _is_installed_by_ci(project, occurrence.text)


def _in_ci(project: Project, name: str) -> Iterator[Occurrence]:
    return (found for found in project.occurrences(name) if found.role is Role.CI and not found.is_written)


def _is_installed_by_ci(project: Project, name: str) -> bool:
    return any(found.follows(r"install|deps|uses:|with") for found in _in_ci(project, name))


def _is_run_by_ci(project: Project, name: str) -> bool:
    return any(not _INSTALLS.search(" ".join(shell.words_before(one))) for one in _in_ci(project, name))


def _is_claimed(project: Project, occurrence: Occurrence, replaced: bool) -> bool:
    """Whether prose lists the package as a dependency, or says that the project uses it."""
    if _is_linked(occurrence):
        return False
    is_marked_up = occurrence.code_span or occurrence.before.endswith(("[", "**"))
    is_set_off = is_marked_up or identifiers.is_distinctive(occurrence.text)
    if occurrence.region is not Region.PROSE or not is_set_off or _CATALOGUE.search(occurrence.path):
        return False
    is_entry = re.fullmatch(r"(?:[-*+] |\| ?)[`*\[]*", occurrence.before) is not None
    titles = occurrence.headings[-1:] if is_entry else []
    if replaced or any(cues.found("dependency_heading", title) for title in titles):
        return True
    clause = last_sentence(occurrence.passage.partition(occurrence.text)[0])[-120:]
    speaks_of_us = project.identity.is_named_among(re.findall(r"[\w-]+", clause))
    says_so = cues.found("own_use", clause) or (speaks_of_us and cues.found("use", clause))
    return says_so and not cues.found("example", clause)
