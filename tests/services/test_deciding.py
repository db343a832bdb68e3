import os
import subprocess
import sys
from datetime import date, timedelta

import pytest
from commands import Commands

from looseends.decisions.assignments import assignment_in
from looseends.model.events import Event, ItemEvents

WINDOW = "Set the {} rollback window to {} minutes."
RECORD = "# 1. Use Postgres\n\nDate: 2025-01-01\n\n## Status\n\n{}\n\n## Decision\n\nUse Postgres.\n"


def notes(repo, *entries):
    repo.write({f"notes/{i}.md": f"Date: {day}\n\n{text}\n" for i, (day, text) in enumerate(entries)})


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Set the rollback window to 30 minutes.", ("rollback window", "30", "minutes")),
        ("We raised the pool size from 10 to 20.", ("pool size", "20", None)),
        ("Decision: the timeout is now 2.5s", ("timeout", "2.5", "s")),
        ("The retry limit was set to 5 because of load.", ("retry limit", "5", None)),
        ("Set `LOG_LEVEL` to `debug` in staging.", ("LOG_LEVEL in staging", "debug", None)),
        ("For production, set the sample rate to 10%.", ("sample rate in production", "10", "%")),
        ("max_rows = 1,000", ("max_rows", "1,000", None)),
        ("Change the default region to eu-west-1.", ("default region", "eu-west-1", None)),
        ("프로덕션 롤백 시간을 30분으로 설정한다.", ("프로덕션 롤백 시간", "30", "분")),
        ("재시도 횟수는 5로 한다.", ("재시도 횟수", "5", None)),
        ("Set retries to 3 today.", ("retries", "3", None)),
        ("We're setting the timeout to 30 seconds going forward.", ("timeout", "30", "seconds")),
        ("Revert the rollback window to 30 minutes.", ("rollback window", "30", "minutes")),
        ("Set the retention at 10 business days.", ("retention", "10", "business days")),
        ("Decision: rollback window = 30 minutes", ("rollback window", "30", "minutes")),
        ("Update the guide to match.", None),
        ("Set up a call at 10.", None),
        ("Set the timeout to 30 seconds when the queue is full.", None),
        ("Do not set the limit to 5.", None),
        ("Should we set the limit to 5?", None),
        ("Set up a call to discuss.", None),
        ("The outage was 30 minutes.", None),
        ("Use Postgres.", None),
    ],
)
def test_a_setting_in_a_sentence(sentence, expected):
    found = assignment_in(sentence)
    assert (found and (found.setting, found.value, found.unit)) == expected


def test_only_what_is_accepted_is_served_and_a_later_verdict_reverses(le):
    id_ = le.id("propose", "Use Postgres")
    assert (le.in_force(), le.statuses()) == ([], {"Use Postgres": "proposed"})
    le("accept", id_[:5], "--reason", "it scales")
    assert le.in_force() == ["Use Postgres"]
    le("reject", id_)
    assert (le.in_force(), le.statuses()) == ([], {"Use Postgres": "rejected"})
    first, second = le.json("why", id_)["verdicts"]
    assert (first["reason"], second["status"]) == ("it scales", "rejected")
    assert first["by"] and first["recorded"].startswith(str(date.today()))


def test_what_stuck(repo, le):
    values = [30, 45, 60, 30, 15]
    notes(
        repo, *((f"2025-0{9 - i}-01", WINDOW.format("production", value)) for i, value in enumerate(values))
    )
    le("ingest", "notes")
    silent = le.run("history", "rollback window", "--values")
    assert (silent.status, silent.out, "No verdict" in silent.err) == (0, "", True)
    assert "30" not in le("history", "rollback window")
    le("accept", "--matching", r"\b(30|60)\b")
    le("reject", "--matching", "45")
    assert le.values("rollback window") == ["30", "60", "30"]
    assert le.values("rollback window", "--as-of", "2025-07-01") == ["30", "60"]
    assert le.values("rollback window", "--as-of", "2025-06-30") == ["30"]
    assert le.values("rollback window", "--known-at", date.today()) == ["30", "60", "30"]
    assert le.values("rollback window", "--known-at", date.today() - timedelta(1)) == []
    assert [row["date"] for row in le.json("decisions")["decisions"]] == ["2025-09-01"]
    assert (
        le.json("history", "rollback window", "--as-of", "2025-08-01")["history"][-1]["status"] == "accepted"
    )


def test_staging_is_never_mixed_with_production(le):
    le("decide", WINDOW.format("production", 30), "--on", "2025-01-01")
    le("decide", "Set the rollback window to 5 minutes in staging.", "--on", "2025-02-01")
    assert len(le.in_force()) == 2
    assert (le.values("prod rollback window"), le.values("staging rollback window")) == (["30"], ["5"])
    assert "more than one setting" in le.refuses("history", "rollback window", "--values")


def test_identical_claims_take_their_own_verdicts(repo, le):
    notes(repo, *[("2025-01-01", WINDOW.format("production", 30))] * 2)
    le("ingest", "notes")
    one, other = (row["id"] for row in le.json("list")["pending"])
    le("accept", one)
    le("reject", other)
    assert [row["id"] for row in le.json("history", "rollback window")["history"]] == [one]


def test_an_accepted_rename_beats_the_commoner_old_name(repo, le):
    old = [(f"2025-0{month}-01", "Use the name Falcon for the service.") for month in range(1, 7)]
    notes(repo, *old, ("2025-03-15", "Rename the service from Falcon to Heron."))
    le("ingest", "notes")
    le("accept", "--matching", "Rename")
    assert [row["title"] for row in le.json("history", "service")["history"]] == [
        "Rename the service from Falcon to Heron."
    ]


def test_a_future_value_waits_for_its_day(le):
    le("decide", "Set the limit to 5", "--on", "2025-01-01")
    le("decide", "Set the limit to 9", "--on", date.today() + timedelta(1))
    assert le.in_force() == ["Set the limit to 5"]


def test_rejecting_a_value_brings_back_the_one_before(le):
    le("decide", "Set the limit to 5", "--on", "2025-01-01")
    le("reject", le.id("decide", "Set the limit to 9", "--on", "2025-02-01"))
    assert le.in_force() == ["Set the limit to 5"]


def test_two_values_on_one_day_conflict_until_one_supersedes(le):
    old, new = (le.id("decide", f"Set the limit to {value}") for value in (5, 9))
    assert {row["id"] for row in le.json("list")["conflicts"]} == {old, new}
    assert "conflict" in le("decisions")
    le("supersede", old, new)
    assert (le.json("list")["conflicts"], le.in_force()) == ([], ["Set the limit to 9"])


def test_a_successor_counts_only_while_it_is_accepted(le):
    old = le.id("decide", "Use SQLite")
    new = le.id("propose", "Use Postgres", "--supersedes", old)
    assert le.in_force() == ["Use SQLite"]
    le("accept", new)
    assert (le.in_force(), le.json("why", old)["superseded_by"]) == (["Use Postgres"], [new])
    assert "itself" in le.refuses("supersede", new, old)
    le("reject", new)
    assert le.in_force() == ["Use SQLite"]


def test_opposite_verdicts_in_two_clones_conflict_until_somebody_rules(repo, le):
    id_ = le.id("propose", "Use Postgres")
    repo.commit({})
    other = repo.clone("other")
    le("accept", id_)
    repo.commit({})
    there = Commands(other.root)
    there("reject", id_)
    other.commit({})
    other.git("pull", "--no-rebase", "--no-edit")
    assert (there.in_force(), there.statuses()) == ([], {"Use Postgres": "unknown"})
    assert "disagree" in there()
    assert "disagree" in there("history", "Postgres")
    assert "disagree" in there.run("history", "Postgres", "--values").err
    assert [row["id"] for row in there.json("history", "Postgres")["conflicts"]] == [id_]
    there("accept", id_)
    assert (there.in_force(), there.json("list")["conflicts"]) == (["Use Postgres"], [])


def test_a_verdict_overrides_a_record_until_the_record_changes(repo, le):
    repo.commit({"docs/adr/0001-use-postgres.md": RECORD.format("Proposed")})
    (record,) = le.json("decisions", "--all")["decisions"]
    le("accept", record["id"])
    assert list(le.statuses().values()) == ["accepted"]
    assert "Postgres" not in le.shared_text()
    repo.write({"docs/adr/0001-use-postgres.md": RECORD.format("Accepted")})
    assert le.json("list")["conflicts"] == []
    repo.write({"docs/adr/0001-use-postgres.md": RECORD.format("Rejected")})
    assert (le.in_force(), len(le.json("list")["conflicts"])) == ([], 1)


def test_records_are_named_from_the_current_folder_and_never_ingested(repo, le):
    repo.commit(
        {"odd/place/one.md": RECORD.format("Accepted"), "docs/adr/0001-a.md": RECORD.format("Accepted")}
    )
    assert len(Commands(repo.root / "odd").json("decisions", "--records", "place/")["decisions"]) == 2
    assert "names no file" in le.refuses("decisions", "--records", "absent")
    assert le.json("ingest", "docs")["claims"] == 0


def test_export(le):
    id_ = le.id("decide", "Use Postgres", "--on", "2025-01-01")
    le("export", id_, "--output", "docs/decisions/0001-use-postgres.md")
    (row,) = le.json("decisions")["decisions"]
    assert (row["id"], row["path"]) == (id_, "docs/decisions/0001-use-postgres.md")
    assert len(le.json("history", "Postgres")["history"]) == 1
    assert "exists" in le.refuses("export", id_, "--output", "docs/decisions/0001-use-postgres.md")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["accept", "zzz"], "no decision has the id"),
        (["accept", ""], "no decision has the id"),
        (["accept"], "ids or --matching"),
        (["accept", "--matching", "("], "not a regular expression"),
        (["reject", "--matching", "Oracle"], "no pending claim matches"),
        (["propose", " "], "empty"),
        (["propose", "Use Go", "--on", "03/04/2025"], "YYYY-MM-DD"),
        (["decide", "Use Go", "--use", "Go"], "--retires"),
        (["decide", "Use Go", "--supersedes", "zzz"], "no decision"),
        (["history", "?"], "no word"),
        (["review"], "needs a terminal"),
    ],
)
def test_bad_input_writes_nothing(le, arguments, message):
    le("propose", "Use Postgres")
    assert message in le.refuses(*arguments)


def test_one_bad_id_among_good_ones_writes_nothing_nor_does_an_ambiguous_one(le):
    ids = [le.id("propose", f"Use tool {number}") for number in range(17)]
    assert "zzz" in le.refuses("accept", ids[0], "zzz")
    firsts = [id_[0] for id_ in ids]
    assert "ambiguous" in le.refuses("accept", max(firsts, key=firsts.count))


def test_review_at_a_terminal(le):
    for day, name in enumerate(("Go", "Perl", "Zig", "Elm"), 1):
        le("propose", f"Use {name}", "--on", f"2025-01-0{day}")
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, b"a\nfast\nr\n\ns\nq\n")
    command = [sys.executable, "-m", "looseends", "-C", le.folder, "review"]
    assert subprocess.run(command, stdin=terminal, capture_output=True, text=True).stdout.endswith(
        "2 still pending\n"
    )
    assert list(le.statuses().values()) == ["accepted", "rejected", "proposed", "proposed"]


@pytest.mark.parametrize(
    ("header", "listed"),
    [
        ("Created: 2025-01-09\nAccepted: 2025-01-02", {"SQLite": ["backup.yml:1"]}),
        ("Superseded by: ADR-99", {}),
    ],
)
def test_only_a_conflict_over_its_date_leaves_a_record_driving_the_scan(repo, le, header, listed):
    record = f"# 1. Replace SQLite with Postgres\n\nStatus: Accepted\n{header}\n"
    repo.commit({"backup.yml": "engine: sqlite\n", "docs/adr/0001-storage.md": record})
    assert (len(le.json("decisions")["conflicts"]), repo.listed()) == (1, listed)


@pytest.mark.parametrize(("edit", "status"), [("deprecated", "deprecated"), ("rejected", "unknown")])
def test_an_edit_to_an_export_counts_until_the_next_verdict(le, edit, status):
    id_, file = le.id("decide", "Use Postgres"), le.folder / "adr/0001-a.md"
    le("export", id_, "--output", file)
    file.write_text(file.read_text().replace("accepted", edit))
    assert le.statuses() == {"Use Postgres": status}
    le("accept", id_)
    assert le.in_force() == ["Use Postgres"]


def test_an_export_follows_its_claim_and_may_be_superseded_by_a_record(repo, le):
    id_ = le.id("decide", "Use SQLite", "--on", "2024-01-01")
    le("export", id_, "--output", "adr/0007-a.md")
    le("reject", id_)
    assert (le.in_force(), le.json("list")["conflicts"]) == ([], [])
    le("accept", id_)
    repo.write({"adr/0008-b.md": RECORD.format("Accepted. Supersedes ADR-7.")})
    assert le.statuses() == {"Use SQLite": "superseded", "Use Postgres": "accepted"}


def test_a_record_may_set_a_value_in_its_title(repo, le):
    repo.write({"adr/0001-a.md": RECORD.format("Accepted").replace("Use Postgres", "Set the limit to 5")})
    le("decide", "Set the limit to 9", "--on", "2025-02-01")
    assert (le.values("limit"), le.in_force()) == (["5", "9"], ["Set the limit to 9"])


def test_a_proposed_record_awaits_a_verdict(repo, le):
    repo.commit({"docs/adr/0001-a.md": RECORD.format("Proposed")})
    assert "Awaiting a verdict (1)" in le() and "docs/adr/0001-a.md" in le()
    le("accept", le.json("list")["pending"][0]["id"])
    assert le() == "Nothing is open.\n"


@pytest.mark.parametrize(
    ("start", "first", "middle", "last"),
    [(["propose"], "reject", "reject", "accept"), (["add", "--share"], "done", "reopen", "drop")],
)
def test_a_missing_event_in_the_middle_makes_no_conflict(repo, le, start, first, middle, last):
    id_ = le.id(*start, "Use Postgres")
    le(first, id_)
    before = le.stored()
    le(middle, id_)
    (lost,) = le.stored().keys() - before.keys()
    le(last, id_)
    repo.commit({lost: None})
    assert Commands(repo.clone("other").root)("list", "--all") == le("list", "--all")


def test_events_are_in_the_order_of_their_instants():
    times = ["2025-01-01T18:00:00+09:00", "2025-01-01T10:00:00+00:00", "2025-01-01T03:00:00-08:00"]
    events = [Event({"id": time, "recorded": time}) for time in ["soon", *times]]
    assert ItemEvents(reversed(events)).events == events


def test_a_verdict_on_a_shared_claim_cannot_be_private(le):
    assert "leave out --private" in le.refuses("accept", le.id("propose", "Use Go"), "--private")


@pytest.mark.parametrize("is_old_private", [True, False])
def test_a_supersession_is_private_if_either_decision_is(le, tmp_path, is_old_private):
    (tmp_path / "mine.md").write_text("Use Zig.")
    le("ingest", tmp_path / "mine.md")
    (private,) = le.json("accept", "--matching", "Zig", "--private")["ids"]
    if is_old_private:
        le("decide", "Use Go", "--supersedes", private)
    else:
        le("supersede", le.id("decide", "Use Go"), private)
    assert len(le.in_force()) == 1
    assert ("supersession" in le.shared_text(), "Zig" in le.shared_text()) == (False, False)


def test_every_command_takes_records_from_the_current_folder(repo):
    record = RECORD.format("Accepted").replace("Use Postgres", "Replace SQLite with Postgres")
    repo.commit({"odd/place/one.md": record, "backup.yml": "engine: sqlite\n"})
    below = Commands(repo.root / "odd")
    (loop,) = below.json("scan", "--records", "place")["loops"]
    assert below.json("why", loop["id"], "--records", "place")["loop"] == loop
    (repo.root.parent / "link").symlink_to(repo.root)
    assert below.json("scan", "--records", repo.root.parent / "link/odd/place")["loops"] == [loop]
    below("wrong", loop["id"], "--records", "place")
    assert below.json("scan", "--records", "place")["loops"] == []


def test_review_takes_records_and_counts_what_is_left(repo, le):
    repo.write({"odd/one.md": RECORD.format("Proposed")})
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, b"a\n\n")
    command = [sys.executable, "-m", "looseends", "-C", le.folder, "review", "--records", "odd"]
    assert subprocess.check_output(command, stdin=terminal, text=True).endswith("0 still pending\n")
    assert le.statuses("--records", "odd") == {"Use Postgres": "accepted"}


def test_a_record_is_found_by_one_sentence_of_its_decision(repo, le):
    body = "Backups run at night. Replace the `job_queue`\ntable with Redis.\n"
    repo.write({"docs/adr/0001-queue.md": RECORD.format("Accepted") + body})
    assert "Use Postgres" in le("history", "job_queue Redis")
    assert le.json("history", "Redis backups")["history"] == []


def test_why_tells_what_a_decision_retires_and_then_its_verdict(le):
    for _ in range(6):  # the events of one instant are in the order of their hashes
        id_ = le.id("decide", "Move the cache", "--retires", "memcached", "--use", "Redis")
        _, proposed, _, retires, accepted = le("why", id_).splitlines()
        assert "proposed" in proposed and "retires memcached, for Redis" in retires and "accepted" in accepted


@pytest.mark.parametrize(("use", "message"), [("Redis", "cannot replace itself"), (" ", "empty")])
def test_a_replacement_is_another_name(le, use, message):
    assert message in le.refuses("decide", "Move the cache", "--retires", "Redis", "--use", use)


def test_a_value_that_cannot_be_read_is_still_a_claim_and_is_named(repo, le):
    notes(repo, ("2025-01-01", WINDOW.format("main", 30)), ("2025-02-01", WINDOW.format("main", "sixty")))
    le("ingest", "notes")
    le("accept", "--matching", "window")
    done = le.run("history", "rollback window", "--values")
    assert done.out == "30\n"
    assert "no value could be read" in done.err and "sixty" in done.err


def test_superseding_by_a_private_decision_is_shared_only_with_it(repo, le, tmp_path):
    old = le.id("decide", "Use Postgres")
    (tmp_path / "mine.md").write_text("Set the limit to 5.\n")
    le("ingest", tmp_path / "mine.md")
    (new,) = le.json("accept", "--matching", "limit", "--private")["ids"]
    assert "this clone alone" in le.run("supersede", old, new, "--reason", "zanzibar asked").err
    assert (le.statuses()["Use Postgres"], new in le.shared_text()) == ("superseded", False)
    le("accept", new)
    repo.commit({})
    assert Commands(repo.clone("theirs").root).statuses() == le.statuses()
    assert "zanzibar" not in le.shared_text()


def test_why_quotes_what_a_record_decides(repo, le):
    record = "# 1. Storage\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will use Postgres.\n"
    repo.commit({"docs/adr/0001-storage.md": record})
    (row,) = le.json("decisions")["decisions"]
    assert "| We will use Postgres." in le("why", row["id"])
    assert le.json("why", row["id"])["statement"] == "We will use Postgres."
