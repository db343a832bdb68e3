"""Grades a trial's output by a lesson's patterns. A stored lesson never holds a command to run."""

import re

from looseends.lessons.regex_cost import problem_with
from looseends.model.lessons import TrialSpec

_WINDOW = 4096  # characters; patterns are checked for speed only up to this length


def problem_with_patterns(exam: TrialSpec) -> str | None:
    patterns = {"--must": exam.must, "--must-not": exam.must_not, "--answer": exam.answer}
    for option, expression in patterns.items():
        if expression and (problem := problem_with(expression, _WINDOW)):
            return f"{option} {expression[:80]!r} is refused: {problem}"
    return None


def meets(exam: TrialSpec, text: str) -> bool:
    return (not exam.must or has(exam.must, text)) and not (exam.must_not and has(exam.must_not, text))


def has(expression: str, text: str) -> bool:
    """Return whether the expression matches any line, as grep does."""
    search = re.compile(expression).search
    return any(
        search(line, start, start + _WINDOW)
        for line in text.splitlines()
        for start in range(0, max(1, len(line) - _WINDOW // 2), _WINDOW // 2)
    )
