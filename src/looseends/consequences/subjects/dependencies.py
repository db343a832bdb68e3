"""Packages that a manifest stopped requiring.

The package still exists in the world, so most mentions of it stay right. A mention is a finding
only where it installs or runs the package for this project, or says that the project uses it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.cues import cues
from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.consequences.rules import Doubt, Rules, distinct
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
_IN_A_MANIFEST = Doubt("named_in_a_manifest", Reason.RETURNED, "a manifest still names the package")
_STILL_IMPORTED = Doubt(
    "still_imported",
    Reason.RETURNED,
    "code still imports it, so it may be installed in some other way",
    is_serious=True,
)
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
    if not (occurrences or imports):
        return
    alive = distinct(
        [_still_declared(project, name, occurrences), None if imports else _still_imported(project, name)]
    )
    if not project.rules_out(alive):
        # A package that was split, as `a` into `a-core`, is still a fair name for its parts.
        replaced = not (removed_declarations.replacement_for(project, removed) or name).startswith(name)
        uses = (PackageUse(project, occurrence, replaced) for occurrence in occurrences)
        mentions = [Mention(use.occurrence, tuple(_RULES.against(use, use.occurrence))) for use in uses]
        mentions += [Mention(occurrence, resolved=True) for occurrence in imports]
        yield removed_declarations.removal_from(project, removed, mentions, alive)


class PackageUse(NamedTuple):
    project: Project
    occurrence: Occurrence
    is_replaced: bool


_RULES: Rules[PackageUse] = Rules()


@_RULES.doubt(Reason.NAMESAKE, "nothing here says that the project itself needs the package")
def package_only_named(use: PackageUse) -> bool:
    """The package still exists in the world, so most mentions of it stay right."""
    return not (_is_needed_by(use.project, use.occurrence) or _is_claimed(*use))


@_RULES.doubt(Reason.NAMESAKE, "the page is a guide to other people's packages")
def in_a_guide_to_packages(use: PackageUse) -> bool:
    """A list of plugins, or a page on how to work with one package, does not follow the manifest."""
    document = use.occurrence.document
    return _CATALOGUE.search(document.path) is not None or audience.is_a_guide_to(use.occurrence)


def _still_declared(project: Project, name: str, occurrences: list[Occurrence]) -> Suppression | None:
    """Return evidence that the package is still required. A section of its settings, `[name]`, is none."""
    if identifiers.folded(name) in project.identity.names:
        return Suppression(Reason.RETURNED, Evidence(f"`{name}` is one of the project's own packages"))
    for occurrence in occurrences:
        manifest = project.identity.manifests.get(occurrence.path)
        is_inert = occurrence.is_written or occurrence.before == "["
        if manifest and manifest.runner not in _TASK_RUNNERS and not is_inert:
            return _IN_A_MANIFEST.at(occurrence.evidence)
    return None


def _still_imported(project: Project, name: str) -> Suppression | None:
    """Return evidence that the package is still used, as an extra or an indirect dependency."""
    module = name.lower().replace("-", "_")
    for spelling in dict.fromkeys((name, module, re.sub(r"^python_|^py(?=[a-z]{4})", "", module))):
        for document in project.tree.holding(spelling):
            is_code = document.role in (Role.SOURCE, Role.TEST) or document.name == ".pre-commit-config.yaml"
            uses = code_occurrences(document, spelling) if is_code and not document.historical else ()
            if use := next((s for s in uses if _IMPORTS.search(s.before) or s.after.startswith("::")), None):
                return _STILL_IMPORTED.at(use.evidence)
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
