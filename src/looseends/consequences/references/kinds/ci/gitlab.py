"""GitLab's jobs, hidden templates and stages, over all the local files that a pipeline includes."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference
from looseends.model.scan import SubjectKind

_ROOT = ".gitlab-ci.yml"
_KEYWORDS = """default include stages variables workflow spec image services cache before_script
    after_script""".split()
_JOB_USES = ("*.needs|dependencies|extends", "*.rules.needs", "*.environment.on_stop")
_DEFAULT_STAGES = ("build", "test", "deploy")


class _Pipeline(Kind):
    def defines(self, path: str) -> bool:
        return path in self._files

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or reference.name in document.text

    def references(self, document: Document) -> Iterator[Reference]:
        for name in self._uses(Entries(document)) if self.defines(document.path) else ():
            yield Reference(name.text, name, self._files, doubt=self._doubt)

    def _uses(self, file: Entries) -> Iterator[Occurrence]:
        raise NotImplementedError

    @cached_property
    def _files(self) -> tuple[str, ...]:
        """The root and all that it includes, or did include before a file was deleted."""
        tree, departures = self.project.tree, self.project.history.departures
        if _ROOT not in tree.documents:
            return ()
        candidates = [path for path in (*tree.documents, *departures) if path.endswith((".yml", ".yaml"))]
        files = [_ROOT]
        for path in files:  # grows as it is read
            versions = filter(None, [tree.documents.get(path), *self._earlier(path)[:1]])
            for pattern in {entry for version in versions for entry in _local_includes(version)}:
                files += sorted({one for one in candidates if fnmatchcase(one, pattern)} - set(files))
        return tuple(sorted(files))

    @cached_property
    def _doubt(self) -> str | None:
        for document in filter(None, map(self.project.tree.documents.get, self._files)):
            outside = Entries(document).values("include.project|file|remote|template|component|ref")
            for earlier in self._earlier(document.path)[-1:] if outside else ():
                if any(str(entry.value) not in earlier.text for entry in outside):
                    return "it may now come from a file that is included from elsewhere"
        return None

    def _earlier(self, path: str) -> list[Document]:
        """Return a file as it was before its last edit, and before its first."""
        events = [event for event in self.project.history.events if event.edit.old_path == path]
        return list(filter(None, map(self.project.before, events[:1] + events[-1:])))


class Jobs(_Pipeline):
    subject_kind, noun = SubjectKind.JOB, "job"

    def definitions(self, document: Document) -> Iterator[Definition]:
        file = Entries.strictly(document)
        return (file.key_defined(entry) for entry in file.keys("*") if entry.keys[0] not in _KEYWORDS)

    def _uses(self, file: Entries) -> Iterator[Occurrence]:
        document = file.document
        yield from (entry.value_in(document) for entry in file.values(*_JOB_USES))
        for entry in file.values("*.needs.job", "*.rules.needs.job"):
            if not any(file.at(*entry.keys[:-1], elsewhere) for elsewhere in ("project", "pipeline")):
                yield entry.value_in(document)
        for found in re.finditer(r"!reference\s*\[\s*[\"']?([^\s,\"'\]]+)", document.code):
            yield Occurrence(document, *found.span(1))


class Stages(_Pipeline):
    subject_kind, noun = SubjectKind.STAGE, "stage"

    def definitions(self, document: Document) -> Iterator[Definition]:
        file = Entries.strictly(document)
        return map(file.value_defined, file.values("stages"))

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        is_default = not definitions.all and reference.name in _DEFAULT_STAGES
        if is_default or reference.name in (".pre", ".post"):
            return Definition(reference.name, 0)
        return definitions.named(reference.name)

    def _uses(self, file: Entries) -> Iterator[Occurrence]:
        return (entry.value_in(file.document) for entry in file.values("*.stage"))


KINDS = (Jobs, Stages)


def _local_includes(document: Document) -> list[str]:
    return [str(entry.value).lstrip("/") for entry in Entries(document).values("include", "include.local")]
