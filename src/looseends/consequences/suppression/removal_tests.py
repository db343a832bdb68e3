"""Tests that name a retired thing in order to check that it is gone."""

import re

from looseends.consequences.cues import cues
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.rules import Rules
from looseends.model.reasons import Reason
from looseends.model.scan import Suppression

_ABOVE, _BELOW = 25, 8  # lines
_TEST_START = re.compile(
    r"\s*(?:(?:async |pub )*(?:def|fn|func|void) \w|(?:\w+\.)?(?:test|it|describe|It)\b\S*\()"
)
_RULES: Rules[Occurrence] = Rules()


def tests_removal(occurrence: Occurrence) -> tuple[Suppression, ...]:
    return tuple(_RULES.against(occurrence, occurrence)) if occurrence.role is Role.TEST else ()


@_RULES.doubt(Reason.REMOVAL_TEST, "the file tests old behaviour")
def file_for_old_behaviour(occurrence: Occurrence) -> bool:
    """`test_deprecations.py` is meant to use old names."""
    return cues.found("removal_test_file", occurrence.path.replace("_", " "))


@_RULES.doubt(Reason.REMOVAL_TEST, "the test expects a failure or a warning")
def expects_failure(occurrence: Occurrence) -> Occurrence | None:
    """A test that expects an error, a warning or an absence is checking the removal."""
    lines = occurrence.document.lines
    above = range(occurrence.index, max(-1, occurrence.index - _ABOVE), -1)
    below = range(occurrence.index + 1, min(len(lines), occurrence.index + _BELOW))
    start = next((index for index in above if _TEST_START.match(lines[index])), occurrence.index)
    stop = next((index for index in below if _TEST_START.match(lines[index])), below.stop)
    signs = (i for i in range(start, stop) if cues.found("removal_test", occurrence.line_without_name(i)))
    return next(map(occurrence.document.occurrence_on, signs), None)
