"""Reads dates as people write them. The forms are data, in `cues/*/dates.toml`.

A form's groups give a `year`, `month` and `day`, or `one` and `other` where either may be the month.
Without a day, a date means the last day of its month, `quarter`, `half` or year. The other groups count
from today.
"""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from looseends.errors import LooseEndsError
from looseends.text.cues import Cues, Language

_CUES = Cues("dates", flags=re.IGNORECASE | re.ASCII)
_ABSOLUTE = ("whole_day", "period", "whole_year", "without_a_year")
_SUNDAY = 6

_Groups = dict[str, str]


class DateError(LooseEndsError):
    """A date that has to be corrected, as a guess would put things in the wrong order."""


class InvalidDateError(DateError):
    def __init__(self, written: str) -> None:
        super().__init__(f"{written[:60]!r} is not a date. Write it as YYYY-MM-DD.")


class AmbiguousDateError(DateError):
    def __init__(self, written: str) -> None:
        super().__init__(f"The date {written} could put the day or the month first. Write it as YYYY-MM-DD.")


class WrittenDate(NamedTuple):
    text: str
    start: int
    end: int
    readings: set[date]
    """Two for 03/04/2025, and none for 30 February or where the year is not known."""

    @property
    def day(self) -> date | None:
        return min(self.readings) if len(self.readings) == 1 else None


def first_date(text: str) -> WrittenDate | None:
    """Return the first date that has a year, a month and a day, ambiguous or not."""
    found = (_written(match, None) for form in _CUES.forms("whole_day") for match in form.finditer(text))
    return min((one for one in found if one.readings), key=lambda one: one.start, default=None)


def certain_date_in(text: str) -> date | None:
    found = first_date(text)
    return found.day if found else None


def date_in(text: str) -> date | None:
    """As `certain_date_in`, but raise `AmbiguousDateError` for a date that has two readings."""
    found = first_date(text)
    if found and not found.day:
        raise AmbiguousDateError(found.text)
    return found.day if found else None


def is_only_a_date(line: str) -> bool:
    found = first_date(line) if len(line) < 40 else None
    return found is not None and not any(map(str.isalnum, line.replace(found.text, "")))


def deadline_in(phrase: str, today: date) -> date | None:
    """Return the last day that a phrase such as "by Friday" allows. None means vague or ambiguous."""
    found = next(filter(None, (form.search(phrase) for form in _forms(*_ABSOLUTE, "relative"))), None)
    return _written(found, today).day if found else None


def deadline_at_start(text: str, today: date | None = None) -> WrittenDate | None:
    """Return the deadline that opens the text. Without `today`, "Friday" is none and "March" is unclear."""
    starts = dict.fromkeys([0, _end_of("lead_in", text, 0)])
    forms = _forms(*_ABSOLUTE, *(["relative"] if today else []))
    found = next(filter(None, (form.match(text, start) for form in forms for start in starts)), None)
    if found is None:
        return None
    end = _end_of("tail", text, found.end())
    return _written(found, today)._replace(text=text[:end].strip(), start=0, end=end)


def looks_like_a_date(text: str) -> bool:
    return _CUES.pattern("date_like").fullmatch(text) is not None


def date_pattern(language: Language) -> str:
    """Return a pattern, without groups, for a day or a period in another topic's language."""
    own = next(one for one in _CUES.languages if one.code == language.code)
    forms = "|".join(own.bounded(name, own.source(name)) for name in _ABSOLUTE if name != "whole_year")
    return re.sub(r"\(\?P<\w+>", "(?:", f"(?i:{forms})")


def moment_of(timestamp: str | None) -> datetime | None:
    """Return an ISO 8601 time in the local zone. Clients write UTC, but "tonight" is local."""
    try:
        moment = datetime.fromisoformat(timestamp or "")
        return moment.astimezone() if moment.utcoffset() in (None, timedelta()) else moment
    except (ValueError, OverflowError, OSError):
        return None


def _forms(*names: str) -> Iterator[re.Pattern[str]]:
    return (form for name in names for form in _CUES.forms(name))


def _end_of(cue: str, text: str, start: int) -> int:
    found = _CUES.pattern(cue).match(text, start)
    return found.end() if found else start


def _written(found: re.Match[str], today: date | None) -> WrittenDate:
    groups = {name: text for name, text in found.groupdict().items() if text}
    orders = [("one", "other"), ("other", "one")] if "one" in groups else []
    readings = set()
    for reading in [groups | {"month": groups[month], "day": groups[day]} for month, day in orders] or [
        groups
    ]:
        with suppress(ValueError, OverflowError):
            if "year" in reading:
                readings.add(_last_day(reading, int(reading["year"])))
            elif today:
                readings.add(_counted_from(today, reading))
    return WrittenDate(found[0], *found.span(), readings)


def _last_day(groups: _Groups, year: int) -> date:
    month = 3 * int(groups.get("quarter", 0)) or 6 * int(groups.get("half", 2))
    if name := groups.get("month"):
        month = _number(name[:3])
    return date(year, month, int(groups.get("day") or calendar.monthrange(year, month)[1]))


def _counted_from(today: date, groups: _Groups) -> date:
    if groups.keys() & {"month", "quarter"}:
        this_year = _last_day(groups, today.year)
        return this_year if this_year >= today else _last_day(groups, today.year + 1)
    if groups.keys() & {"this_month", "next_month"}:
        year, month = divmod(today.year * 12 + today.month - 1 + ("next_month" in groups), 12)
        return _last_day({"month": str(month + 1)}, year)
    if groups.keys() & {"weekday", "this_week", "next_week"}:
        ahead = (_number(groups["weekday"]) if "weekday" in groups else _SUNDAY) - today.weekday()
        return today + timedelta(
            ahead + 7 if "next_week" in groups else ahead % 7 or 7 * ("not_today" in groups)
        )
    return today + timedelta(
        _number(groups.get("count", "1")) * _number(groups.get("unit") or groups.get("days", "0"))
    )


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _numbers()[word.lower()]


@cache
def _numbers() -> dict[str, int]:
    return {word: int(number) for number, words in _CUES.table("numbers") for word in words}
