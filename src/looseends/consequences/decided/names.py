"""Where the tree names a thing that a decision retired."""

import re

from looseends.consequences.files.document import Occurrence
from looseends.consequences.project import Project
from looseends.model.retirements import Retirement
from looseends.model.scan import Subject, SubjectKind
from looseends.text import identifiers

# The spelling alone decides, so that a finding's id does not change with the tree.
_SHAPES = (
    (r"--?\w.*", SubjectKind.FLAG),
    (r"[A-Z]\w*(?: [A-Z]\w*)+", SubjectKind.TOOL),
    (r".* .*|.*[^ -~].*", SubjectKind.TERM),
    (r"(?:@[\w.-]+/)?[a-z][a-z\d-]*", SubjectKind.DEPENDENCY),
    (r"[A-Z]\w*\.js", SubjectKind.TOOL),
    (
        r".*/.*|\..*|.*\.(?:py|[jt]sx?|go|rs|rb|java|sh|md|rst|txt|ya?ml|toml|json|ini|cfg|h|c|cpp)",
        SubjectKind.PATH,
    ),
    (r"[A-Z\d]+(?:_[A-Z\d]+)+", SubjectKind.ENV),
    (r".*\..*", SubjectKind.CONFIG_KEY),
    (r".*_.*|[a-z].*|(?:[A-Z][a-z]+){3,}", SubjectKind.SYMBOL),
)
_PRODUCTS = (SubjectKind.TOOL, SubjectKind.DEPENDENCY, SubjectKind.TERM)


def subject_of(retirement: Retirement) -> Subject:
    name = retirement.name
    kind = next((kind for shape, kind in _SHAPES if re.fullmatch(shape, name)), SubjectKind.TOOL)
    return Subject(name, kind)


def occurrences_of(project: Project, subject: Subject) -> list[Occurrence]:
    """Find an identifier as spelled, and a product in any spelling: `SQLite`, `sqlite3`, `SQLITE_PATH`."""
    name = subject.name
    if subject.kind not in _PRODUCTS and not re.fullmatch(r"[A-Z][A-Za-z]+", name):
        return project.occurrences(name)
    spelled = "[ _-]?".join(map(re.escape, re.split(r"[ _-]", name)))
    ending = r"\d*" if name[-1].isalpha() else ""
    pattern = re.compile(rf"(?<![A-Za-z\d])(?i:{spelled}){ending}s?(?![A-Za-z\d])")
    longest = max(re.findall(r"[A-Za-z\d]+", name), key=len, default="")
    return [
        Occurrence(document, *found.span())
        for document in project.tree.holding_part(longest)
        if project.searches(document)
        for found in pattern.finditer(document.text)
    ]


def is_named_in(text: str, name: str) -> bool:
    """Whether the text has the name in any case, or clipped, as `postgres` is from `PostgreSQL`."""
    parts = identifiers.parts(name)
    is_clipped = len(parts) == 2 and parts[1] in ("sql", "db", "js", "ci", "mq") and len(parts[0]) > 4
    stem = re.escape(parts[0]) if is_clipped else re.escape(name) + ("(?![a-z])" if len(name) < 6 else "")
    return re.search(rf"(?i)(?<![a-z]){stem}", text) is not None
