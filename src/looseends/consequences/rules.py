"""Named rules that withhold a mention.

A rule is a function. Its name is shown with the evidence, and its docstring says why it holds in
general. It returns something false to pass, or else True or the occurrence that shows it to apply.
A rule with a `doubt` is not hard evidence: what it withholds is still a possible finding.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from looseends.consequences.files.document import Occurrence
from looseends.model.reasons import Reason
from looseends.model.scan import Suppression

Case = TypeVar("Case")
Rule = Callable[[Case], Occurrence | bool | None]


class Rules(Generic[Case]):
    def __init__(self) -> None:
        self._rules: list[tuple[Reason, str | None, Rule[Case]]] = []

    def withhold(self, reason: Reason, doubt: str | None = None) -> Callable[[Rule[Case]], Rule[Case]]:
        def register(rule: Rule[Case]) -> Rule[Case]:
            self._rules.append((reason, doubt, rule))
            return rule

        return register

    def suppression(self, case: Case, occurrence: Occurrence) -> Suppression | None:
        return first_of(self.suppressions(case, occurrence))

    def suppressions(self, case: Case, occurrence: Occurrence) -> Iterator[Suppression]:
        """Apply the rules in the order of their definition."""
        for reason, doubt, rule in self._rules:
            if shown := rule(case):
                evidence = (shown if isinstance(shown, Occurrence) else occurrence).evidence
                yield Suppression(reason, replace(evidence, rule=rule.__name__), doubt)


def first_of(suppressions: Iterable[Suppression | None]) -> Suppression | None:
    """Return the first. It stays a mere doubt only if none after it is hard evidence."""
    found = filter(None, suppressions)
    first = next(found, None)
    if first and first.doubt and any(later.doubt is None for later in found):
        return replace(first, doubt=None)
    return first
