"""Runs every check of the audit, and collects the results."""

from collections.abc import Callable, Collection, Mapping, Sequence

from looseends.audit import lesson_chains
from looseends.audit.artifacts import artifacts_in
from looseends.audit.broken_links import broken_links_in
from looseends.audit.cycles import cycles_in
from looseends.audit.dead_globs import dead_globs_in
from looseends.audit.indexes import incomplete_indexes_in
from looseends.audit.intent import Intent
from looseends.audit.loads import load_of, truncations_in
from looseends.audit.model import Artifact, ArtifactKind, Audit
from looseends.audit.survey import Survey
from looseends.audit.tree import Tree
from looseends.model.decisions import Decision
from looseends.model.lessons import Lesson


def audit_of(
    tree: Tree,
    named: Collection[str] = (),
    records: Sequence[Decision] = (),
    lessons: Sequence[Lesson] = (),
    git_hooks: Mapping[str, str] | None = None,
    deleted: Callable[[], Collection[str]] = tuple,
) -> Audit:
    """Audit the tree. `named` are files given by the user; `git_hooks` maps paths to scripts."""
    asked_about = {tree.files[path] for path in named}
    kinds = dict.fromkeys(asked_about, ArtifactKind.NOTE)
    kinds |= {one.path: ArtifactKind.DECISION for one in records if one.path and one.path in tree.files}
    survey = Survey(tree, kinds, git_hooks or {})
    unmatched = sorted(set(dead_globs_in(survey, deleted)))
    stale = [glob for glob in unmatched if glob.evidence]
    intent = Intent(survey, asked_about, {glob.path for glob in stale})
    files = sorted(artifacts_in(survey, intent, records), key=lambda artifact: artifact.path)
    return Audit(
        artifacts=(*files, *(lesson_chains.artifact_of(survey, lesson) for lesson in lessons)),
        broken_links=tuple(sorted(set(broken_links_in(survey, _ignored_notes(intent, files))))),
        cycles=tuple(_closed_cycles(survey, files)),
        incomplete_indexes=tuple(incomplete_indexes_in(survey)),
        dead_globs=(*stale, *lesson_chains.dead_globs(survey, lessons)),
        truncations=tuple(sorted(truncations_in(survey))),
        loads=tuple(load for host in survey.hosts if (load := load_of(survey, host, lessons)).files),
        warnings=tuple(sorted(tree.warnings)),
        idle_globs=tuple(glob for glob in unmatched if not glob.evidence),
    )


def _ignored_notes(intent: Intent, files: Sequence[Artifact]) -> set[str]:
    """Return the unused notes deep in a host's folder. Their links are not checked."""
    unused = (one for one in files if one.kind is ArtifactKind.NOTE and not (one.chain or one.is_complaint))
    paths = (one.path for one in unused if not one.path.endswith("/README.md"))
    return {path for path in paths if not intent.is_near_the_top(path)}


def _closed_cycles(survey: Survey, files: Sequence[Artifact]) -> list[tuple[str, ...]]:
    unreached = {one.path for one in files if one.terminator is None and one.path in survey.artifacts}
    return cycles_in({path: survey.graph.targets(path) & unreached for path in unreached})
