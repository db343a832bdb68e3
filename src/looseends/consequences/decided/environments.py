"""Which environment a line is about: production, staging and so on."""

import re
from collections.abc import Iterator

from looseends.consequences.files.document import Occurrence
from looseends.text import markup
from looseends.text.environments import ENVIRONMENTS
from looseends.text.words import without_possessive

_FARTHEST_PARENT = 200  # lines
_SECTION = re.compile(r"\[+([^][]+)\]+\s*$")
_PARENT = re.compile(r"""[\s-]*["']?([\w.-]+)["']?\s*[:=]\s*(?:[{\[]|&\w+)?\s*(?:#.*)?$""")


def words_in(text: str) -> list[str]:
    """Split `rollbackWindow`, `ROLLBACK_WINDOW` and "rollback window" alike, in any script."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return [without_possessive(word) for word in re.findall(r"[^\W_]+", spaced)]


def environment_at(occurrence: Occurrence) -> str | None:
    """Return the environment named by the line, else by the keys or headings above it, else by the path."""
    document = occurrence.document
    if document.is_prose:
        texts = [occurrence.line, occurrence.passage, *reversed(occurrence.headings)]
    else:
        line = document.code[occurrence.start - len(occurrence.before) : occurrence.end]
        texts = [line, *parents_of(occurrence)]
    for text in (*texts, *reversed(document.path.split("/"))):
        if named := {ENVIRONMENTS[word] for word in words_in(text) if word in ENVIRONMENTS}:
            return " and ".join(sorted(named))
    return None


def parents_of(occurrence: Occurrence) -> Iterator[str]:
    """Yield the keys and the section that a line of config stands under, nearest first."""
    lines = occurrence.document.lines
    depth = markup.indentation(lines[occurrence.index][:300])
    for index in range(occurrence.index - 1, max(-1, occurrence.index - _FARTHEST_PARENT), -1):
        line = lines[index][:300].rstrip()
        if section := _SECTION.match(line):
            yield section[1]
            return
        if line and markup.indentation(line) < depth and not line.lstrip().startswith("#"):
            depth = markup.indentation(line)
            yield from (parent[1] for parent in [_PARENT.match(line)] if parent)
