"""`doctor` finds each thing that keeps the memory from arriving, and nothing in a sound project."""

import json
import os
import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from agents import Agent
from commands import Commands

from looseends.delivery.hosts import NAMES, host_named
from looseends.model.health import Check
from looseends.model.lessons import Lesson, Trigger, TriggerKind
from looseends.services.lessons.library import event_of
from looseends.services.workspace import open_workspace

CLAUDE = ".claude/settings.json"


def examine(le):
    done = le.run("doctor", "--json")
    found = json.loads(done.out)
    assert done.status == bool(found["problems"])
    return found


def remarks(le, kind):
    return {remark["check"]: remark["text"] for remark in examine(le)[kind]}


def edit_hooks(repo, edit):
    settings = json.loads((repo.root / CLAUDE).read_text())
    edit(settings["hooks"])
    repo.write({CLAUDE: json.dumps(settings)})


@pytest.fixture
def installed(repo, le):
    repo.commit({"README.md": "Hello."})
    le("install", "claude")


@pytest.mark.parametrize("host", [*NAMES, "git"])
def test_every_trigger_works_after_an_install_and_a_probe_leaves_no_trace(repo, le, host):
    repo.commit({})
    le("install", host)
    found = examine(le)
    events = ["pre-commit"] if host == "git" else host_named(host).triggers
    assert found["triggers"] == [
        {"host": host, "event": e, "error": None, "last_fired": None} for e in events
    ]
    assert found["problems"] == []
    assert not any((repo.root / ".git/looseends" / name).exists() for name in ("fired", "sessions"))


def test_trust_is_owed_until_the_host_has_run_the_hooks_as_they_are(repo, le, installed):
    assert remarks(le, "notes") == {"trust": "Claude Code has not run these hooks yet"}
    Agent(repo.root).start()
    shown = le("doctor")
    assert "SessionStart        works  last fired just now" in shown and "note" not in shown
    os.utime(repo.root / ".git/looseends/fired/claude.SessionStart", (0, time.time() - 7300))
    shown = le("doctor")
    assert "last fired 2 hours ago" in shown and f"since {CLAUDE} changed" in shown


def test_a_command_that_reaches_nothing_is_a_problem_that_installing_mends(repo, le, installed):
    le("install", "git")
    for name in ("hook", "cli"):
        (repo.root / ".git/looseends" / name).write_text("#!/bin/sh\nexec /moved/python\n")
    found = examine(le)
    assert {trigger["error"] for trigger in found["triggers"]} == {"its command did not reach looseends"}
    assert [problem["check"] for problem in found["problems"]] == ["trigger", "trigger"]
    le("install", "claude")
    assert remarks(le, "problems") == {}


def test_no_other_command_is_ever_run(repo, le, installed):
    def tamper(hooks):
        hooks["Stop"][0]["hooks"][0]["command"] += "; touch ran"
        hooks["SessionStart"].append({"hooks": [{"type": "command", "command": "touch ran"}]})

    edit_hooks(repo, tamper)
    le("install", "git")
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text(hook.read_text().replace("esac", "esac; touch ran"))
    found = examine(le)
    assert not (repo.root / "ran").exists()
    assert [problem["check"] for problem in found["problems"]] == ["outdated", "outdated"]
    assert "handwritten" in [note["check"] for note in found["notes"]]


def test_outdated_entries_are_named(repo, le, installed):
    def age(hooks):
        hooks["PreToolUse"][0]["matcher"] = "Edit"
        hooks["PostToolUse"] = hooks.pop("Stop")

    edit_hooks(repo, age)
    assert remarks(le, "problems") == {
        "outdated": f"{CLAUDE} is out of date for PreToolUse, Stop, PostToolUse"
    }


def test_hooks_that_the_host_will_not_load(repo, le, installed):
    repo.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    assert "settings.local.json turns all" in remarks(le, "problems")["host_settings"]
    repo.write({CLAUDE: (repo.root / CLAUDE).read_text() + ","})
    assert "not JSON" in remarks(le, "problems")["host_settings"]


def test_codex_needs_the_hooks_in_the_main_worktree_too(repo, le):
    repo.commit({})
    repo.git("worktree", "add", "../second")
    second = Commands(repo.root.parent / "second")
    assert "main worktree" not in second("install", "claude")
    assert f"install in {repo.root} too" in second("install", "codex")
    assert "main worktree" in remarks(second, "problems")["host_settings"]
    assert "main worktree" not in le("install", "codex")
    assert remarks(second, "problems") == {}


def test_a_git_hook_that_git_skips(repo, le):
    le("install", "git")
    (repo.root / ".git/hooks/pre-commit").chmod(0o644)
    assert "git skips" in remarks(le, "problems")["host_settings"]


@pytest.mark.parametrize(("days", "kinds"), [(0, ["problems"]), (3, ["notes"]), (9, [])])
def test_a_logged_error_fades(repo, le, days, kinds):
    when = f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"
    row = json.dumps({"time": when, "host": "codex", "event": "Stop", "error": "OSError: \x1b[2J"})
    repo.write({f".git/looseends/errors/{when[:10]}.jsonl": f"{row}\ntorn\n{row}\n"})
    assert [kind for kind in ("problems", "notes") if "hook_error" in remarks(le, kind)] == kinds
    shown = le.run("doctor").out
    assert ("codex Stop failed 2 times" in shown) == bool(kinds) and "\x1b" not in shown


def test_a_settings_mistake_and_a_damaged_event(repo, le):
    repo.write({"looseends.toml": "[hooks]\nbudgit = 500", ".looseends/events/ab/abc.json": "<<<<<<<"})
    problems = remarks(le, "problems")
    assert "budgit" in problems["settings"] and "abc.json" in problems["damaged_event"]


def test_a_lesson_whose_trigger_is_skipped_is_named_until_it_is_retired(repo, le):
    le("lesson", "add", "Run the migrations first.", "--on-command", "pytest")
    assert remarks(le, "problems") == {}
    with open_workspace(repo.root) as home:  # as another version might have let it in
        home.log.append([event_of(Lesson("abc123abc123", "Mind this.", Trigger(TriggerKind.COMMAND, "(")))])
    assert "lesson abc123abc123 is skipped" in remarks(le, "problems")["lesson"]
    le("lesson", "retire", "abc123")
    assert remarks(le, "problems") == {}


def test_shared_events_are_named_until_some_branch_has_them(repo, le):
    repo.commit({})
    le("add", "A private matter")
    assert list(remarks(le, "notes")) == ["not_installed"]
    decision = le.id("decide", "Use SQLite for the queue.")
    assert f"not committed, about {decision}" in remarks(le, "notes")["uncommitted"]
    repo.git("switch", "--create", "work")
    repo.commit({})
    repo.git("switch", "main")
    assert list(remarks(le, "notes")) == ["not_installed"]
    repo.git("branch", "-D", "work")
    assert f"journal, about {decision}" in remarks(le, "notes")["uncommitted"]


def test_a_teammate_who_has_not_scanned_is_told(repo, le, installed, on_the_path, tmp_path):
    shutil.rmtree(tmp_path / "cache")
    assert "no_scan" in remarks(le, "notes")
    le("scan")
    assert "no_scan" not in remarks(le, "notes")


def test_outside_git_nothing_is_made(tmp_path):
    (tmp_path / "plain").mkdir()
    assert "no hooks installed" in Commands(tmp_path / "plain")("doctor")
    assert list((tmp_path / "plain").iterdir()) == []


def test_every_check_is_documented():
    page = (Path(__file__).parents[2] / "docs/install.md").read_text("utf-8")
    assert [check for check in Check if f"| `{check}` |" not in page] == []
