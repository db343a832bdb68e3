"""Make targets, just recipes and npm scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator

from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal, suppressed
from looseends.consequences.subjects import removed_declarations, shell
from looseends.model.reasons import Reason
from looseends.model.scan import Evidence, SubjectKind, Suppression
from looseends.text import identifiers

_NAME = r"(?P<name>[A-Za-z][\w:./-]*\w)(?![\w=])"
_OPTIONS = r"(?:(?:-C|--filter|--prefix|-w) \S+ |-[\w=-]+ |\w+=\S+ )*"
_INVOCATIONS = {
    "make": (("make", "MAKE"), re.compile(rf"\)? {_OPTIONS}{_NAME}")),
    "just": (("just",), re.compile(rf" {_NAME}")),
    "npm": (
        ("npm", "pnpm", "yarn", "bun"),
        re.compile(rf" {_OPTIONS}(?P<run>run(?:-script)? )?{_OPTIONS}{_NAME}"),
    ),
    "composer": (("composer",), re.compile(rf" (?P<run>run(?:-script)? ){_NAME}")),
}
# Without `run`, these are the package manager's own commands, whatever a script was once called.
_BUILT_IN = frozenset(
    "add audit ci clean create dedupe deploy dlx docs exec help init install link outdated pack publish "
    "remove setup update upgrade version".split()
)


def find(project: Project) -> Iterator[Removal]:
    edits = (event.edit for event in project.history.events)
    if not any(edit.lost and manifests.is_manifest(edit.old_path or "") for edit in edits):
        return  # as after most of an agent's turns
    for (runner, name), occurrences in sorted(_invocations(project).items()):
        terms = {name, *identifiers.words(name), *name.split(":")}
        lost = (event for term in terms for event in project.history.losses.get(term, ()))
        in_manifests = (event for event in lost if manifests.is_manifest(event.edit.old_path or ""))
        events = {(event.change.age, event.edit.old_path or ""): event for event in in_manifests}
        alive_at = _still_declared(project, runner, name)
        if alive_at and not project.thorough:
            continue
        newest_first = [events[key] for key in sorted(events)]
        removed = removed_declarations.last_removed(project, newest_first, name, [SubjectKind.SCRIPT])
        if removed and removed.declaration.scope == runner:
            mentions = [_judge(occurrence, name) for occurrence in occurrences]
            yield removed_declarations.removal_from(project, removed, mentions, alive_at)


def _invocations(project: Project) -> dict[tuple[str, str], list[Occurrence]]:
    found = defaultdict(list)
    for runner, (programs, arguments) in _INVOCATIONS.items():
        for occurrence in (occurrence for program in programs for occurrence in project.occurrences(program)):
            match = arguments.match(occurrence.after)
            if match is None:
                continue
            says_run = bool(match.groupdict().get("run"))
            if runner == "npm" and not says_run and (occurrence.text == "npm" or match["name"] in _BUILT_IN):
                continue
            if says_run or (shell.is_command_like(occurrence) and len(shell.words_before(occurrence)) < 2):
                name = occurrence.following(*match.span("name"))
                found[runner, name.text].append(name)
                while runner == "make" and (more := re.match(f" {_NAME}", name.after)):  # further targets
                    name = name.following(*more.span("name"))
                    found[runner, name.text].append(name)
    return found


def _still_declared(project: Project, runner: str, name: str) -> Suppression | None:
    for path, manifest in project.identity.manifests.items():
        if not manifest.readable and runner == "npm" and path.endswith("package.json"):
            evidence = Evidence("this file cannot be read, and may declare it", path)
            return Suppression(Reason.RETURNED, evidence)
        if manifest.runner == runner and (name in manifest.scripts or "%" in manifest.scripts):
            return Suppression(Reason.RETURNED, Evidence(f"declares `{name}`", path))
        # A target may come from a variable or a pattern rule, and yarn also runs a dependency's program.
        is_phony = runner == "make" and any(_matches_pattern(rule, name) for rule in manifest.scripts)
        if is_phony or (runner == "npm" and name in manifest.dependencies):
            return Suppression(Reason.DERIVED_NAME, Evidence(f"may provide `{name}`", path))
    return None


def _matches_pattern(rule: str, name: str) -> bool:
    fixed = re.split(r"%|\$[({]\w+[)}]", rule)
    return len(fixed) == 2 and any(fixed) and name.startswith(fixed[0]) and name.endswith(fixed[1])


def _judge(occurrence: Occurrence, name: str) -> Mention:
    """Suppress a string in a test, and a page that defines the script: both describe another project."""
    document = occurrence.document
    if document.role is Role.TEST and occurrence.region is Region.STRING and not document.is_setup:
        return suppressed(occurrence, Reason.NAMESAKE)
    defined = re.search(rf'"{re.escape(name)}"\s*:|^{re.escape(name)}:', document.text, re.MULTILINE)
    if defined and document.is_prose:
        return suppressed(occurrence, Reason.NAMESAKE, document.evidence(document.index_at(defined.start())))
    return Mention(occurrence)
