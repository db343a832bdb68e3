"""Splits a file that holds many decisions into its entries."""

import re
from collections import defaultdict
from collections.abc import Iterator

from looseends.decisions.records.fields import cells_of
from looseends.decisions.records.headings import read_heading
from looseends.decisions.records.outline import Section
from looseends.decisions.records.page import Page
from looseends.decisions.records.roles import Role, role_of
from looseends.text.dates import first_date

_LINK_TO_A_RECORD = re.compile(r"\]\((?!https?:)[^()\s]{0,300}\d[^()\s]{0,300}\.(?:md|rst|adoc)\)")


def entries_in(file: Section, *, is_log: bool) -> list[Page]:
    """Return the entries. Unless `is_log`, at least two must have both a status and a decision."""
    levels: dict[int, list[Page]] = defaultdict(list)
    for parent in file.walk():
        day = read_heading(parent.heading).date
        for section in parent.children:
            if role_of(section.heading) or _LINK_TO_A_RECORD.search(section.heading):
                continue
            page = Page(section, date_above=day)
            if page.first(Role.STATUS, Role.DECISION) or (is_log and _is_labelled(page)):
                levels[section.level].append(page)
    # Headings above the entries group them, and headings below are their parts.
    entries = sorted(max(levels.values(), key=_weight, default=[]), key=lambda page: page.line)
    if not is_log:
        complete = [page for page in entries if page.first(Role.STATUS) and page.first(Role.DECISION)]
        return entries if len(complete) > 1 else []
    rows = [Page(row) for section in file.walk() for row in _rows(section)]
    return entries if len(entries) > 1 or not rows else rows


def _is_labelled(page: Page) -> bool:
    return bool(page.heading.number or page.heading.is_dated or page.first(Role.DATE, Role.ACCEPTED))


def _weight(entries: list[Page]) -> tuple[int, int, int]:
    stated = sum(bool(page.first(Role.STATUS)) + bool(page.first(Role.DECISION)) for page in entries)
    return stated * (len(entries) > 1), len(entries), entries[0].line


def _rows(section: Section) -> Iterator[Section]:
    """Yield, as if it had a heading, each dated bullet and each row of a table with a column of decisions."""
    columns: list[str] = []
    for number, line in enumerate(section.lines, section.first_line):
        if not line.startswith("|"):
            columns = []
            day = first_date(line[:40]) if line.startswith(("- ", "* ")) else None
            if day and not line[: day.start].strip("-*[( ") and not _LINK_TO_A_RECORD.search(line):
                text = line[2:].replace("**", "")
                yield Section(text, 1, number, [f"Decision: {text}"])
        elif not columns:
            columns = cells_of(line)
        elif line.strip("|-: ") and (row := _row(dict(zip(columns, cells_of(line), strict=False)), number)):
            yield row


def _row(cells: dict[str, str], line: int) -> Section | None:
    by_role = {role_of(column): cell for column, cell in cells.items()}
    title, first = by_role.get(Role.TITLE) or by_role.get(Role.DECISION), next(iter(cells.values()))
    # A row that links to its record is an index.
    if not title or _LINK_TO_A_RECORD.search(f"{first} {title}"):
        return None
    number = first.strip("*` ")
    heading = f"{number}: {title}" if re.fullmatch(r"[A-Z]{0,5}-?\d{1,5}", number) else title
    return Section(heading, 1, line, [f"{column}: {cell}" for column, cell in cells.items()])
