"""The jobs of CI services whose pipeline is one file, in which they wait for each other by name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.files.document import Document
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kind import Definition, Kind, Reference
from looseends.model.scan import SubjectKind


class _Format(NamedTuple):
    file: str
    naming_values: tuple[str, ...]
    uses: tuple[str, ...]
    naming_keys: tuple[str, ...] = ()


_FORMATS = (
    _Format(
        r"\.circleci/[^/]+",
        naming_keys=("jobs|executors.*",),
        naming_values=("workflows.*.jobs.*.name|alias",),
        uses=("workflows.*.jobs", "workflows.*.jobs.*.requires", "jobs.*.executor"),
    ),
    _Format(r"azure-pipelines[^/]*", ("**.job|deployment|stage",), ("**.dependsOn",)),
    _Format(r"\.buildkite/[^/]+", ("**.steps.key|id|identifier",), ("**.depends_on", "**.depends_on.step")),
    _Format(r"\.drone|\.woodpecker", ("name", "steps.name"), ("**.depends_on",), naming_keys=("steps.*",)),
    _Format(r"cloudbuild[^/]*", ("steps.id",), ("steps.waitFor",)),
)


class Jobs(Kind):
    subject_kind, noun = SubjectKind.JOB, "job"

    def defines(self, path: str) -> bool:
        return _format_of(path) is not None

    def definitions(self, document: Document) -> Iterator[Definition]:
        if known := _format_of(document.path):
            file = Entries.strictly(document)
            yield from map(file.key_defined, file.keys(*known.naming_keys))
            yield from map(file.value_defined, file.values(*known.naming_values))
            for entry in file.values("workflows.*.jobs.*.type"):  # CircleCI's approvals have no other body
                yield Definition(entry.keys[-2], document.index_at(entry.key_at))

    def references(self, document: Document) -> Iterator[Reference]:
        if known := _format_of(document.path):
            file = Entries(document)
            doubt = "a template may define it" if file.values("**.jobs|stages.template") else None
            for name in (name for pattern in known.uses for name in file.names(pattern)):
                yield Reference(name.text, name, (document.path,), doubt=doubt)

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or reference.name in document.text


KINDS = (Jobs,)


def _format_of(path: str) -> _Format | None:
    if not path.endswith((".yml", ".yaml")):
        return None
    return next((one for one in _FORMATS if re.search(rf"(?:^|/)(?:{one.file})\.ya?ml$", path)), None)
