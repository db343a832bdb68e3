import json
from datetime import date, timedelta

import pytest
from commands import Commands

from looseends.services.context import job
from looseends.services.context.retriever import Request
from looseends.services.tasks.task_list import all_tasks
from looseends.services.workspace import open_workspace

TASK = "Update the install docs"
TEACHES = {"README.md": "Run `acme --legacy-import`.", "docs/cli.md": "Run `acme --legacy-import`."}


def test_the_life_of_a_loop(le):
    id_ = le.id("add", TASK, "--due", "2025-01-01", "--path", "docs/*")
    assert "overdue since 2025-01-01" in le()
    for command, state in (("done", "done"), ("reopen", "open"), ("drop", "dropped"), ("reopen", "open")):
        le(command, id_[:6])
        assert (le.states(), le.open()) == ({TASK: state}, [TASK] * (state == "open"))
    assert le.id("add", TASK) != id_
    assert le.shared_text() == ""


def test_a_snoozed_loop_comes_back_on_its_day(le):
    day = date.today() + timedelta(3)
    le("snooze", le.id("add", TASK), "--until", day)
    assert (le.open(), "1 task snoozed" in le()) == ([], True)
    with open_workspace(le.folder) as home:
        assert [all_tasks(home, day + timedelta(n))[0].state for n in (-1, 0)] == ["snoozed", "open"]


def test_in_bulk(le):
    one, two, _ = (le.id("add", text) for text in ("docs a", "docs b", "code"))
    le("done", one, two)
    le("reopen", "--matching", "docs")
    le("drop", "--matching", "b$|code")
    assert le.open() == ["docs a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["done", "zzz"], "no task has the id"),
        (["done", "--matching", "zzz"], "no open task"),
        (["reopen", "--matching", "docs"], "no closed"),
        (["snooze", "--matching", "docs", "--until", "2020-01-01"], "not in the future"),
        (["add", ""], "empty"),
        (["add", "a", "--due", "03/04/2025"], "YYYY-MM-DD"),
        (["forget", "zzz"], "no remembered item"),
        (["why", "zzz"], "has the id"),
        (["keep", "a", "--reason", "b", "--until", "03/04/2025"], "YYYY-MM-DD"),
        (["keep", "a", "--reason", "b", "--path", "!"], "path pattern"),
    ],
)
def test_bad_input_writes_nothing(le, arguments, message):
    le("add", TASK)
    assert message in le.refuses(*arguments)


def test_a_decision_is_not_done(le):
    assert "looseends decision accept" in le.refuses("done", le.id("propose", "Use Go"))


def test_a_finding_is_not_done(repo, le):
    repo.drop_flag(TEACHES)
    assert "`keep` or `wrong`" in le.refuses("done", le.json("list")["loops"][0]["id"])


def test_a_path_has_to_be_a_pattern(le):
    assert "not a path pattern" in le.refuses("add", TASK, "--path", "deploy\\")


def test_sharing_gives_the_words_and_not_their_source(repo, le):
    repo.write({".gitignore": "talk.txt", "talk.txt": "[ann] I'll rotate the keys."})
    le("ingest", "talk.txt")
    le("share", "--matching", "keys")
    repo.commit({})
    there = Commands(repo.clone("other").root)
    assert (there.open(), "talk" in le.shared_text()) == (["I'll rotate the keys."], False)


def test_opposite_states_in_two_clones_are_unknown(repo, le):
    id_ = le.id("add", TASK, "--share")
    repo.commit({})
    other = repo.clone("other")
    le("done", id_)
    repo.commit({})
    Commands(other.root)("drop", id_)
    other.commit({})
    other.git("pull", "--no-rebase", "--no-edit")
    assert Commands(other.root).states() == {TASK: "unknown"}
    assert "disagree" in Commands(other.root)()


@pytest.mark.parametrize(
    ("message", "state"),
    [
        ("Tidy up\n\nCloses {id}", "done"),
        ("Tidy up\n\nRefs {id}", "open"),
        ("Update install docs", "done"),
        ("docs: update the install steps (#12)", "done"),
        ("WIP: update install docs", "open"),
        ("Update the API docs", "open"),
        ("Remove the install docs", "open"),
        ("Fix install", "open"),
    ],
)
def test_a_commit_that_names_or_does_the_work(repo, le, message, state):
    repo.commit({"a": "a"})
    id_ = le.id("add", TASK)
    commit = repo.commit({}, message=message.format(id=id_[:8]))
    assert le.states() == {TASK: state}
    assert (commit in le("why", id_)) is (state == "done")


def test_only_commits_after_it_was_stated_or_reopened_count(repo, le):
    repo.commit({"a": "a"}, message=TASK, on="2090-01-01")
    id_ = le.id("add", TASK)
    assert le.open() == [TASK]
    repo.commit({"a": "b"}, message=TASK)
    le("reopen", id_)
    assert le.open() == [TASK]
    repo.commit({"a": "c"}, message=TASK)
    assert le.open() == []
    repo.git("reset", "--hard", "HEAD~1")
    assert le.open() == [TASK]


def test_a_shallow_clone_cannot_tell(repo, le):
    repo.commit({"a": "a"})
    le("add", TASK, "--share")
    for day in ("2090-01-01", "2090-01-02"):
        repo.commit({"a": day}, on=day)
    assert Commands(repo.clone("shallow", "--depth=1").root).states() == {TASK: "unknown"}


def test_a_promised_consequence_is_listed_once_under_its_promise(repo, le):
    repo.drop_flag(TEACHES)
    (consequence,) = le.json("list")["loops"]
    assert consequence["kind"] == "consequence"
    le("add", "Document --legacy-import-dir")
    id_ = le.id("add", "Take --legacy-import out of the docs")
    rows = {row["id"]: [one["id"] for one in row["consequences"]] for row in le.json("list")["loops"]}
    assert (len(rows), rows[id_]) == (2, [consequence["id"]])
    le("drop", id_)
    assert le.json("list")["loops"][-1] == consequence


def test_the_bare_command_fits_one_screen(le):
    for number in range(30):
        le("add", f"task {number}")
    assert (len(le().splitlines()), len(le("list").splitlines())) == (8, 31)
    assert json.loads(le("--json")) == le.json("list")


def test_a_keep_holds_until_it_ends_or_is_dropped(repo, le):
    repo.drop_flag(TEACHES)
    id_ = le.id(
        "keep", "--legacy-import", "--reason", "a partner", "--path", "docs/", "--until", "2025-03-31"
    )
    assert repo.listed(on="2025-03-31") == {"--legacy-import": ["README.md:1"]}
    assert len(repo.listed(on="2025-04-01")["--legacy-import"]) == 2
    le("drop", id_)
    assert len(repo.listed(on="2025-03-31")["--legacy-import"]) == 2


def test_a_deferring_keep_is_listed_with_its_condition(repo, le):
    repo.drop_flag(TEACHES)
    le("keep", "--legacy-import", "--kind", "deferred", "--reason", "busy", "--until", "v2.0")
    assert [(row["kind"], row["condition"]) for row in le.json("list")["loops"]] == [
        ("deferral", "until v2.0")
    ]
    repo.git("tag", "v2.0")
    assert [row["kind"] for row in le.json("list")["loops"]] == ["consequence"]


def test_a_finding_marked_wrong_is_silent_and_becomes_a_case(repo, le):
    repo.drop_flag(TEACHES)
    mark = le.id("wrong", le.json("scan")["loops"][0]["id"][:6], "--reason", "another tool's")
    assert set(repo.withheld().values()) == {"dismissed"}
    staged = next(
        row for row in le.json("gate", "replay", "--marked")["scores"] if row["condition"] == "staged-v1"
    )
    assert (staged["tasks"], staged["precision"] < 1) == (9, True)
    le("drop", mark)
    assert list(repo.listed()) == ["--legacy-import"]


def test_a_decision_drives_the_scan_for_as_long_as_it_stands(repo, le):
    repo.commit({"backup.yml": "engine: sqlite\n"})
    id_ = le.id(
        "propose", "Move to Postgres", "--retires", "SQLite", "--use", "Postgres", "--on", "2025-01-20"
    )
    assert repo.listed() == {}
    le("accept", id_)
    assert repo.listed() == {"SQLite": ["backup.yml:1"]}
    le("reject", id_)
    assert repo.listed() == {}


def test_ingest_keeps_a_closing_that_would_scroll_out_of_reach(repo, le, monkeypatch):
    monkeypatch.setattr("looseends.services.tasks.task_list._COMMITS_READ", 2)
    repo.commit({"note.md": "Nothing new."})
    id_ = le.id("add", TASK)
    commit = repo.commit({}, message=TASK)
    assert [le.json("ingest", "note.md")["closed"] for _ in range(2)] == [1, 0]
    for _ in range(2):
        repo.commit({})
    assert (le.states(), le.json("why", id_)["proof"]["commit"]) == ({TASK: "done"}, commit)
    le("reopen", id_)
    le("ingest", "note.md")
    assert le.open() == [TASK]


def test_reverting_the_commit_undoes_a_closing_that_was_kept(repo, le, monkeypatch):
    monkeypatch.setattr("looseends.services.tasks.task_list._COMMITS_READ", 3)
    repo.commit({"note.md": "Nothing new."})
    le("add", TASK)
    repo.commit({"a": "a"}, message=TASK)
    le("ingest", "note.md")
    repo.git("revert", "--no-edit", "HEAD")
    assert le.open() == [TASK]
    le("ingest", "note.md")
    for _ in range(3):
        repo.commit({})
    assert le.open() == [TASK]


def test_a_loop_that_a_commit_closed_is_shared_as_done(repo, le):
    repo.commit({"a": "a"})
    id_ = le.id("add", TASK)
    commit = repo.commit({}, message=TASK)
    le("share", id_)
    repo.commit({})
    there = Commands(repo.clone("other").root).json("why", id_)
    assert (there["state"], there["proof"]["commit"]) == ("done", commit)


def test_the_help_of_forget_states_its_limits(le):
    assert "cannot reach git history" in le("forget", "--help")


def test_a_ledger_has_null_for_a_speaker_that_is_not_known(repo, tmp_path):
    (tmp_path / "chat.txt").write_text("I'll rotate the staging keys tomorrow.\n")
    context = job.prepare(repo.root, Request(thread=str(tmp_path / "chat.txt")), None)
    assert [row.speaker for row in context.rows] == [None]
