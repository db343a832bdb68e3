"""What a file declares: by its syntax tree, by the conventions of libraries, or as a manifest."""

from typing import NamedTuple

from looseends.model.scan import SubjectKind


class Declaration(NamedTuple):
    name: str
    kind: SubjectKind
    scope: str
    first: int
    """The index of the line that holds the name."""
    last: int
