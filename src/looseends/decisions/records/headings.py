"""A record's heading: its title, and the number, date and status written around it."""

import datetime
import re
from dataclasses import dataclass

from looseends.decisions.records.references import id_at_start
from looseends.decisions.records.statuses import status_named
from looseends.model.decisions import Status
from looseends.text.dates import certain_date_in, first_date

_SEPARATOR = r"(?: ?[:.)|·—–]+ ?| -+ )"
_DIGITS = r"(?:[A-Z]{1,10}-)?\d{1,8}[a-z]?"
_NUMBER = re.compile(
    rf"\[?(?:(?i:m?adr|decision(?: record)?|rfc)[-_ ]?#?{_DIGITS}\]?(?:{_SEPARATOR}|[- ])"
    # Any other number needs a separator or a leading zero: "UTF-8 everywhere" has none.
    rf"|(?:[A-Z]{{1,5}}-?|#)?{_DIGITS}(?!\.\d)(?:\] |{_SEPARATOR})|(?:[A-Z]{{1,5}}-)?0\d{{1,7}}[- ])"
)
_KIND = re.compile(rf"(?:adr|decision|architectur(?:e|al) decision record){_SEPARATOR}", re.IGNORECASE)
_LAST_TAG = re.compile(r"(?:[(\[]([^()\[\]]{1,60})[)\]]| [-–—] ([^-–—]{1,60}|[\d-]{10}))$")
_FIRST_TAG = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]:? ")
_ESCAPE = re.compile(r"&#(\d{1,7});|\\([-.#*_\[\]()])")
_LONGEST_DECORATION = 80


@dataclass(frozen=True)
class Heading:
    title: str
    series: str = ""
    number: str = ""
    date: datetime.date | None = None
    status: Status = Status.UNKNOWN
    is_dated: bool = False
    """True for an ambiguous date too."""


def read_heading(written: str) -> Heading:
    text = re.sub(r"\{#[\w-]+\}$|<a [^<>]*>|</a>", "", written).strip()
    if text.startswith("**") and text.endswith("**"):
        text = text[2:-2]
    text, tags = _without_tags(text)
    series = number = ""
    if found := _NUMBER.match(text):
        (series, number), text = id_at_start(text), text[found.end() :]
    elif found := _KIND.match(text):
        text = text[found.end() :]
    text, inner_tags = _without_tags(text.strip())
    tags += inner_tags
    status = next((status for status in map(status_named, tags) if status != Status.UNKNOWN), Status.UNKNOWN)
    dated = next(filter(first_date, tags), "")
    title = _ESCAPE.sub(_unescaped, text.strip() or written)
    return Heading(title, series, number, certain_date_in(dated), status, bool(dated))


def _without_tags(text: str) -> tuple[str, list[str]]:
    """Take a date or a status off either end."""
    tags = []
    if (day := first_date(text[:_LONGEST_DECORATION])) and day.start <= 1:
        tags.append(day.text)
        text = text[day.end :].lstrip("]):.|·—–- ")
    if (found := _FIRST_TAG.match(text)) and _is_tag(found[1]):
        tags.append(found[1])
        text = text[found.end() :]
    found = _LAST_TAG.search(text, max(0, len(text) - _LONGEST_DECORATION))
    if found and _is_tag(tag := found[1] or found[2]):
        tags.append(tag)
        text = text[: found.start()].rstrip()
    return text, tags


def _is_tag(text: str) -> bool:
    day = first_date(text)
    return status_named(text) != Status.UNKNOWN or (day is not None and day.start == 0)


def _unescaped(found: re.Match[str]) -> str:
    return found[2] or (chr(int(found[1])) if int(found[1]) <= 0x10FFFF else found[0])
