"""The inputs, outputs and secrets of this repository's actions and of its workflows that can be called."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition, Reference
from looseends.consequences.references.kinds.ci.github_workflows import (
    Callees,
    GitHubKind,
    Workflow,
    has_steps,
    is_action,
    is_workflow,
    outputs_read,
    properties,
)
from looseends.model.scan import SubjectKind

_CALL, _DISPATCH = "workflow_call", "workflow_dispatch"
_READ_BY_CODE = r"""\b[gG]et(?:Boolean|Multiline)?Input\(\s*["'`]([\w-]+)"""
_DISPATCHED = r"gh workflow run +[\"']?(?:\S*/)?([\w.-]+\.ya?ml)((?:\\\n|[^\n`|;&]){0,1000})"
_FIELD = r"(?:-[fF]|--(?:raw-)?field)[ =][\"']?([\w-]+)="
_LISTED = r"(?m)^(?:\||[-*]|#{2,6}) *[`*]{0,3}([\w-]+)(?=[`*]| *\||$)"


class _Interface(GitHubKind):
    section: str
    """The key under which they are declared."""

    def definitions(self, document: Document) -> Iterator[Definition]:
        file = Entries.strictly(document)
        for entry in file.keys(f"{self.section}.*", f"on.{_CALL}|{_DISPATCH}.{self.section}.*"):
            yield file.key_defined(entry, entry.keys[1] if entry.keys[0] == "on" else "")

    @cached_property
    def _callees(self) -> Callees:
        return Callees(self.project)

    def _workflows(self, document: Document) -> list[Workflow]:
        """Return the workflow that a file is, or those that it shows."""
        if "uses:" not in document.text:
            return []
        if document.is_prose:
            samples = Entries.of_samples(document, "uses:", self.project.tree.cache)
            return [Workflow(document, sample.all) for sample in samples]
        return [Workflow(document)] if document.suffix in ("yml", "yaml") else []

    def _passed(self, document: Document, key: str) -> Iterator[Reference]:
        for workflow in self._workflows(document):
            for uses in workflow.values("**.uses"):
                if callee := self._callees.called_by(uses.value or "", document):
                    trigger = _CALL if is_workflow(callee.path) else ""
                    for name in (entry.key_in(document) for entry in workflow.under(*uses.keys[:-1], key)):
                        yield Reference(name.text, name, (callee.path,), trigger, callee.doubt)

    def _documented(self, document: Document) -> Iterator[Reference]:
        """An action's README lists them in a table, a list or headings, under the name of their section."""
        is_readme = document.is_prose and document.stem.lower() == "readme"
        action = self._callees.action_around(document) if is_readme else None
        if action and action.rpartition("/")[0] == document.folder:
            for found in re.finditer(_LISTED, document.text):
                name = Occurrence(document, *found.span(1))
                if any(self.noun in title.lower() for title in name.headings if title != name.text):
                    yield Reference(name.text, name, (action,))


class Inputs(_Interface):
    subject_kind, noun, section = SubjectKind.INPUT, "input", "inputs"

    def references(self, document: Document) -> Iterator[Reference]:
        yield from self._passed(document, "with")
        yield from self._documented(document)
        if has_steps(document.path):
            for name, *_ in properties(document, "inputs"):
                yield Reference(name.text, name, (document.path,))
        if "gh workflow run" in document.text:
            yield from _dispatched(document)
        if document.role is Role.SOURCE and "Input(" in document.text:
            action = self._callees.action_around(document)
            for found in re.finditer(_READ_BY_CODE, document.code):
                if action:
                    yield Reference(found[1], Occurrence(document, *found.span(1)), (action,))


class Outputs(_Interface):
    subject_kind, noun, section = SubjectKind.OUTPUT, "output", "outputs"

    def references(self, document: Document) -> Iterator[Reference]:
        yield from self._documented(document)
        for workflow in self._workflows(document) if ".outputs" in document.text else ():
            by_steps = [(workflow.step(step, name), name) for step, name in outputs_read(document, "steps")]
            by_jobs = [(("jobs", job), name) for job, name in outputs_read(document, "(?:needs|jobs)")]
            for keys, name in (*by_steps, *by_jobs):
                uses = workflow.text_at(*keys, "uses") if keys else ""
                if uses and (callee := self._callees.called_by(uses, document)):
                    doubt = callee.doubt or self._still_set(callee.path, name.text)
                    yield Reference(name.text, name, (callee.path,), doubt=doubt)

    def _still_set(self, callee: str, name: str) -> str | None:
        """An action's code may set an output that it does not declare."""
        setters = self.project.tree.holding("setOutput") if is_action(callee) else ()
        call = rf"setOutput\(\s*.{re.escape(name)}[\"'`]"
        is_set = any(one.role is Role.SOURCE and re.search(call, one.text) for one in setters)
        return "the action's code still sets it" if is_set else None


class Secrets(_Interface):
    subject_kind, noun, section = SubjectKind.INPUT, "secret", "secrets"
    marks = ("secrets",)

    def references(self, document: Document) -> Iterator[Reference]:
        yield from self._passed(document, "secrets")
        for name, *_ in properties(document, "secrets") if is_workflow(document.path) else ():
            if name.text != "GITHUB_TOKEN":  # which every workflow has
                doubt = "the secret may be inherited, or come from an environment"
                yield Reference(name.text, name, (document.path,), doubt=doubt)

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return ["secrets"]


KINDS = (Inputs, Outputs, Secrets)


def _dispatched(document: Document) -> Iterator[Reference]:
    for command in re.finditer(_DISPATCHED, document.text):
        for field in re.compile(_FIELD).finditer(document.text, *command.span(2)):
            name = Occurrence(document, *field.span(1))
            yield Reference(name.text, name, (f".github/workflows/{command[1]}",), _DISPATCH)
