"""Limits, the baseline and looseends.toml."""

import pytest

import looseends

USE = "Run `acme --legacy-import`."
FILES = {"docs/cli.md": USE, "old.md": "a", "README.md": "[a](old.md)"}


def test_only_a_limit_that_is_passed_exits_1(repo):
    repo.drop_flag(FILES)
    assert repo.run("scan").returncode == repo.run("scan", "--max-open", "1").returncode == 0
    over = repo.run("scan", "--max-open", "0")
    assert over.returncode == 1
    assert "docs/cli.md:1" in over.stdout
    repo.write({"looseends.toml": "[scan]\nmax-open = 0\n"})
    assert (repo.run("scan").returncode, repo.run("scan", "--max-open", "1").returncode) == (1, 0)


def test_a_baseline_leaves_only_new_loops(repo):
    repo.drop_flag(FILES)
    assert "1 finding" in repo.run("baseline").stdout
    done = repo.run("scan", "--max-open", "0")
    assert (done.returncode, done.stdout) == (0, "No loose ends; 1 in the baseline.\n")
    repo.commit({"old.md": None})
    assert list(repo.listed()) == list(repo.listed(at="HEAD")) == ["old.md"]
    assert len(repo.json("scan", "--no-baseline")["loops"]) == 2
    assert len(looseends.record_baseline(repo.root).loops) == 2
    assert repo.listed() == {}


def test_a_known_loop_that_spreads_is_listed_again(repo):
    repo.drop_flag(FILES, {"old.md": None})
    looseends.record_baseline(repo.root)
    repo.commit({"README.md": "Moved down.\n\n[a](old.md)"})
    assert repo.listed() == {}
    repo.commit({"new.md": "[a](old.md)"})
    assert repo.listed() == {"old.md": ["README.md:3", "new.md:1"]}


def test_an_ignored_subject_is_explained(repo):
    repo.drop_flag(FILES, {"looseends.toml": '[scan]\nignore-subjects = ["--legacy-import"]\n'})
    assert repo.withheld() == {"docs/cli.md:1": "ignored"}


def test_the_first_baseline_format_still_opens(repo):
    stored = """{"format": 1, "loops": [
      {"id": "76c6b58a51f7", "subject": "--legacy-import", "places": {"docs/cli.md": 1}}
    ]}"""
    repo.drop_flag(FILES, {".looseends/baseline.json": stored})
    assert [loop.subject for loop in repo.scan().baselined] == ["--legacy-import"]


@pytest.mark.parametrize(
    ("text", "words"), [("my notes", "not a baseline"), ('{"format": 2, "loops": []}', "upgrade")]
)
def test_a_file_that_is_not_our_baseline_is_neither_read_nor_replaced(repo, text, words):
    repo.drop_flag(FILES, {".looseends/baseline.json": text})
    for command in ("scan", "baseline"):
        done = repo.run(command)
        assert done.returncode == 2
        assert words in done.stderr
    assert (repo.root / ".looseends/baseline.json").read_text() == text


def test_a_baseline_with_merge_markers_can_be_recorded_again(repo):
    repo.drop_flag(FILES, {".looseends/baseline.json": '{"format": 1, "loops": [\n<<<<<<< ours\n'})
    assert [repo.run(command).returncode for command in ("scan", "baseline", "scan")] == [2, 0, 0]


@pytest.mark.parametrize(
    ("setting", "files", "listed"),
    [
        ('ignore = ["docs/"]', FILES, False),
        ('ignore = ["docs/*", "!docs/cli.md"]', FILES, True),
        ('historical = ["cli.md"]', FILES, False),
        ('live = ["notes/"]', {"notes/a.md": USE}, True),
        ('ignore-subjects = ["--legacy-import"]', FILES, False),
        ('commands = ["ac"]', {"a.md": "Run `ac --legacy-import`."}, True),
        ('gate = "admit-everything"', {"CHANGELOG.md": USE}, True),
    ],
)
def test_each_setting(repo, setting, files, listed):
    repo.drop_flag(files, {"looseends.toml": f"[scan]\n{setting}\n"})
    assert bool(repo.listed()) is listed


def test_urls_name_the_repository(repo):
    repo.change(
        {"a.md": "a", "README.md": "https://git.example.com/org/thing/blob/main/a.md"}, {"a.md": None}
    )
    assert repo.listed() == {}
    repo.write({"looseends.toml": '[scan]\nurls = ["https://git.example.com/org/thing"]\n'})
    assert repo.listed() == {"a.md": ["README.md:1"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[scan", "line 1"),
        ("[scan]\nignored = []", "did you mean ignore?"),
        ("ignore = []", "top level"),
        ("scan = 1", "must be a table"),
        ('[scan]\nignore = "docs"', "list of strings"),
        ('[scan]\nignore = ["!"]', "not a path pattern"),
        ("[scan]\nmax-open = true", "whole number"),
        ('[scan]\nbaseline = "../b.json"', "inside the repository"),
    ],
)
def test_bad_settings(repo, text, words):
    repo.drop_flag(FILES, {"looseends.toml": text + "\n"})
    with pytest.raises(looseends.LooseEndsError, match=r"^looseends\.toml: ") as raised:
        repo.scan()
    assert words in str(raised.value)
