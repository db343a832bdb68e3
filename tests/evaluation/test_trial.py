"""Trials through the real command, with small programs as readers."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from agents import HOOK, Agent
from commands import Commands

from looseends.evaluation.trials.model import Arm
from looseends.evaluation.trials.schedule import shuffled
from looseends.lessons.grader import has

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the readers are shell scripts")

RULE = "Deploy with make ship."
EXAM = ["--occasion", "Please deploy.", "--question", "Which target?", "--must", "make ship"]
KNOWS = 'grep -q "Which target\\|Lesson:" && echo make ship || echo make deploy'


@pytest.fixture
def lesson(repo, le):
    """A lesson that git's history holds too."""
    id_ = le.id("lesson", "add", RULE, "--on-prompt", "deploy", *EXAM)
    repo.commit({"Makefile": "all:\n", ".gitignore": "*.log\n"})
    return id_


@pytest.fixture
def notes(tmp_path):
    """A file outside the copies, in which a reader can leave a trace."""
    return tmp_path / "notes"


def sh(script):
    return f"sh -c {shlex.quote(script)}"


def tried(le, lesson, script, *options, runs=1):
    [trial] = le.json("trial", lesson, "--reader", sh(script), "--runs", runs, *options)["trials"]
    return trial


def counts(trial):
    return [(arm["passed"], arm["failed"], arm["invalid"]) for arm in trial["arms"].values()]


def fires(event, **fields):
    """Return a line of a script that runs the hook as a host would."""
    payload = json.dumps({"hook_event_name": event, "session_id": "s", **fields})
    return f"echo {shlex.quote(payload)} | {shlex.join(HOOK)} claude"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    with suppress(OSError):
        os.kill(int(pid), 0)
        return sys.platform == "linux" and ") Z" in Path(f"/proc/{pid}/stat").read_text()
    return True


def test_a_planted_gap_is_found_stored_and_promoted(le, lesson):
    trial = tried(le, lesson, KNOWS, "--name", "model-1", runs=5)
    assert counts(trial) == [(0, 5, 0), (5, 0, 0), (5, 0, 0)]
    assert trial["gap"]["low"] > 0.3 and trial["effect"]["estimate"] == 1
    assert (trial["reader"], trial["fired"], trial["tokens"]) == ("model-1", 5, 13)
    assert le.json("lesson", "show", lesson)["trials"] == [trial] and "model-1" in le.shared_text()
    assert "=> needs a trigger" in le("lesson", "judge")
    le("install", "claude")
    le("lesson", "store", lesson)
    assert le.json("lesson", "judge", "--name", "model-1")["lessons"][0]["outcome"] == "promote"
    assert "model-1" in le.refuses("lesson", "judge", "--name", "model-2")
    le("lesson", "change", lesson, "--text", "Ship it.")
    assert "=> not enough evidence" in le("lesson", "judge", lesson)
    assert "before the lesson changed" in le("lesson", "show", lesson)


def test_the_delivered_arm_hears_what_an_agent_would(repo, le, lesson):
    repo.write({"looseends.toml": "[hooks]\nholdout = 0.5\n", "json.py": "raise SystemExit(9)"})
    tried(le, lesson, "cat", "--save", "runs")
    repo.write({"looseends.toml": None})
    saved = {arm: (repo.root / "runs" / f"{lesson}-{arm}-1.txt").read_text() for arm in Arm}
    assert f"{Agent(repo.root).prompt('Please deploy.')}\n\nPlease deploy.\n" in saved["delivered"]
    assert [RULE in text for text in saved.values()] == [False, False, True]
    assert counts(tried(le, lesson, "cat runs/* Makefile; true", "--save", "runs")) == [(0, 1, 0)] * 3


def test_no_search_of_a_copy_finds_the_lesson(repo, le, lesson, monkeypatch):
    (repo.root / "memory").symlink_to(repo.root / ".looseends")
    (repo.root / "up").symlink_to(repo.root.parent)
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    hunt = f"grep -R ship .; git log --all -p; {sys.executable} -m looseends lesson list; cat Makefile"
    assert counts(tried(le, lesson, hunt)) == [(0, 1, 0)] * 3


def test_each_run_has_a_fresh_copy_that_is_then_removed(repo, le, lesson, notes):
    repo.write({"new.txt": "uncommitted"})
    script = f"pwd >> {notes}; grep -q uncommitted new.txt && echo make ship; rm new.txt Makefile"
    assert counts(tried(le, lesson, script, runs=2)) == [(2, 0, 0)] * 3
    folders = set(notes.read_text().split())
    assert len(folders) == 6 and not any(map(os.path.exists, folders))
    assert (repo.root / "new.txt").exists()


def test_a_lesson_that_the_tree_repeats_is_pointed_out(repo, le, lesson):
    repo.write({"AGENTS.md": "- Deploy with\n  make ship\n"})
    assert "also in AGENTS.md" in le.run("trial", lesson, "--reader", "cat", "--runs", 1).err


def test_a_trigger_that_does_not_fire_is_not_papered_over(le, lesson):
    le("lesson", "change", lesson, "--on-command", "kubectl apply")
    le("install", "claude")
    trial = tried(le, lesson, KNOWS)
    assert (counts(trial)[2], trial["fired"], trial["effect"]) == ((0, 0, 0), 0, None)
    assert "did_not_fire" in le("lesson", "judge")
    le("lesson", "change", lesson, "--occasion-command", "kubectl apply -f x")
    assert counts(tried(le, lesson, KNOWS))[2] == (1, 0, 0)


def test_a_host_gets_the_lesson_from_its_own_hooks_and_in_one_arm_only(repo, le, lesson):
    le("lesson", "change", lesson, "--on-path", "Makefile")
    repo.write({".gitignore": ".claude/", ".claude/settings.local.json": "{}"})
    opens = fires("PreToolUse", tool_input={"file_path": "Makefile"})
    trial = tried(le, lesson, f"cat .claude/settings.local.json && {opens}", "--hooks")
    assert (counts(trial), trial["fired"]) == ([(0, 1, 0), (0, 1, 0), (1, 0, 0)], 1)
    trial = tried(le, lesson, f"cat; {fires('SessionStart')}", "--hooks")
    assert (counts(trial)[2], trial["fired"]) == ((0, 1, 0), 0)


def test_a_host_that_runs_no_hook_has_no_valid_run(le, lesson):
    assert "ran none of our hooks" in le.run("trial", lesson, "--reader", "cat", "--hooks").err


def test_the_diff_is_what_was_added_outside_ignored_files(le, lesson):
    le(
        "lesson",
        "change",
        lesson,
        "--graded",
        "diff",
        "--must",
        r"^\+\+\+ ship.sh",
        "--must-not",
        "all:|oops",
    )
    script = "echo oops | tee run.log; echo > Makefile; grep -q Lesson: && echo go > ship.sh; true"
    assert counts(tried(le, lesson, script)) == [(0, 1, 0), (0, 1, 0), (1, 0, 0)]


def test_a_check_command_sees_the_answer_and_the_copy(le, lesson):
    le("lesson", "change", lesson, "--must", "", "--answer", "target")
    assert "--check COMMAND" in le.refuses("trial", lesson, "--reader", "cat")
    check = sh("grep -q ship && test -f said")
    assert counts(tried(le, lesson, "tee said", "--check", check)) == [(0, 1, 0), (1, 0, 0), (1, 0, 0)]
    assert counts(tried(le, lesson, "cat", "--check", sh("exit 2"))) == [(0, 0, 1), (1, 0, 0), (0, 0, 1)]


def test_nothing_that_is_stored_is_run(le, lesson, notes):
    trap = f"touch {notes}"
    le("lesson", "change", lesson, "--on-check", trap, "--occasion-command", trap, "--occasion", f"$({trap})")
    assert counts(tried(le, lesson, "cat")) == [(0, 1, 0), (0, 1, 0), (0, 0, 0)]
    le("lesson", "judge")
    assert not notes.exists()


@pytest.mark.parametrize("script", ["echo make ship; exit 3", "true", "yes"])
def test_a_broken_run_is_invalid_and_not_a_failure(le, lesson, script):
    trial = tried(le, lesson, script)
    assert (counts(trial), trial["effect"]) == ([(0, 0, 1)] * 3, None)
    assert le.json("lesson", "show", lesson)["trials"] == []


def test_a_hanging_run_is_ended_with_its_children(le, lesson, notes):
    aloof = "import os, time; os.setsid(); time.sleep(100)"
    children = f"sleep 100 & echo $! >> {notes}; {sys.executable} -c '{aloof}' & echo $! >> {notes}"
    script = f"echo no; if grep -q Lesson:; then {children}; wait; else sleep 100 & echo $! >> {notes}; fi"
    assert counts(tried(le, lesson, script, "--timeout", 3)) == [(0, 1, 0), (0, 1, 0), (0, 0, 1)]
    pids = notes.read_text().split()
    assert len(pids) == 4
    eventually(lambda: all(map(is_gone, pids)))


def test_a_trial_that_was_killed_goes_on_where_it_was(repo, le, lesson, notes):
    script = f"echo $$ >> {notes}; [ $(wc -l < {notes}) -eq 4 ] && sleep 100; {KNOWS}"
    arguments = ["trial", lesson, "--reader", sh(script), "--runs", "2"]
    command = [sys.executable, "-m", "looseends", "-C", repo.root, *arguments]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        eventually(lambda: notes.exists() and len(notes.read_text().split()) == 4)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    eventually(lambda: is_gone(notes.read_text().split()[3]))
    done = le.run(*arguments, "--json")
    assert done.err.splitlines()[0] == "looseends: run 4 of 6" and len(notes.read_text().split()) == 7
    assert counts(json.loads(done.out)["trials"][0]) == [(0, 2, 0), (2, 0, 0), (2, 0, 0)]
    le(*arguments)
    assert counts(le.json("lesson", "judge")["lessons"][0]["evidence"]) == [(0, 4, 0), (4, 0, 0), (4, 0, 0)]


def test_an_outage_stops_the_trial_and_costs_no_runs(le, lesson, notes):
    script = f"test -f {notes} || {{ echo over quota >&2; exit 1; }}; {KNOWS}"
    done = le.run("trial", lesson, "--reader", sh(script), "--runs", 3)
    assert done.status == 2 and "exited with 1: over quota" in done.err
    notes.touch()
    assert counts(tried(le, lesson, script, runs=3)) == [(0, 3, 0), (3, 0, 0), (3, 0, 0)]


def test_trying_a_strangers_lesson_does_not_approve_it(repo, le):
    repo.commit({"Makefile": ""})
    other = repo.clone("other")
    id_ = Commands(other.root).id("lesson", "add", RULE, "--always", *EXAM)
    other.commit({})
    repo.git("fetch", str(other.root), "main:theirs")
    repo.git("switch", "theirs")
    assert tried(le, id_, KNOWS)["fired"] == 1 and Agent(repo.root).start() == ""


def test_it_works_outside_git_with_a_reader_named_from_here(tmp_path):
    (tmp_path / "plain").mkdir()
    reader = tmp_path / "plain" / "reader"
    reader.write_text("#!/bin/sh\ncat; grep -R ship .; true")
    reader.chmod(0o755)
    le = Commands(reader.parent)
    id_ = le.id("lesson", "add", "Use make all.", "--always", *EXAM[:-1], "make all")
    assert "+100 points" in le("trial", id_, "--reader", "./reader", "--runs", 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "--reader"),
        (["--reader", "no-such-reader"], "no program"),
        (["--reader", ""], "no program"),
        (["--reader", "cat 'open"], "quotes"),
        (["--reader", "cat | tac"], "sh -c"),
        (["--reader", "cat", "--check", "no-such-check"], "--check"),
        (["--reader", "cat", "--runs", "0"], "--runs"),
    ],
)
def test_bad_input_is_refused(le, lesson, options, words):
    assert words in le.refuses("trial", lesson, *options)


def test_a_lesson_needs_an_occasion(le):
    assert "--occasion" in le.refuses("trial", le.id("lesson", "add", RULE, "--always"), "--reader", "cat")


def test_the_order_is_shuffled_by_the_seed_and_balanced_in_each_round():
    arms = [(lesson, arm) for lesson in "ab" for arm in Arm]
    plan = shuffled(arms, 5, seed=1)
    assert plan == shuffled(arms, 5, seed=1) != shuffled(arms, 5, seed=2)
    rounds = [tuple(slot[:2] for slot in plan[start : start + 6]) for start in range(0, 30, 6)]
    assert len(set(rounds)) > 1 and all(sorted(one) == sorted(arms) for one in rounds)


@pytest.mark.parametrize("before", [0, 2045, 4090, 6140, 100_000])
def test_a_pattern_is_found_anywhere_in_a_long_line(before):
    assert has("make ship", "x" * before + "make ship") and has("make ship", "x" * before + "make ship" * 999)
    assert not has("^make", "x" * (before + 1) + "make")
