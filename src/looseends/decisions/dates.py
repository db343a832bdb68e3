"""Reading a date in the ways that people write one."""

import re
from contextlib import suppress
from datetime import date

from looseends.errors import LooseEndsError

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH_NAME = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?P<year>\d{4})"
_MONTH = r"(?P<month>\d\d?)"
_DAY = r"(?P<day>\d\d?)"
_NTH = rf"{_DAY}(?:st|nd|rd|th)?"
# Without a hyphen or a month's name, only a likely year tells a date from a version or a serial number.
_LIKELY_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NO_VERSION = r"(?<![a-z])(?<!\d\.)"

_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_YEAR}[-‐‑–]{_MONTH}[-‐‑–]{_DAY}",
        rf"{_LIKELY_YEAR}(?P<mark>[/_]){_MONTH}(?P=mark){_DAY}",
        rf"{_NO_VERSION}{_LIKELY_YEAR}\. ?{_MONTH}\. ?{_DAY}(?!\.\d)",
        rf"{_NO_VERSION}(?<!#){_LIKELY_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?=T\d|[^a-z]|$)",
        rf"{_YEAR} ?[년年] ?{_MONTH} ?[월月] ?{_DAY}",
        rf"{_YEAR}[- /]{_MONTH_NAME}[- /]{_NTH}",
        rf"(?<![a-z]){_MONTH_NAME}\.?[- ]{_NTH}(?:, ?|[- ]){_LIKELY_YEAR}",
        rf"{_NTH}(?: of |\.? |[-/]){_MONTH_NAME}\.?,?[- /]{_LIKELY_YEAR}",
        rf"{_NO_VERSION}(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_LIKELY_YEAR}",
    )
]


class DateError(LooseEndsError):
    """A date that has to be corrected, as guessing would put decisions in the wrong order."""


class InvalidDateError(DateError):
    def __init__(self, written: str) -> None:
        super().__init__(f"{written[:60]!r} is not a date. Write it as YYYY-MM-DD.")


class AmbiguousDateError(DateError):
    """A date such as 03/04/2025, which is in March or in April."""

    def __init__(self, written: str) -> None:
        super().__init__(f"The date {written} could put the day or the month first. Write it as YYYY-MM-DD.")
        self.written = written


def date_in(text: str) -> date | None:
    """Return the first whole date in the text. Raise `AmbiguousDateError` if it has two readings."""
    found = first_date(text)
    if found is None:
        return None
    day, *others = _readings(found)
    if others:
        raise AmbiguousDateError(found[0])
    return day


def certain_date_in(text: str) -> date | None:
    """Return the first whole date in the text, unless it has two readings."""
    with suppress(AmbiguousDateError):
        return date_in(text)
    return None


def first_date(text: str) -> re.Match[str] | None:
    """Return the place of the first whole date in the text, ambiguous or not."""
    firsts = (next(filter(_readings, form.finditer(text)), None) for form in _FORMS)
    return min(filter(None, firsts), key=lambda found: found.start(), default=None)


def _readings(found: re.Match[str]) -> set[date]:
    parts = found.groupdict()
    if "one" in parts:
        orders = [(parts["one"], parts["other"]), (parts["other"], parts["one"])]
    else:
        orders = [(parts["month"], parts["day"])]
    readings = set()
    for month, day in orders:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
        with suppress(ValueError):
            readings.add(date(int(parts["year"]), number, int(day)))
    return readings
