"""The held-back benchmark labels a real commit, replays it without its updates, and counts what is told."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from repos import MANIFEST, Repo

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"
KEPT = 'parser.add_argument("--verbose")\n'


@pytest.fixture
def clone(tmp_path):
    repo = Repo.create(tmp_path / "acme+tool")
    usage = "# Usage\n\nRun `acme --legacy-import` to load old data.\n"
    before = {"acme/cli.py": KEPT + 'parser.add_argument("--legacy-import")\n', "README.md": usage}
    after = {"acme/cli.py": KEPT, "README.md": "# Usage\n", "CHANGELOG.md": "Nothing yet.\n"}
    repo.change(MANIFEST | before | {"CHANGELOG.md": "Added `--legacy-import`.\n"}, after)
    return repo


def run(clone, script, *arguments):
    folder = clone.root.parent
    options = ["--clones", folder, "--labels", folder, "--set", "tuning"]
    command = [sys.executable, BENCHMARKS / script, *arguments, *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def mined(clone):
    done = run(clone, "held_back.py", "mine", "acme/tool")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in (clone.root.parent / "tuning.jsonl").read_text().splitlines()]


def test_a_held_back_update_is_labelled_and_scored(clone, tmp_path):
    [case] = mined(clone)
    assert (case["kind"], case["subject"]) == ("flag", "--legacy-import")
    assert case["files"] == [{"path": "README.md", "lines": [3], "setting": "docs"}]
    objects = clone.git("count-objects")
    assert "all 1 1 1.00 1 1.00" in " ".join(run(clone, "held_back.py", "score").stdout.split())
    assert clone.git("count-objects") == objects

    case["files"][0]["lines"] = [1]
    (tmp_path / "tuning.jsonl").write_text(json.dumps(case))
    printed = " ".join(run(clone, "held_back.py", "score", "-v").stdout.split())
    assert "README.md:1: # Usage" in printed
    assert "all 1 0 0.00 0 0.00" in printed


def test_a_name_that_is_still_declared_gives_no_case(tmp_path):
    clone = Repo.create(tmp_path / "acme+tool")
    code = "def load_corpus():\n    pass\n"
    before = {"a.py": code, "b.py": code, "README.md": "Call `load_corpus`.\n"}
    clone.change(before, {"a.py": "", "README.md": "Hello.\n"})
    assert mined(clone) == []


def test_a_failing_scan_stops_the_scoring(clone, tmp_path, monkeypatch):
    mined(clone)
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "looseends.py").write_text("raise SystemExit(2)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "broken"))
    done = run(clone, "held_back.py", "score")
    assert (done.returncode, done.stdout) == (1, "")
    assert "exited 2" in done.stderr


def test_ordinary_commits_are_checked_as_they_are(clone, tmp_path):
    mined(clone)
    done = run(clone, "ordinary_commits.py", "--output", tmp_path / "read.jsonl")
    assert done.stdout.startswith("1 commits: 0 with sure findings"), done.stderr
    assert json.loads((tmp_path / "read.jsonl").read_text())["commit"] == clone.git("rev-parse", "HEAD")
