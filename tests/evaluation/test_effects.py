"""What came of deliveries, as `effects` counts it."""

import json
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest
from agents import Agent

DAY = 86400


def folder_of(repo):
    return repo.root / ".git" / "looseends" / "deliveries"


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%SZ")


def log(repo, *rows):
    folder_of(repo).mkdir(parents=True, exist_ok=True)
    with (folder_of(repo) / "2000-01-01.jsonl").open("a") as stream:
        stream.writelines(f"{json.dumps(row)}\n" for row in rows)


def told(item, hours, session=None, kind="loop", trigger="start", **more):
    where = {
        "time": hours_ago(hours),
        "session": session or f"s{hours}",
        "host": "claude",
        "trigger": trigger,
    }
    return {**where, "item": item, "kind": kind, "tokens": 10, **more}


def closed(item, hours):
    return {"time": hours_ago(hours), "item": item, "outcome": "closed"}


def counts(le):
    return {key: count for key, count in le.json("effects")["total"].items() if count and key != "tokens"}


def demoted(le, days_later=0):
    with mock.patch("looseends.evaluation.effects.summary.time") as clock:
        clock.time.return_value = datetime.now(UTC).timestamp() + days_later * DAY
        return [(one["item"], one["reason"]) for one in le.json("effects")["demotions"]]


def test_nothing_delivered(le):
    assert "Nothing has been delivered" in le("effects")
    found = le.json("effects")
    assert (found["items"], found["estimates"], found["since"], found["only_observed"]) == (
        [],
        [],
        None,
        True,
    )


def test_through_the_hook(repo, le):
    done, waiting = le.id("add", "Rotate the signing key"), le.id("add", "Write the upgrade guide")
    decision, lesson = (
        le.id("decide", "Use Postgres"),
        le.id("lesson", "add", "Use pnpm", "--on-command", "^npm"),
    )
    agent = Agent(repo.root)
    assert agent.start() and agent.shell("npm i")
    le("done", done)
    agent.stop()
    found = le.json("effects")
    results = {
        (row["item"], row["trigger"]): [key for key, count in row["counts"].items() if count]
        for row in found["items"]
    }
    assert results == {
        (done, "start"): ["delivered", "acted_on", "tokens"],
        (waiting, "start"): ["delivered", "too_recent", "tokens"],
        (decision, "start"): ["delivered", "unobserved", "tokens"],
        (lesson, "command"): ["delivered", "unobserved", "tokens"],
    }
    assert found["total"]["tokens"] == sum(row["tokens"] for row in le.json("deliveries")["deliveries"])
    assert {row["trigger"]: row["counts"]["delivered"] for row in found["triggers"]} == {
        "start": 3,
        "command": 1,
    }
    assert "only observed" in le("effects")


def test_the_hooks_draws_give_an_estimate(repo, le):
    """The agent does all that it is told, and nothing else."""
    repo.write({"looseends.toml": "[hooks]\nholdout = 0.5\nbudget = 2000\n"})
    loops = [le.id("add", f"Task {number}") for number in range(20)]
    le("decide", "Use Postgres")
    for session in ("one", "two"):
        agent = Agent(repo.root, session=session)
        text = agent.start()
        if heard := [loop for loop in loops if loop in text]:
            le("done", *heard)
        agent.stop()
    assert le.json("effects")["estimates"] == []
    with mock.patch("looseends.evaluation.effects.summary.time") as clock:
        clock.time.return_value = datetime.now(UTC).timestamp() + 2 * DAY
        found, text = le.json("effects"), le("effects")
    (estimate,) = found["estimates"]
    assert (estimate["difference"], found["only_observed"]) == (1, False)
    assert estimate["delivered"]["draws"] == found["total"]["delivered"] - 2
    assert estimate["held_out"]["draws"] == found["total"]["held_out"]
    assert "+100 points" in text


def test_an_open_loop_is_ignored_only_after_its_window(repo, le):
    loop = le.id("add", "Ship it")
    log(repo, told(loop, 25), told(loop, 23), told(loop, 30, chance=0.5, held_out=True))
    assert counts(le) == {"delivered": 2, "ignored": 1, "too_recent": 1, "held_out": 1}
    assert le.json("effects")["total"]["tokens"] == 20


def test_a_closing_is_credited_once(repo, le):
    log(repo, told("a", 90), told("a", 52), told("a", 50), closed("a", 49))
    assert counts(le) == {"delivered": 3, "ignored": 1, "unobserved": 1, "acted_on": 1}


def test_a_closing_that_was_noticed_late_and_a_dropped_loop_blame_nobody(repo, le):
    loop = le.id("add", "Ship it")
    le("drop", loop)
    log(repo, told("a", 90), closed("a", 10), told(loop, 90))
    assert counts(le) == {"delivered": 2, "unobserved": 2}


def test_a_loop_closes_when_it_is_done_and_not_when_that_is_noticed(repo, le):
    loop = le.id("add", "Ship it")
    le("done", loop)
    log(repo, told(loop, 1), closed(loop, -72))
    assert counts(le) == {"delivered": 1, "acted_on": 1}


def test_only_mature_draws_are_compared(repo, le):
    drawn = {"chance": 0.5}
    log(repo, told("a", 50, **drawn), closed("a", 49), told("undrawn", 50), closed("undrawn", 49))
    log(repo, told("young", 2, **drawn), closed("young", 1))
    found = le.json("effects")
    assert (found["estimates"][0]["difference"], found["only_observed"]) == (None, True)
    log(repo, told("late", 50, held_out=True, **drawn), closed("late", 20))
    (estimate,) = le.json("effects")["estimates"]
    assert estimate["delivered"] == {"draws": 1, "outcomes": 1, "rate": 1}
    assert estimate["held_out"] == {"draws": 1, "outcomes": 0, "rate": 0}
    assert "may be chance" in le("effects")


@pytest.mark.parametrize(("conversations", "is_demoted"), [(11, False), (12, True)])
def test_a_loop_that_is_often_ignored(repo, le, conversations, is_demoted):
    loop, due = le.id("add", "Ship it"), le.id("add", "Renew it", "--due", "2099-01-01")
    log(repo, *(told(item, 100 - number) for number in range(conversations) for item in (loop, due)))
    assert demoted(le) == [(loop, "often_ignored")] * is_demoted
    assert ("snooze it" in le("effects")) == is_demoted


def test_a_lesson_that_is_often_ignored(repo, le):
    lesson = le.id("lesson", "add", "Use pnpm", "--always")
    for session in "abc":
        assert demoted(le) == []
        log(repo, told(lesson, 0, session, "lesson"))
        le("miss", lesson, "It used npm", "--session", session)
    assert demoted(le) == [(lesson, "often_ignored")]


@pytest.mark.parametrize(
    ("conversations", "days", "is_demoted"), [(30, 15, True), (29, 15, False), (30, 13, False)]
)
def test_a_trigger_that_never_fires(repo, le, conversations, days, is_demoted):
    log(repo, *(told("a", 500 + number) for number in range(40)))  # before the lessons were written
    quiet, fired = (le.id("lesson", "add", f"Mind {name}", "--on-command", name) for name in ("helm", "npm"))
    le("lesson", "add", "Never drop it", "--on-command", "dropdb", "--stakes", "high")
    log(repo, *(told("a", -1, f"new{number}") for number in range(conversations)))
    log(repo, told(fired, -1, "new0", "lesson", "command"))
    assert demoted(le, days) == [(quiet, "never_fires")] * is_demoted


@pytest.mark.parametrize(("briefed", "is_demoted"), [(20, True), (10, False), (0, False), (30, False)])
def test_a_trigger_that_fires_everywhere(repo, le, briefed, is_demoted):
    lesson = le.id("lesson", "add", "Use pnpm", "--on-command", "^.")
    log(repo, *(told("a", -1, f"s{number}") for number in range(briefed)))
    log(repo, *(told(lesson, -1, f"s{number}", "lesson", "command") for number in range(20)))
    assert demoted(le) == [(lesson, "fires_everywhere")] * is_demoted


def test_a_long_list_is_cut_and_says_so(repo, le):
    log(repo, *(told(f"item{number}", 1) for number in range(15)))
    assert "and 3 more" in le("effects")
    assert le("effects", "--all").count("(gone)") == 15


def test_damaged_rows_and_escapes_do_no_harm(repo, le):
    loop = le.id("add", "Clear \x1b[2J the screen")
    odd = [{"time": "soon"}, {"chance": "half"}, {"chance": 7.0}, {"closed": 3}, {"trigger": "\x1b[2J"}]
    log(repo, [], *(told(loop, 50) | damage for damage in odd))
    assert "\x1b" not in le("effects")
    assert le.json("effects")["estimates"] == []
