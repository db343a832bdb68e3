"""Keeps that were recorded with `looseends finding keep`, as opposed to written in the tree."""

from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.translations import without_language
from looseends.consequences.keeps.expiry import Tags, resolve_end
from looseends.consequences.keeps.rule import KeepRule
from looseends.model.decisions import RecordedKeep
from looseends.model.scan import Evidence, Keep, KeepKind
from looseends.text.display import excerpt
from looseends.text.globs import Globs


@dataclass(frozen=True, eq=False)
class RecordedRule(KeepRule):
    """A keep of exactly one subject. It covers every place unless it names paths."""

    @property
    def makes_shims(self) -> bool:
        return self.keep.kind is KeepKind.CONTRACT and bool(self.paths)

    def names(self, subject: str) -> bool:
        spellings = (subject, subject.partition(" = ")[0], without_language(subject))
        return not self._subjects.isdisjoint(map(str.casefold, spellings))

    def covers(self, subject: str, occurrence: Occurrence, has_shim: bool, is_shim: bool) -> bool:
        return self.names(subject) and (not self.paths or self._globs.match(occurrence.path))

    @cached_property
    def _subjects(self) -> set[str]:
        """A list of paths is one finding, whose subject joins them with commas."""
        return {one.rstrip("/").casefold() for one in (self.text, *self.text.split(", "))}

    @cached_property
    def _globs(self) -> Globs:
        return Globs(path.removeprefix("./") for path in self.paths)


def rule_for(recorded: RecordedKeep, tags: Tags) -> KeepRule:
    end = resolve_end(recorded.until, tags) if recorded.until else None
    evidence = Evidence(excerpt(f"keep {recorded.id} of `{recorded.subject}`: {recorded.reason}", limit=300))
    until = recorded.until and excerpt(recorded.until)
    return RecordedRule(
        Keep(recorded.kind, evidence, until, end and end.last_day, recorded.id),
        text=recorded.subject,
        path="",
        stated_on=range(0),
        paths=recorded.paths,
        is_marker=True,
        only=recorded.subject,
        problem=end and end.problem,
    )
