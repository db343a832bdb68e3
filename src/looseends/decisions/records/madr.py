"""Writes a decision as a MADR file."""

import re

from looseends.decisions.records.headings import Heading, read_heading
from looseends.decisions.records.recognition import is_placeholder
from looseends.decisions.records.roles import role_of
from looseends.model.decisions import Decision
from looseends.text.decoding import normalized


def as_madr(decision: Decision) -> str:
    """Return a record that `read_records` reads back with the same title, status and date."""
    front_matter = [f"status: {decision.status}"]
    if decision.date:
        front_matter.append(f"date: {decision.date.isoformat()}")
    verdict = decision.verdicts[-1] if decision.verdicts else None
    if verdict:
        front_matter.append(f"decision-makers: {_quoted(verdict.by)}")
    outcome = [decision.statement or decision.title]
    if decision.scope:
        outcome.append(f"This applies in {decision.scope}.")
    if decision.retires:
        retired = ", ".join(f"`{name}`" for name in decision.retires)
        outcome.append(f"Replace {retired} with `{decision.use}`." if decision.use else f"Remove {retired}.")
    blocks = ["\n".join(["---", *front_matter, "---"]), f"# {_heading(decision.title)}"]
    if verdict and verdict.reason:
        blocks += ["## Context and Problem Statement", _prose(verdict.reason)]
    blocks += ["## Decision Outcome", *map(_prose, outcome)]
    return "\n\n".join(blocks) + "\n"


def _heading(title: str) -> str:
    """Spell with character references whatever would be read as markup, a number, a date or a status."""
    light = "".join(char if char.isprintable() and char != "<" else _reference(char) for char in title)
    heavy = "".join(
        char if 0 < position < len(title) - 1 and (char.isalpha() or char == " ") else _reference(char)
        for position, char in enumerate(title)
    )
    readable = (heading for heading in (light, heavy) if _reads_as(heading, title))
    return next(readable, "".join(map(_reference, title)))


def _reads_as(heading: str, title: str) -> bool:
    is_trimmed = heading != normalized(heading).strip() or heading.endswith("#")
    is_special = role_of(heading.partition(":")[0]) or is_placeholder(heading)
    return not is_trimmed and not is_special and read_heading(heading) == Heading(title)


def _reference(char: str) -> str:
    return f"&#{ord(char)};"


def _quoted(text: str) -> str:
    return "'" + " ".join(text.replace("'", "''").split()) + "'"


def _prose(text: str) -> str:
    """Keep the text from opening a section, a fence or a comment."""
    return re.sub(r"(?m)^([ \t]*)(?=#|```|~~~|===|---)", r"\1\\", text.strip()).replace("<!--", "&lt;!--")
