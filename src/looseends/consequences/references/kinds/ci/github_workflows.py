"""Reading GitHub's workflows and actions: their expressions, and what their jobs and steps call."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.tree import folders_of
from looseends.consequences.project import Project
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference

_WORKFLOW = re.compile(r"(?:^|/)\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml$")
_ACTION_FILES = ("action.yml", "action.yaml")
_PROPERTY = r"\.([\w-]+)|\['([\w-]+)'\]"
_BRANCHES = ("main", "master", "HEAD", "trunk", "develop", "dev")


def is_workflow(path: str) -> bool:
    return "/workflows/" in path and _WORKFLOW.search(path) is not None


def is_action(path: str) -> bool:
    return path.rpartition("/")[2] in _ACTION_FILES and not is_workflow(path)


def has_steps(path: str) -> bool:
    return is_workflow(path) or is_action(path)


class GitHubKind(Kind):
    """GitHub ignores case. A reference with a detail, such as a step's job, needs the same detail."""

    def defines(self, path: str) -> bool:
        return has_steps(path)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        alike = (one for one in definitions.all if one.name.lower() == reference.name.lower())
        return next((one for one in alike if reference.detail in ("", one.detail)), None)

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or reference.name.lower() in document.text.lower()

    def may_be_defined_on(self, lines: str, reference: Reference) -> bool:
        return reference.name.lower() in lines.lower()


def properties(document: Document, context: str) -> Iterator[list[Occurrence]]:
    """Yield `build`, `outputs` and `tag` for each `needs.build.outputs.tag`, given `needs`."""
    for found in re.finditer(rf"(?<![\w./-])(?:github\.event\.)?{context}((?:{_PROPERTY})+)", document.code):
        parts = re.compile(_PROPERTY).finditer(document.code, *found.span(1))
        yield [Occurrence(document, *part.span(part.lastindex or 0)) for part in parts]


def outputs_read(document: Document, context: str) -> Iterator[tuple[str, Occurrence]]:
    """Yield the id of a job or step, and the output that is read from it."""
    for owner, *rest in properties(document, context):
        if len(rest) > 1 and rest[0].text == "outputs":
            yield owner.text, rest[1]


class Workflow(Entries):
    """A workflow, an action or a sample of either."""

    def job_at(self, offset: int) -> str:
        return next((job for start, job in reversed(self._job_starts) if start <= offset), "")

    def step(self, step_id: str, seen_from: Occurrence) -> tuple[str, ...] | None:
        """Return the keys of the step that an expression means."""
        return self._steps.get((self.job_at(seen_from.start), step_id))

    @cached_property
    def _job_starts(self) -> list[tuple[int, str]]:
        return [(entry.key_at, entry.keys[1]) for entry in self.keys("jobs.*")]

    @cached_property
    def _steps(self) -> dict[tuple[str, str | None], tuple[str, ...]]:
        return {(self.job_at(entry.key_at), entry.value): entry.keys[:-1] for entry in self.values("**.id")}


class Callee(NamedTuple):
    path: str
    doubt: str | None = None


class Callees:
    """Finds the file of this repository that a `uses:` runs."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def called_by(self, uses: str, document: Document) -> Callee | None:
        target, _, version = uses.partition("@")
        slug, doubt = "/".join(target.split("/")[:2]), None
        if not target.startswith("."):
            if slug.lower() not in self._slugs:
                return None
            target = f".{target.removeprefix(slug)}"
            if version not in _BRANCHES and not document.is_prose:
                doubt = f"it runs the version `{version}`, which may still have it"
        path = posixpath.normpath(target)
        file = path if is_workflow(path) and path in self._project.tree.files else self._action_in(path)
        return Callee(file, doubt) if file else None

    def action_around(self, document: Document) -> str | None:
        return next(filter(None, map(self._action_in, (*folders_of(document.path), ""))), None)

    def _action_in(self, folder: str) -> str | None:
        paths = (posixpath.normpath(posixpath.join(folder, name)) for name in _ACTION_FILES)
        return next((path for path in paths if path in self._project.tree.files), None)

    @cached_property
    def _slugs(self) -> set[str]:
        """A repository without a known address is the action that its README shows most, GitHub's aside."""
        if slugs := self._project.identity.slugs:
            return slugs
        readme = self._project.tree.documents.get("README.md")
        shown = re.findall(r"uses: [\"']?(?!actions/)(\w[\w.-]*/[\w.-]+)", readme.text) if readme else []
        counts = Counter(slug.lower() for slug in shown)
        return {slug for slug, count in counts.items() if 2 * count > len(shown)} or {
            slug for slug in counts if self._project.identity.is_named_among([slug.partition("/")[2]])
        }
