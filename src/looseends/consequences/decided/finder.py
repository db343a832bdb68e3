"""The finder that turns each retirement by a decision into a removal."""

from collections.abc import Iterator
from dataclasses import replace

from looseends.consequences.decided import names, values
from looseends.consequences.decided.mentions import judge_mentions
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal
from looseends.consequences.rules import distinct
from looseends.consequences.suppression.age import Ages


def find(project: Project) -> Iterator[Removal]:
    for retirement in project.tracked("Checking decisions", project.retirements):
        if retirement.assignment:
            subject = values.subject_of(retirement.assignment)
            mentions = list(values.contradictions(project, retirement.assignment))
        else:
            subject = names.subject_of(retirement)
            mentions = judge_mentions(project, retirement, names.occurrences_of(project, subject))
        if retirement.decision in project.decided_before_base:
            ages = Ages(project, project.history.changes[-1])
            new = [found for found in mentions if not ages.predates(found.occurrence)]
            # Old shims are kept beside new mentions, because a shim suppresses its tests.
            mentions = [found for found in mentions if found.is_shim or found in new] if new else []
        if mentions:
            expected = retirement.expected
            removal = Removal(
                subject, expected, expected.statement, mentions, replacement=retirement.replacement
            )
            yield replace(removal, basis=expected.basis, suppressions=distinct([retirement.suppression]))
