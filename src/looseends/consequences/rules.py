"""Named rules that withhold a mention.

A rule is a function. Its name is shown with the evidence, and its docstring says why it holds in
general. It returns something false to pass, or else True or the occurrence that shows it to apply.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from looseends.consequences.files.document import Occurrence
from looseends.model.reasons import Reason
from looseends.model.scan import Suppression

Case = TypeVar("Case")
Rule = Callable[[Case], Occurrence | bool | None]


class Rules(Generic[Case]):
    def __init__(self) -> None:
        self._rules: list[tuple[Reason, Rule[Case]]] = []

    def withhold(self, reason: Reason) -> Callable[[Rule[Case]], Rule[Case]]:
        def register(rule: Rule[Case]) -> Rule[Case]:
            self._rules.append((reason, rule))
            return rule

        return register

    def suppression(self, case: Case, occurrence: Occurrence) -> Suppression | None:
        """Apply the rules in the order of their definition, and stop at the first that holds."""
        for reason, rule in self._rules:
            if shown := rule(case):
                evidence = (shown if isinstance(shown, Occurrence) else occurrence).evidence
                return Suppression(reason, replace(evidence, rule=rule.__name__))
        return None
