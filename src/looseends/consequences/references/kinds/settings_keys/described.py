"""The keys that prose names: as a dotted path, or bare, in a heading, a table, a list or a sentence."""

import re
from collections.abc import Iterator

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.references.kinds.settings_keys.tables import SETTINGS_WORDS
from looseends.consequences.references.kinds.settings_keys.written import Key

_NAME = r"[A-Za-z_][\w-]*+"
_STEPS_BEFORE = re.compile(rf"(?<![\w./-])(?:(?:{_NAME}|<\w+>|\*)(?:\[\w*\])?\.)+$")
_STEP_AFTER = re.compile(rf"(?:\[\w*\])?\.({_NAME})(?![/(])")
_BRACKETED = re.compile(rf"(?<![\w\]])\[\[?({_NAME}(?:\.{_NAME})*)\]\]?(?![(\[])")
_LEADING = re.compile(rf"\s*+(?:[-*+|]|#++)?\s*+[*`]*+({_NAME})(?:[*`]|\s*+(?:\||$))")


def key_at(occurrence: Occurrence) -> Key | None:
    """Return the key that a word names by a dotted path, as `pool_size` does in `database.pool_size`."""
    before, child = _STEPS_BEFORE.search(occurrence.before[-200:]), _STEP_AFTER.match(occurrence.after)
    is_marked = (
        occurrence.code_span or not occurrence.is_running_text or re.search("[_A-Z-]", occurrence.text)
    )
    is_other_text = occurrence.precedes(r"[/(]") or (not before and occurrence.follows(r"[./]$"))
    if not (before or child) or not is_marked or is_other_text:
        return None
    steps = re.sub(r"\[\w*\]", "", before[0]).split(".")[:-1] if before else []
    steps = steps[1:] if len(steps) > 1 and steps[0] in SETTINGS_WORDS else steps
    return Key((*steps, occurrence.text), occurrence, children=[child[1]] if child else ())


def attribute_at(occurrence: Occurrence) -> Key | None:
    """Return the key that code reaches through the settings object, as in `app.settings.database.url`."""
    before = _STEPS_BEFORE.search(occurrence.before[-200:])
    steps = before[0].split(".")[:-1] if before else []
    starts = [at + 1 for at, step in enumerate(steps) if step in SETTINGS_WORDS]
    return Key((*steps[starts[-1] :], occurrence.text), occurrence) if starts else None


def bare_keys_at(occurrence: Occurrence) -> Iterator[Key]:
    """Yield the word as a key of each section that the text around it may be about."""
    if occurrence.region is not Region.PROSE or occurrence.follows(r"[./$-]$"):
        return
    leading = _LEADING.match(occurrence.document.lines[occurrence.index][:300])
    is_entry = leading is not None and leading.start(1) == len(occurrence.before)
    span = re.match(rf"\[*({_NAME})\]*\s*(?:[=:]|$)", occurrence.code_span or "")
    if not (span and span[1] == occurrence.text) and not (is_entry and occurrence.is_reference_entry):
        return
    siblings = _entries_beside(occurrence) - {occurrence.text} if is_entry else set()
    titles = occurrence.headings[:-1] if occurrence.is_heading else occurrence.headings
    named = _BRACKETED.findall(occurrence.passage) or re.findall(_NAME, " ".join(titles[-1:]))
    for section in named:
        path = section.split(".")
        yield Key(
            (*(path[:-1] if path[-1] == occurrence.text else path), occurrence.text), occurrence, siblings
        )
    yield Key((occurrence.text,), occurrence, siblings)


def _entries_beside(occurrence: Occurrence) -> set[str]:
    """Return the names that open the other rows and items of a section, or the headings beside a heading."""
    document = occurrence.document
    lines = _headings_beside(document, occurrence.index) if occurrence.is_heading else None
    found = (
        _LEADING.match(document.lines[at][:300]) for at in lines or document.section_at(occurrence.index)
    )
    return {one[1] for one in found if one}


def _headings_beside(document: Document, index: int) -> list[int]:
    parents = document.headings_over(index)[:-1]
    return [one.line for one in document.layout.headings if document.headings_over(one.line)[:-1] == parents]
