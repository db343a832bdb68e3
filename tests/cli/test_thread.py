import json
import subprocess
import sys
from pathlib import Path

import pytest
from repos import run

EXAMPLE = (
    "[민서] charge the car tonight\n[bob] set the charge later\n[민서] and what do you think of plan B?\n"
)
PRINTED = """\
OPEN LOOPS: 2  (commitments 0, deferrals 1, decisions 0, questions 1)  | closed 0
  ⏳ [deferral] (bob) set the charge later
  ? [open_question] (민서) and what do you think of plan B?
"""


def open_loops(text, *arguments):
    command = [Path(sys.executable).with_name("open-loops"), "-", *arguments]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


def test_the_example_prints_exactly(tmp_path):
    (tmp_path / "chat.txt").write_text(EXAMPLE, "utf-8")
    for done in (open_loops(EXAMPLE), run("-C", tmp_path, "thread", "chat.txt")):
        assert (done.stdout, done.stderr, done.returncode) == (PRINTED, "", 0)
    assert [file.name for file in tmp_path.iterdir()] == ["chat.txt"]


def test_a_clean_handoff_and_what_closed():
    lines = open_loops("[ann] I'll send it\n[ann] done", "--closed", "--max-open", "0").stdout.splitlines()
    assert lines[0].endswith("| closed 1")
    assert lines[1:] == [
        "  ✓ nothing left open — clean handoff",
        "CLOSED:",
        "  → [commitment] (ann) I'll send it  | completed in turn 1, as claimed",
    ]


def test_json_has_the_scripts_keys():
    report = json.loads(open_loops(EXAMPLE + "[bob] yes", "--json").stdout)
    assert report["counts"] == {
        "open_total": 1,
        "closed_total": 1,
        "open_commitment": 0,
        "open_deferral": 1,
        "open_decision": 0,
        "open_open_question": 0,
    }
    words = "set the charge later"
    row = {
        "kind": "deferral",
        "speaker": "bob",
        "turn": 1,
        "text": words,
        "quote": words,
        "closed_by_turn": None,
    }
    assert report["open_loops"][0].items() >= row.items()
    assert report["closed_loops"][0].items() >= {"closed_by_turn": 3, "closed_how": "answered"}.items()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--max-open 2", 0),
        ("--max-open 1", 1),
        ("--max-open 1 --ignore-decisions", 0),
        ("--max-open 0 --ignore-decisions", 1),
    ],
)
def test_the_gate(arguments, status):
    done = open_loops("[ann] Let's go with Go.\n[ann] I'll port the parser.", *arguments.split())
    assert (done.returncode, done.stdout[:13], bool(done.stderr)) == (status, "OPEN LOOPS: 2", bool(status))


@pytest.mark.parametrize("text", ["", "\0\1\2", '{"a": 1}'])
def test_bad_input_is_neither_clean_nor_over_the_limit(text):
    done = open_loops(text, "--max-open", "0")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith("open-loops: standard input")


@pytest.mark.parametrize("name", ["absent.txt", "."])
def test_a_file_that_cannot_be_read(tmp_path, name):
    done = run("thread", name, cwd=tmp_path)
    assert (done.returncode, done.stderr.partition(": ")[2][:11]) == (2, "cannot read")


def test_skipped_rows_are_counted_on_standard_error():
    done = open_loops('{"role": "user", "content": "hello"}\n{"role": "us', "--json")
    assert (done.returncode, done.stderr) == (0, "open-loops: warning: skipped 1 unreadable row\n")
    assert json.loads(done.stdout)["skipped_rows"] == 1


def test_the_threads_package_needs_only_the_standard_library_and_the_stemmer():
    code = """import sys, Stemmer; before = set(sys.modules); import looseends
looseends.read_thread([{"role": "user", "content": "I'll do it"}])
print({name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'looseends'}\n"
