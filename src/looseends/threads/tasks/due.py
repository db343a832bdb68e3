"""From "tonight" and the time at which it was said, to a date."""

import calendar
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_KOREAN_WEEKDAYS = "월화수목금토일"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "a couple of": 2}
_DAYS_IN = {"minute": 0, "hour": 0, "day": 1, "week": 7}
_NEXT_WEEK = re.compile(r"next week|다음 ?주")


def moment_of(timestamp: str | None) -> datetime | None:
    """A client writes UTC, while "tonight" is in the zone of the machine that it ran on."""
    try:
        moment = datetime.fromisoformat(timestamp or "")
        return moment.astimezone() if moment.utcoffset() in (None, timedelta()) else moment
    except (ValueError, OverflowError, OSError):
        return None


def due_date(when: str, said_on: date) -> date | None:
    """Return the last day that the words allow, or None for one as vague as "later"."""
    for pattern, resolve in _FORMS:
        if found := re.search(pattern, when.lower()):
            try:
                return resolve(found, said_on)
            except (ValueError, OverflowError):
                return None
    return None


def _weekday(index: int, found: re.Match[str], today: date) -> date:
    if _NEXT_WEEK.search(found.string):
        return today + timedelta(7 - today.weekday() + index)
    ahead = (index - today.weekday()) % 7
    return today + timedelta(ahead or 7 * found.string.startswith(("next", "by next", "on next")))


def _coming(month: int, day: int, today: date) -> date:
    this_year = date(today.year, month, day)
    return this_year if this_year >= today else date(today.year + 1, month, day)


def _end_of_month(today: date, ahead: int) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    return date(year, month + 1, calendar.monthrange(year, month + 1)[1])


_FORMS: list[tuple[str, Callable[[re.Match[str], date], date]]] = [
    (r"\d{4}-\d\d-\d\d", lambda found, _: date.fromisoformat(found[0])),
    (
        rf"\b({'|'.join(_MONTHS)})[a-z]* (\d\d?)",
        lambda found, today: _coming(_MONTHS.index(found[1]) + 1, int(found[2]), today),
    ),
    (r"(\d\d?)월 ?(\d\d?)일", lambda found, today: _coming(int(found[1]), int(found[2]), today)),
    ("|".join(_WEEKDAYS), lambda found, today: _weekday(_WEEKDAYS.index(found[0]), found, today)),
    (
        r"([월화수목금토일])요일",
        lambda found, today: _weekday(_KOREAN_WEEKDAYS.index(found[1]), found, today),
    ),
    (r"모레", lambda _, today: today + timedelta(2)),
    (r"tomorrow|내일", lambda _, today: today + timedelta(1)),
    (
        rf"in (\d{{1,3}}|{'|'.join(_NUMBERS)}) ({'|'.join(_DAYS_IN)})",
        lambda found, today: (
            today + timedelta((_NUMBERS.get(found[1]) or int(found[1])) * _DAYS_IN[found[2]])
        ),
    ),
    (r"week|eow|주", lambda found, today: _weekday(6, found, today)),
    (r"next month|다음 ?달", lambda _, today: _end_of_month(today, 1)),
    (r"this month|end of (?:the )?month|eom|월말|이번 ?달", lambda _, today: _end_of_month(today, 0)),
    (
        r"tonight|today|this (?:morning|afternoon|evening)|end of (?:the )?day|eod|noon|midnight"
        r"|\d ?[ap]m|\d:\d\d|after (?:lunch|dinner|work)|오늘|이따|\d시",
        lambda _, today: today,
    ),
]
