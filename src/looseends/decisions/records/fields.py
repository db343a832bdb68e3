"""Named values in front matter, headers, bullets and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from looseends.decisions.records.roles import Role, role_of
from looseends.text.front_matter import entries_in

_LABELLED = re.compile(
    r"[\W_]{0,12}+(?P<key>[^\W\d_][\w ()/&-]{0,40}?)[*_`\"]{0,3} ?(?:::?|：| = )"
    r"(?:[*_]{1,3}(?= |$)|\*\*)?(?P<value>.*)"
)
_BOLD_LABEL = re.compile(r"[-*> ]{0,4}?(?:\*\*|__)(?P<key>[^*_]{1,30})(?:\*\*|__)(?: [-–—])?(?P<value>.*)")
_NEXT_ON_THE_LINE = re.compile(
    r" [|·•/] (?=[*_]{0,2}\w[\w ]{0,20}[*_]{0,2}:)| (?=\*\*\w[\w ]{0,20}(?::\*\*|\*\*:))|<br ?/?>"
)
_TABLE_RULE = re.compile(r"[-+|:= ]+")
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>")
_TAG = re.compile(
    r"</?(?:t[rdh]|table|tbody|thead|b|i|em|strong|span|p|div|font|mark|code|sub|small)\b[^<>]*>"
)
_BADGE = re.compile(r"shields\.io/badge/status-([a-z_]+)", re.IGNORECASE)


@dataclass
class Field:
    role: Role | None
    lines: list[str]

    @property
    def value(self) -> str:
        return "\n".join(self.lines).strip()


def fields_in(lines: Sequence[str]) -> list[Field]:
    """Return the fields that have a role, in order. A value runs on until a blank line or the next field."""
    fields: list[Field] = []
    running: Field | None = None
    for line in _with_tables_as_labels(lines):
        if badge := _BADGE.search(line):
            fields.append(Field(Role.STATUS, [badge[1].replace("_", " ")]))
        elif labelled := _labelled(line):
            fields += labelled
            running = labelled[-1]
        elif running and line.strip():
            running.lines.append(line)
        elif running and any(running.lines):
            running = None
    return [field for field in fields if field.role]


def front_matter_fields(lines: Sequence[str]) -> list[Field]:
    roles = ((role_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", entry.key)), entry) for entry in entries_in(lines))
    return [Field(role, [entry.text]) for role, entry in roles if role]


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def _labelled(line: str) -> list[Field]:
    fields: list[Field] = []
    for part in _NEXT_ON_THE_LINE.split(line):
        found = _LABELLED.fullmatch(part)
        if found and not found["value"].startswith("//") and not found["key"].endswith(("xref", "link")):
            role = role_of(found["key"])
            if role or len(found["key"].split()) <= 3:
                fields.append(Field(role, [found["value"].strip()]))
        elif (found := _BOLD_LABEL.fullmatch(part)) and (role := role_of(found["key"])):
            fields.append(Field(role, [found["value"].strip()]))
    return fields


def _with_tables_as_labels(lines: Sequence[str]) -> Iterator[str]:
    rows: list[list[str]] = []
    for line in [*lines, ""]:
        line = _TAG.sub("", _HTML_CELL.sub("|", line))
        if ("|" in line and _TABLE_RULE.fullmatch(line)) or line.startswith(("+-", "+=")):
            continue
        if line.lstrip().startswith("|") or (" | " in line and ":" not in line):
            rows.append(cells_of(line))
            continue
        yield from _labels(rows)
        rows = []
        # The two other tables of reStructuredText: nested bullets, and aligned columns.
        if found := re.fullmatch(r" *+\* - (.*)", line):
            line = f"{found[1]}:"
        elif (found := re.fullmatch(r"(\w+(?: \w+)?) {2,}+(.*)", line)) and role_of(found[1]):
            line = f"{found[1]}: {found[2]}"
        yield line


def _labels(rows: list[list[str]]) -> Iterator[str]:
    """Turn a table into `key: value` lines, whether its keys run across or down."""
    if rows and all(len(row) == 1 for row in rows):
        cells = [row[0] for row in rows]
        pairs = list(zip(cells[::2], cells[1::2], strict=False))
    elif len(rows) == 2 and _has_keys_across(*rows):
        pairs = list(zip(*rows, strict=False))
    else:
        pairs = [(row[0], row[1]) for row in rows if len(row) > 1]
    for key, value in pairs:
        yield from (f"{key.strip('*_: ')}: {value}", "")


def _has_keys_across(first: list[str], second: list[str]) -> bool:
    """Tell `| Status | Date |` from `| Status | Accepted |`."""
    keys = (Role.STATUS, Role.DATE)
    if role_of(second[0]) in keys:
        return False
    return len(first) > 2 or role_of(first[-1]) in keys
