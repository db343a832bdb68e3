"""For each file, the chain by which it reaches an agent, or why there is none."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from looseends.audit.intent import Intent
from looseends.audit.model import Artifact, ArtifactKind, LoadTrigger, ReferenceKind
from looseends.audit.routes import first_unread_line
from looseends.audit.survey import Survey, is_archived, is_vendored
from looseends.model.decisions import Decision, Status

_FOR_PEOPLE = re.compile(
    r"(?i)(?:.*readme|licen[cs]e|changelog|contributing|install|notice|code.of.conduct)\b"
)
_FOR_AUTHORS = re.compile(r"(?i)_|[\d-]*template\.")


def artifacts_in(survey: Survey, intent: Intent, records: Sequence[Decision]) -> Iterator[Artifact]:
    statuses: dict[str | None, set[Status]] = {}
    for record in records:
        statuses.setdefault(record.path, set()).add(record.status)
    imported = {
        route.chain[-1]: ArtifactKind.INSTRUCTIONS
        for route in survey.all_routes()
        if route.footing is ReferenceKind.IMPORT and not is_vendored(route.entry.path)
    }
    for path, kind in (imported | survey.artifacts).items():
        artifact = _artifact(survey, intent, path, kind, statuses.get(path, set()))
        yield artifact
        for name in survey.tree.names_of(path)[1:]:
            if name in survey.tree.links and not is_vendored(name):
                yield _as_link(survey, artifact, name)


def _artifact(
    survey: Survey, intent: Intent, path: str, kind: ArtifactKind, statuses: set[Status]
) -> Artifact:
    routes = survey.routes_to(path)
    best = next(iter(routes.values()), None)
    if Status.ACCEPTED in statuses and survey.our_hooks and not (best and best.is_in_context):
        return delivered(survey, path, kind)
    if best is None:
        exemption = _exemption(path, statuses) or _hinted_at(survey, path)
        evidence = None if exemption else intent.evidence_for(path)
        why = exemption or _why_not(survey, path)
        return Artifact(path, kind, False, why=why, is_complaint=evidence is not None, evidence=evidence)
    terminator = best.entry.terminator
    if terminator is LoadTrigger.MANUAL:
        why = "it has no trigger, so it loads only when a user attaches it"
        why = f"only {best.entry.path} leads to it, and that has no trigger" if best.hops else why
        return Artifact(path, kind, False, terminator, best.chain, best.footing, why=why)
    hosts = [name for name, one in routes.items() if name and one.entry.terminator is not LoadTrigger.MANUAL]
    return Artifact(path, kind, True, terminator, best.chain, best.footing, tuple(sorted(hosts)))


def delivered(survey: Survey, path: str, kind: ArtifactKind) -> Artifact:
    chain = (next(iter(survey.our_hooks.values())), path)
    return Artifact(
        path, kind, True, LoadTrigger.HOOK, chain, ReferenceKind.LOADED, tuple(sorted(survey.our_hooks))
    )


def _as_link(survey: Survey, target: Artifact, name: str) -> Artifact:
    """Return the target's result for a symbolic link to it, without repeating the complaint."""
    is_entry = target.reached and any(entry.path == name for entry in survey.all_entries())
    chain = (name,) if is_entry else (*target.chain, name) if target.chain else ()
    return replace(target, path=name, chain=chain, is_complaint=False, evidence=None)


def _exemption(path: str, statuses: set[Status]) -> str | None:
    if statuses and not statuses & {Status.ACCEPTED, Status.UNKNOWN}:
        return "it is not in force"
    if is_archived(path):
        return "it is archived"
    name = posixpath.basename(path)
    if not statuses and (_FOR_PEOPLE.match(name) or _FOR_AUTHORS.match(name)):
        return "it is written for people"
    return None


def _hinted_at(survey: Survey, path: str) -> str | None:
    """Return an exemption if a reached page narrows the choice to a few files, this one included."""
    if path in survey.scoped:
        return None
    if path in survey.covered:
        return f"only a pattern in {survey.covered[path]} covers it"
    folder, skill = posixpath.dirname(path), survey.graph.skill_of(path)
    if skill and skill != folder and skill in map(survey.graph.skill_of, _pointers(survey, folder)):
        return "its skill names only the folder that it is in"
    return None


def _pointers(survey: Survey, folder: str) -> list[str]:
    """Return the reached files that name a folder, the most reliable first."""
    sources = sorted(filter(survey.routes_to, survey.graph.folder_pointers.get(folder, ())))
    return sorted(sources, key=lambda source: next(iter(survey.routes_to(source).values())).rank)


def _why_not(survey: Survey, path: str) -> str:
    if path in survey.scoped:
        return "its globs match no file"
    if path in survey.skipped:
        return survey.skipped[path]
    for entry in survey.all_entries():
        if first_unread_line(entry, survey.tree) and path in survey.graph.targets(entry.path):
            return f"{entry.path} points to it only after the line where it is cut short"
    folder = posixpath.dirname(path)
    is_hosts_own = posixpath.basename(folder).startswith(".")
    if not is_hosts_own and folder != survey.graph.skill_of(path) and (pointers := _pointers(survey, folder)):
        return f"{pointers[0]} names only the folder {folder}, so an agent would have to search"
    return "no host loads it, and nothing that is reached points to it"
