"""GitHub's jobs, steps, their outputs and the names of workflows."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from urllib.parse import unquote

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition, Reference
from looseends.consequences.references.kinds.ci.github_workflows import (
    GitHubKind,
    Workflow,
    has_steps,
    is_workflow,
    outputs_read,
    properties,
)
from looseends.model.scan import Subject, SubjectKind
from looseends.text.identifiers import is_distinctive

_RUN_LOCALLY = r"\bact (?:[^\n`]{0,80} )?(?:-j|--job)[ =]([\w-]+)"
_BADGE = r"github\.com/([\w.-]+/[\w.-]+)/workflows/([^/\s]+)/badge\.svg"
_OUTPUT_FILE = r"GITHUB_OUTPUT|::set-output"
_OUTPUT_SET = r"(?<![\w$-])([\w-]++)(?:=|<<|::)"


class Jobs(GitHubKind):
    subject_kind, noun = SubjectKind.JOB, "job"

    def defines(self, path: str) -> bool:
        return is_workflow(path)

    def definitions(self, document: Document) -> Iterator[Definition]:
        workflow = Entries.strictly(document)
        return map(workflow.key_defined, workflow.keys("jobs.*"))

    def references(self, document: Document) -> Iterator[Reference]:
        if is_workflow(document.path):
            listed = Entries(document).names("jobs.*.needs")
            read = (parts[0] for parts in properties(document, "(?:needs|jobs)"))
            yield from (Reference(job.text, job, (document.path,)) for job in (*listed, *read))
        for found in re.finditer(_RUN_LOCALLY, document.text) if "act " in document.text else ():
            yield Reference(found[1], Occurrence(document, *found.span(1)))
        if document.is_prose:
            yield from self._in_prose(document)

    def _in_prose(self, page: Document) -> Iterator[Reference]:
        for found in re.finditer(r"`([\w-]+)`", page.text):
            if found[1] in self._earlier_keys:
                name = Occurrence(page, *found.span(1))
                is_called_one = name.precedes(r"` (?:CI )?job\b") or name.follows(r"\bjob `$")
                if is_called_one and re.search(r"\bCI\b|[wW]orkflow|Actions", name.passage):
                    yield Reference(name.text, name)
                elif is_called_one or is_distinctive(name.text):
                    yield Reference(
                        name.text, name, doubt="it has the job's name, but may mean something else"
                    )

    @cached_property
    def _earlier_keys(self) -> set[str]:
        """All that may have been a job's name, found without parsing every version."""
        events = (event for event in self.project.history.events if is_workflow(event.edit.old_path or ""))
        versions = filter(None, map(self.project.before, events))
        return {key for version in versions for key in re.findall(r"(?m)^ {1,4}([\w-]+):", version.text)}


class Needs(GitHubKind):
    """`needs.build` is empty in a job that no longer waits for `build`, though that job is still there."""

    subject_kind, noun = SubjectKind.JOB, "job"
    marks = ("needs.", "needs[")

    def definitions(self, document: Document) -> Iterator[Definition]:
        workflow = Entries.strictly(document)
        return (workflow.value_defined(entry, entry.keys[1]) for entry in workflow.values("jobs.*.needs"))

    def references(self, document: Document) -> Iterator[Reference]:
        if is_workflow(document.path):
            workflow = Workflow(document)
            for job, *_ in properties(document, "needs"):
                if workflow.at("jobs", job.text):
                    yield Reference(job.text, job, (document.path,), workflow.job_at(job.start))

    def statement(self, lost: Definition, replacement: str | None) -> str:
        return f"took `{lost.name}` out of what the job `{lost.detail}` needs"


class Steps(GitHubKind):
    subject_kind, noun = SubjectKind.JOB, "step"
    marks = ("steps.", "steps[")

    def definitions(self, document: Document) -> Iterator[Definition]:
        workflow = Entries.strictly(document)
        for entry in workflow.values("jobs.*.steps.id", "runs.steps.id"):
            yield workflow.value_defined(entry, entry.keys[1] if entry.keys[0] == "jobs" else "")

    def references(self, document: Document) -> Iterator[Reference]:
        if has_steps(document.path):
            workflow = Workflow(document)
            for step, *_ in properties(document, "steps"):
                yield Reference(step.text, step, (document.path,), workflow.job_at(step.start))

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind, f"{lost.path} steps")


class JobOutputs(GitHubKind):
    subject_kind, noun = SubjectKind.OUTPUT, "output"
    marks = (".outputs",)

    def definitions(self, document: Document) -> Iterator[Definition]:
        workflow = Entries.strictly(document)
        return (workflow.key_defined(entry, entry.keys[1]) for entry in workflow.keys("jobs.*.outputs.*"))

    def references(self, document: Document) -> Iterator[Reference]:
        if is_workflow(document.path):
            workflow = Workflow(document)
            for job, output in outputs_read(document, "(?:needs|jobs)"):
                if workflow.at("jobs", job) and not workflow.at("jobs", job, "uses"):
                    yield Reference(output.text, output, (document.path,), job)


class StepOutputs(GitHubKind):
    """What a step's own script writes to `$GITHUB_OUTPUT`."""

    subject_kind, noun = SubjectKind.OUTPUT, "output"
    marks = (".outputs",)

    def definitions(self, document: Document) -> Iterator[Definition]:
        workflow = Entries.strictly(document)
        for entry in workflow.values("**.steps.run"):
            step, script = workflow.text_at(*entry.keys[:-1], "id"), entry.value or ""
            for name in _outputs_set(script) if step else ():
                yield Definition(name, entry.value_in(document, name).index, step)

    def references(self, document: Document) -> Iterator[Reference]:
        if has_steps(document.path):
            workflow = Workflow(document)
            for step, output in outputs_read(document, "steps"):
                keys = workflow.step(step, output)
                if keys and _outputs_set(workflow.text_at(*keys, "run")):
                    yield Reference(output.text, output, (document.path,), step)


class WorkflowNames(GitHubKind):
    subject_kind, noun = SubjectKind.JOB, "workflow"
    marks = ("workflow_run", "/badge.svg")

    def defines(self, path: str) -> bool:
        return is_workflow(path)

    def definitions(self, document: Document) -> Iterator[Definition]:
        workflow = Entries.strictly(document)
        return map(workflow.value_defined, workflow.values("name"))

    def references(self, document: Document) -> Iterator[Reference]:
        if is_workflow(document.path):
            names = Entries(document).names("on.workflow_run.workflows")
            yield from (Reference(name.text, name) for name in names)
        for badge in re.finditer(_BADGE, document.text):
            if badge[1].lower() in self.project.identity.slugs:
                yield Reference(unquote(badge[2]), Occurrence(document, *badge.span(2)))

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return ["workflows"]

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind, "workflow")


KINDS = (Jobs, Needs, Steps, JobOutputs, StepOutputs, WorkflowNames)


def _outputs_set(script: str) -> list[str]:
    """Return nothing if the names cannot be known, as in `./version.sh >> $GITHUB_OUTPUT`."""
    writes = [line for line in script.split("\n") if re.search(_OUTPUT_FILE, line)]
    named = [re.findall(_OUTPUT_SET, line) for line in writes]
    if all(named):
        return [name for names in named for name in names]
    others = (line.strip() for line, names in zip(writes, named, strict=True) if not names)
    is_spelled_out = all(line.startswith(("}", "echo")) for line in others)  # a group, or a long value
    return re.findall(_OUTPUT_SET, script) if is_spelled_out else []
