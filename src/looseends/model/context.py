"""Items as a hook sees them: worded in advance, with what calls for each.

Hooks import this, so it does without dataclasses, enum and typing.
"""

from collections.abc import Mapping, Sequence

TASK = "loop"
DECISION = "decision"
FINDING = "consequence"
KEEP = "keep"
REJECTED = "rejected"
LESSON = "lesson"

HINT = 0.0
"""The weight of a word that only goes with one of the item's. However many, such words are never enough."""

Citation = tuple[str, int, str]
"""A path, a line number, and what that line said."""


class ContextItem:
    def __init__(
        self,
        id: str,
        kind: str,
        sentence: str,
        rank: float = 0,
        *,
        terms: Mapping[str, float] | None = None,
        triggers: Sequence[Sequence[str]] = (),
        paths: Sequence[str] = (),
        command: str | None = None,
        mention: str | None = None,
        citations: Sequence[Citation] = (),
        subject: str = "",
        revival: tuple[str, str, int] | None = None,
        extra_keys: Sequence[str] = (),
        is_low_stakes: bool = False,
    ) -> None:
        self.id = id
        self.kind = kind
        self.sentence = sentence
        self.rank = rank
        """Among equals, the lowest comes first."""
        self.terms = terms or {}
        """How much each word of a prompt speaks for it."""
        self.triggers = triggers
        """An event that has all the keys of any one of these names it."""
        self.paths = paths
        """Regular expressions for the files that it concerns."""
        self.command = command
        """A regular expression for the commands that it concerns."""
        self.mention = mention
        """It concerns any file that has this name in it."""
        self.citations = citations
        self.subject = subject
        """The name that its citations are cited for."""
        self.revival = revival
        """A path, a name and a count: if the file has the name more often, the retired thing is back."""
        self.extra_keys = extra_keys
        """Further keys that find it, so that its expressions can be tried."""
        self.is_low_stakes = is_low_stakes

    @property
    def label(self) -> str:
        """A decision that is rejected later is news again."""
        return f"{self.id}-{self.kind}"

    @property
    def keys(self) -> set[str]:
        return {*self.terms, *(trigger[0] for trigger in self.triggers), *self.extra_keys}
