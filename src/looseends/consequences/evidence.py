"""Turning a removal into candidates, by adding the suppressions that apply to every kind of subject."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import timedelta

from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.keeps.rule import KeepRule
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.consequences.rules import first_of
from looseends.consequences.suppression.age import Ages
from looseends.consequences.suppression.history_phrases import tells_history
from looseends.consequences.suppression.persistence import persists
from looseends.consequences.suppression.removal_tests import tests_removal
from looseends.model.reasons import Reason, Stage
from looseends.model.scan import Candidate, Evidence, SubjectKind, Suppression
from looseends.text.display import printable

_DRAFTING = timedelta(days=14)  # a note may be written while its decision is still being made


class EvidenceCollector:
    """Collects the suppressions and keeps for each mention of one removal."""

    def __init__(self, project: Project, removal: Removal, retired: Collection[str]) -> None:
        self._project = project
        self._removal = removal
        about = (rule for rule in project.keeps if rule.is_about(removal.subject.name, retired))
        self._keeps = [rule for rule in about if removal.change or not self._is_older_than_the_decision(rule)]
        shims = (mention.occurrence for mention in removal.mentions if mention.is_shim)
        self._shims = {shim.document: shim for shim in shims}
        self._ages = Ages(project, removal.change) if removal.change else None

    def candidates(self) -> Iterator[Candidate]:
        removal, name = self._removal, self._removal.subject.name
        expected = removal.expected
        ignored = None
        if name in self._project.tree.settings.ignore_subjects:
            ignored = Suppression(Reason.IGNORED, Evidence("ignore-subjects", "looseends.toml"))
        judged = [
            (mention, self._suppressions(mention, ignored))
            for mention in _one_per_line(removal)
            if self._project.thorough or mention.is_shim or not (removal.suppression or mention.suppression)
        ]
        unexcused = [
            m.occurrence for m, found in judged if all(one.reason is Reason.WRITTEN_LATER for one in found)
        ]
        # A shim or a keep already explains why the name is still in use.
        has_shim = bool(self._shims)
        is_explained = has_shim or any(rule.names(name) for rule in self._keeps)
        persistence = None if is_explained else persists(self._project, removal, unexcused)
        for mention, suppressions in judged:
            occurrence = mention.occurrence
            is_proven = mention.resolved or (mention.broken and removal.subject.kind is SubjectKind.PATH)
            if persistence and not is_proven:
                suppressions.append(persistence)
            covering = (one for one in self._keeps if one.covers(name, occurrence, has_shim, mention.is_shim))
            yield Candidate(
                subject=removal.subject,
                expected=expected,
                current=occurrence.place,
                difference=f"`{printable(name)}` is retired, and this line still names it",
                replacement=removal.replacement,
                suppressions=tuple(suppressions),
                keeps=() if self._is_keep_note(mention) else tuple(rule.keep for rule in covering),
            )

    def _is_older_than_the_decision(self, rule: KeepRule) -> bool:
        """Whether the keep predates the decision without naming its subject, and so was about other work."""
        if rule.is_marker or rule.lines or rule.names(self._removal.subject.name):
            return False
        written, decided = self._project.history.last_written(rule.path), self._removal.expected.observed_at
        return bool(written and decided and decided - written > _DRAFTING)

    def _suppressions(self, mention: Mention, ignored: Suppression | None) -> list[Suppression]:
        general = None if mention.is_shim else first_of(self._general_suppressions(mention))
        return list(filter(None, (self._removal.suppression, mention.suppression, ignored, general)))

    def _is_keep_note(self, mention: Mention) -> bool:
        return any(rule.states(mention.occurrence) for rule in self._keeps)

    def _general_suppressions(self, mention: Mention) -> Iterator[Suppression | None]:
        """Yield the suppressions that apply to every kind of subject. The slowest check comes last."""
        occurrence, document = mention.occurrence, mention.occurrence.document
        project, change = self._project, self._removal.change
        if self._is_keep_note(mention):
            yield Suppression(Reason.KEEP_NOTE, occurrence.evidence)
        if document.historical:
            yield Suppression(Reason.HISTORICAL_FILE, Evidence("judged by its path", document.path))
        if record := project.record_at(document, or_note=change is None):
            yield Suppression(Reason.HISTORICAL_FILE, record)
        if self._shims and document.role is Role.TEST:
            yield Suppression(Reason.REMOVAL_TEST, next(iter(self._shims.values())).evidence)
        if document in self._shims:
            yield Suppression(Reason.SHIM, self._shims[document].evidence)
        # What was written before a change can neither test that change nor tell of it.
        is_older = change is not None and project.history.is_untouched_since(document.path, change)
        is_broken = is_older and project.is_fresh(change) and occurrence.region is Region.CODE
        if not is_broken and (test := tests_removal(occurrence)):
            yield replace(test, doubt="the test may be meant to use the old name") if is_older else test
        own = mention.suppression
        if own and own.reason.stage is Stage.UNCANCELLED and not own.doubt:
            return
        # A link or a line that runs fails whatever is said around it.
        fails = is_broken or (mention.resolved and (mention.broken or not occurrence.is_written))
        if told := tells_history(occurrence, self._removal.replacement, project.keeps, fails):
            yield told if is_older else replace(told, doubt=None)
        # A decision also applies to lines written after it, so only a commit has `_ages`.
        if not (mention.broken or is_older or self._ages is None or self._ages.predates(occurrence)):
            yield Suppression(Reason.WRITTEN_LATER, occurrence.evidence)


def _one_per_line(removal: Removal) -> list[Mention]:
    """Keep the strongest mention on each line."""
    by_line: dict[tuple[str, int], Mention] = {}
    ranked = sorted(
        removal.mentions, key=lambda found: (_weight(found.suppression), not found.broken, not found.resolved)
    )
    for mention in ranked:
        by_line.setdefault(mention.line, mention)
    return [by_line[line] for line in sorted(by_line)]


def _weight(suppression: Suppression | None) -> int:
    return 0 if suppression is None else 1 if suppression.doubt else 2
