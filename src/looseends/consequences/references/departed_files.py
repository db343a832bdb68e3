"""What the kinds share whose references lead to files."""

from collections.abc import Sequence

from looseends.consequences.references.kind import Definition, Kind
from looseends.model.scan import Subject, SubjectKind


class FileKind(Kind):
    """Its subjects are those of the search for plain paths, so that one move is one finding."""

    subject_kind, noun = SubjectKind.PATH, "file"
    is_of_files = True

    def defines(self, path: str) -> bool:
        return True

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [""]

    def subject(self, lost: Definition) -> Subject:
        return Subject(lost.name, self.subject_kind)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        return f"moved `{lost.name}` to `{replacement}`" if replacement else f"deleted `{lost.name}`"
