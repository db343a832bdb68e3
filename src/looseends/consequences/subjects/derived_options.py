"""Finding flags and subcommands that a parser derives from fields, and the code never spells out."""

from collections.abc import Iterator
from functools import lru_cache

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.rules import Doubt
from looseends.consequences.subjects.code_usage import code_occurrences, source_occurrences
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind, Suppression
from looseends.text import identifiers

DERIVED = Doubt(
    "derived_from_a_field",
    Reason.DERIVED_NAME,
    "the code may derive it from a field or a string",
    is_serious=True,
)
# Libraries that make options from fields, and the ways in which code puts a flag together.
_DERIVING = ("typer", "fire.Fire", "clap", "structopt", "kong", "tyro", "meow", "minimist", "parseArgs")
_JOINING = ('"--" +', "'--' +", "--{", "--${", "--%s")


def sources(project: Project, name: str) -> Iterator[Document]:
    holders = project.tree.holding(name)
    return (found for found in holders if found.role in (Role.SOURCE, Role.FOREIGN) and not found.historical)


def declaration_in(project: Project, document: Document, name: str, kind: SubjectKind) -> Suppression | None:
    declarations = project.outlines.named(document.path, document.blob, name, [kind])
    return Suppression(Reason.RETURNED, document.evidence(declarations[0].first)) if declarations else None


def quoted(project: Project, name: str) -> Iterator[Occurrence]:
    """Yield each string in the code that is the name and nothing else."""
    occurrences = source_occurrences(project, name, Role.FOREIGN)
    return (found for found in occurrences if found.is_between("\"'`", "\"'`=,"))


def field_for(project: Project, name: str) -> Occurrence | None:
    """Return a field or function from which a library could derive the name."""
    spellings = identifiers.spellings(identifiers.parts(name)) - {name.upper(), name}
    for spelling in sorted(spellings | {name.replace("-", "_")}):
        for document in filter(derives_names, sources(project, spelling)):
            if occurrence := next(code_occurrences(document, spelling), None):
                return occurrence

    return None


@lru_cache(maxsize=1024)
def derives_names(document: Document) -> bool:
    text = document.text
    joins_flags = any(map(text.__contains__, _JOINING))
    return joins_flags or any(identifiers.contains(text, library) for library in _DERIVING)
