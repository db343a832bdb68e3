"""One reader of dates serves promises, `keep --until` and keeps in the tree."""

from datetime import date, timedelta

import pytest

from looseends import read_thread
from looseends.text.dates import deadline_in

WEDNESDAY = date(2026, 12, 30)


@pytest.mark.parametrize(
    ("promise", "due"),
    [
        ("I'll send the report by March 5, 2028.", "2028-03-05"),
        ("I'll send the report by Sunday, 5 March 2028.", "2028-03-05"),
        ("I'll send the report by 2028/03/05.", "2028-03-05"),
        ("I'll send the report by the end of Q2 2028.", "2028-06-30"),
        ("I'll send the report the day after tomorrow.", "2027-01-01"),
        ("By 15 January I'll send the report.", "2027-01-15"),
        ("I'll send the report by the 15th of January.", "2027-01-15"),
        ("I'll send the report by the end of February.", "2027-02-28"),
        ("I'll send the report by 5pm tomorrow.", "2026-12-31"),
        ("I'll send the report on Thursday next week.", "2027-01-07"),
        ("I'll send the report by 03/04/2028.", None),
        ("I'll send the report in a few weeks.", None),
        ("2028년 3월 5일까지 보고서 보낼게요.", "2028-03-05"),
        ("내일모레 보고서 보낼게요.", "2027-01-01"),
        ("3월 말까지 보고서 보낼게요.", "2027-03-31"),
    ],
)
def test_a_promise_is_due_when_it_says(promise, due):
    [loop] = read_thread([{"speaker": "ann", "text": promise}]).open_loops
    assert deadline_in(loop.when, WEDNESDAY) == (due and date.fromisoformat(due))


def stored_end(le, until):
    id_ = le.json("keep", "old_name", "--reason", "still called", "--until", until)["id"]
    return le.json("why", id_)["events"][0]["until"]


@pytest.mark.parametrize(
    ("until", "end"),
    [
        ("2020-Mar-05", "2020-03-05"),
        ("31 March 2027", "2027-03-31"),
        ("20270331", "2027-03-31"),
        ("2027-Q1", "2027-03-31"),
        ("2027년 3월 31일", "2027-03-31"),
        ("v2.0", "v2.0"),
        ("2024.1", "2024.1"),
        ("mayfly-3", "mayfly-3"),
        ("2027-03-31-rc1", "2027-03-31-rc1"),
    ],
)
def test_a_keep_ends_on_a_day_or_with_a_tag(le, until, end):
    assert stored_end(le, until) == end


@pytest.mark.parametrize("until", ["tomorrow", "내일"])
def test_a_keep_can_end_tomorrow(le, until):
    assert stored_end(le, until) == str(date.today() + timedelta(1))


@pytest.mark.parametrize("until", ["2020-Mar-45", "2027-02-30", "03/04/2027", "Mar-45", "the big launch", ""])
def test_what_only_looks_like_a_date_is_refused(le, until):
    assert "neither a date nor a tag" in le.refuses("keep", "old_name", "--reason", "x", "--until", until)


@pytest.mark.parametrize(("until", "is_said"), [("v2.0", True), ("v1.0", False), ("2999-01-01", False)])
def test_a_tag_that_does_not_exist_yet_is_said_to_be_one(repo, le, until, is_said):
    repo.commit({"a.md": "a"})
    repo.git("tag", "v1.0")
    done = le.run("keep", "old_name", "--reason", "still called", "--until", until)
    assert (done.status, "is read as a tag" in done.err) == (0, is_said)
