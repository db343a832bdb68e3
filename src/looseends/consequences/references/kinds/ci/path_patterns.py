"""Patterns in path filters, owners' lists and the like, that matched a file and now match none."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.tree import folders_of
from looseends.consequences.references.departed_files import FileKind
from looseends.consequences.references.kind import Definition, Definitions, Reference
from looseends.consequences.references.kinds.ci.path_filters import patterns_in
from looseends.text.globs import Globs

_MOST_WILDCARDS = 6  # each one multiplies the time that a match can take
_MOST_CHOICES = 32


class PathPatterns(FileKind):
    """A reference's name is the last file that matched. Its detail is the lost folder, or the pattern."""

    def references(self, document: Document) -> Iterator[Reference]:
        tree, departures = self.project.tree, self.project.history.departures
        for written, pattern in patterns_in(document):
            last = _first_match(pattern, departures)
            stem = _stem(pattern)
            is_out_of_sight = stem and tree.exists(f"{stem}/*")  # in a submodule, or behind a link
            if last is None or is_out_of_sight or _first_match(pattern, tree.files):
                continue
            is_gone = bool(stem) and not tree.exists(stem)
            if is_gone or departures[last].edit.new_path:
                doubt = None
            elif re.search(r"[\w-]{2}", re.sub(r"\*\.[\w{},]+$", "", pattern)):
                doubt = "files that match may come again"
            else:
                continue  # `*.md` is there for any file of its type, now or later
            yield Reference(
                last, _narrowed(written, stem), detail=stem if is_gone else written.text, doubt=doubt
            )

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        found = definitions.named(reference.name)
        return found and found._replace(name=reference.detail)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        if lost.name in (lost.path, *folders_of(lost.path)):
            return super().statement(lost, replacement)
        return f"took away `{lost.path}`, the last file that matched `{lost.name}`"

    def replacement(self, lost: Definition, successor: Definition) -> str:
        """Return the folder's new name, if the file kept its place within it."""
        rest = lost.path.removeprefix(lost.name)
        return (
            successor.path.removesuffix(rest) if rest != lost.path and successor.path.endswith(rest) else ""
        )


KINDS = (PathPatterns,)


def _first_match(pattern: str, paths: Iterable[str]) -> str | None:
    stem = _stem(pattern)
    longest = max(re.split(r"\{[^{}]*\}|\[[^\[\]]*\]|[*?/]", pattern), key=len)
    candidates = [path for path in paths if path.startswith(stem) and longest in path]
    if not candidates or len(re.findall(r"\*+", pattern)) > _MOST_WILDCARDS or re.search(r"[($]", pattern):
        return None
    globs = Globs(re.sub(r"\*\*(?=[^/])", "**/*", choice) for choice in _choices(pattern))
    return next(filter(globs.match, candidates), None)


def _choices(pattern: str) -> list[str]:
    """Expand `*.{js,ts}`."""
    choices = [pattern]
    while len(choices) < _MOST_CHOICES and (braces := re.search(r"\{([^{}]*)\}", choices[0])):
        choices = [one.replace(braces[0], part, 1) for one in choices for part in braces[1].split(",")]
    return choices


def _stem(pattern: str) -> str:
    """Return the file or folder that a pattern spells out before its first wildcard."""
    segments = pattern.strip("/").split("/") if "/" in pattern.rstrip("/") else []
    return posixpath.join("", *takewhile(lambda segment: not re.search(r"[*?\[{]", segment), segments))


def _narrowed(written: Occurrence, stem: str) -> Occurrence:
    at = written.text.find(stem) if stem else -1
    return (
        Occurrence(written.document, written.start + at, written.start + at + len(stem))
        if at >= 0
        else written
    )
