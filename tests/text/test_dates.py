from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from looseends.errors import LooseEndsError
from looseends.text.dates import AmbiguousDateError, certain_date_in, date_in


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-04",
        "2025-3-4",
        "2025-03-04T10:00:00Z",
        "2025/03/04",
        "2025.03.04",
        "2025. 3. 4.",
        "notes/20250304-standup.md",
        "standup_2025_03_04.md",
        "March 4, 2025",
        "Tuesday, Mar. 4th 2025",
        "4 Mar 2025",
        "the 4th of March, 2025",
        "04-Mar-2025",
        "2025-Mar-04",
        "2025년 3월 4일에",
        "4 March 2025, revised 2025-06-01",
        "2025-02-30, or rather 2025-03-04",
        "2025-03-04, not 05/06/2025",
    ],
)
def test_the_first_whole_date_is_read(text):
    assert date_in(text) == date(2025, 3, 4)


@pytest.mark.parametrize(
    ("text", "day"), [("25/03/2025", 25), ("03/25/2025", 25), ("25.03.2025", 25), ("03/03/2025", 3)]
)
def test_the_year_may_come_last_when_there_is_one_reading(text, day):
    assert date_in(text) == date(2025, 3, day)


@pytest.mark.parametrize(
    "text",
    [
        *("", "March 2025", "March 4", "2025-13-01", "YYYY-MM-DD", "31/31/2025", "dismay 4, 2025"),
        *("v2025.3.4", "1.2025.3.4", "120250304", "ab20250304cd", "#20250304", "0001-02-30"),
    ],
)
def test_parts_of_dates_and_other_numbers_are_not_dates(text):
    assert date_in(text) is None


def test_two_readings_are_refused():
    with pytest.raises(AmbiguousDateError, match=r"03/04/2025.*YYYY-MM-DD") as raised:
        date_in("Date: 03/04/2025")
    assert isinstance(raised.value, LooseEndsError)
    assert certain_date_in("03/04/2025, then 2025-05-06") is None


@given(st.dates())
def test_every_iso_date_is_read(day):
    assert date_in(f"on {day}.") == day
