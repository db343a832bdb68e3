"""Reading when a keep ends: a day, a month, a quarter, a year or a release tag."""

import calendar
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from looseends.consequences import cues

_MONTH_NAMES = "january february march april may june july august september october november december".split()
_MONTHS = [name[:3] for name in _MONTH_NAMES]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_PERIODS = tuple(
    re.compile(rf"(?:at least )?(?:the )?(?:end of )?(?:the )?{source}(?![\w/-]|\.\d)", re.IGNORECASE)
    for source in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?:T[\d:.+Z-]+)?",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}\.? (?:of )?{_MONTH},? {_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)",
        rf"Q(?P<quarter>[1-4])[ /-](?:of )?{_YEAR}",
        rf"{_YEAR}[ /-]?Q(?P<quarter>[1-4])",
        rf"H(?P<half>[12]) {_YEAR}",
        rf"{_YEAR}(?! [a-z]+s\b)",  # not "2000 users"
    )
)
_NO_YEAR = re.compile(rf"(?i)(?:the )?(?:end of )?(?:Q[1-4]|(?:{_DAY} )?(?:{'|'.join(_MONTH_NAMES)}))\b")
_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})")
_KOREAN = re.compile(
    rf"{_YEAR}(?:년|-) ?(?:(?P<month>\d\d?)[월-] ?(?:(?P<day>\d\d?)일?)?|(?P<quarter>[1-4])분기)? ?말? ?까지"
)
_VERSION = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)+|(?<=v)\d+)(?![\w-]|\.\w)")
_CLAUSE = re.compile(r"(?:[^.,;:()\n]|[.,](?=\S| \d{4})|(?<=\b[A-Z][a-z]{2})\.(?= \d)){1,80}")

Tags = Callable[[], Mapping[str, date]]
"""Returns the tags that the standpoint has reached, with their dates."""


class End(NamedTuple):
    text: str
    last_day: date | None
    unclear: bool = False
    """It looks like a date, but names no single day."""

    @property
    def problem(self) -> str | None:
        advice = f"{self.text!r} is not one clear date, so this keep never ends; write YYYY-MM-DD"
        return advice if self.unclear else None


def read_end(sentence: str, tags: Tags) -> End | None:
    if korean := _KOREAN.search(sentence):
        return End(korean[0].removesuffix("까지").strip(), _last_day(korean.groupdict()))
    ends = []
    for cue in cues.pattern("until").finditer(sentence):
        if clause := _CLAUSE.match(re.sub(r"[`*]", "", sentence[cue.end() :]).lstrip(" :=")):
            ends.append(resolve_end(clause[0].strip(), tags))
    return next((end for end in ends if end.last_day or end.unclear), ends[0] if ends else None)


def resolve_end(clause: str, tags: Tags) -> End:
    for period in _PERIODS:
        if match := period.match(clause):
            last_day = _last_day(match.groupdict())
            return End(match[0], last_day, unclear=last_day is None)
    if match := _YEAR_LAST.match(clause):
        one, other, year = match.groups()
        readings = {_last_day({"year": year, "month": m, "day": d}) for m, d in ((one, other), (other, one))}
        readings.discard(None)
        return End(match[0], readings.pop()) if len(readings) == 1 else End(match[0], None, unclear=True)
    if _NO_YEAR.match(clause):
        return End(clause, None, unclear=True)
    released = _release_day(clause, tags()) if re.search(r"[\d-]", clause) else None
    return End(clause, released and released - timedelta(days=1))


def _last_day(fields: Mapping[str, str | None]) -> date | None:
    year, name = int(fields["year"] or 0), (fields.get("month") or "").lower()
    if name:
        month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
    else:
        month = 3 * int(fields.get("quarter") or 0) or 6 * int(fields.get("half") or 2)
    with suppress(ValueError):
        return date(year, month, int(fields.get("day") or calendar.monthrange(year, month)[1]))
    return None


def _release_day(clause: str, tags: Mapping[str, date]) -> date | None:
    """Return when the named release came out, or a later one if that number was skipped."""
    named = [tags[word] for word in clause.split() if word in tags and re.search(r"[\d-]", word)]
    if named:
        return min(named)
    wanted = _VERSION.search(clause)
    # "until Python 3.9" and "until v2 of the parser" speak of somebody else's versions.
    if wanted is None or not re.fullmatch(
        r"(?i)(?:(?:the|after|release|version|tag|we|ship) )*", clause[: wanted.start()]
    ):
        return None
    if clause[wanted.end() :].startswith(" of "):
        return None
    versions = ((match[1], day) for tag, day in tags.items() if (match := _VERSION.fullmatch(tag)))
    return min((day for version, day in versions if _numbers(version) >= _numbers(wanted[1])), default=None)


def _numbers(version: str) -> tuple[int, ...]:
    return (*map(int, version.split(".")), 0, 0)[:3]
