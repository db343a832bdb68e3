"""The record that describes one way to declare a name by calling a library."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from looseends.model.scan import SubjectKind


@dataclass(frozen=True)
class Convention:
    name: str
    kind: SubjectKind
    hints: tuple[str, ...]
    """The pattern is tried only on files that hold one of these."""
    source: str
    spell: Callable[[str], str] = str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)


def family(kind: SubjectKind) -> Callable[..., Convention]:
    return lambda name, hints, source, spell=str: Convention(name, kind, tuple(hints.split()), source, spell)
