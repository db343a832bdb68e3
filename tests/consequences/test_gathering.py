"""Findings that one edit will mend are told as one, and each still answers to its own id."""

import json

import pytest
from repos import MANIFEST, places

NAMES = ["load_csv", "load_json", "load_xml", "save_csv", "save_json", "save_xml"]


@pytest.fixture
def moved(repo):
    code = {name: f"def {name}():\n    return {name!r} * 40\n" for name in NAMES}
    listing = "".join(f"- [{name}](tools/{name}.py)\n" for name in NAMES)
    before = MANIFEST | {f"tools/{name}.py": code[name] for name in NAMES} | {"README.md": listing}
    after = {f"tools/{name}.py": None for name in NAMES} | {
        f"scripts/{name}.py": code[name] for name in NAMES
    }
    repo.change(before, after)
    return repo


def test_a_list_of_moved_files_is_one_finding(moved):
    [finding] = moved.scan().loops
    assert finding.expected.statement == "moved 6 paths from `tools/` to `scripts/`"
    assert places(finding) == [f"README.md:{line}" for line in range(1, 7)]
    assert {part.subject: part.replacement for part in finding.parts} == {
        f"tools/{name}.py": f"scripts/{name}.py" for name in NAMES
    }


def test_each_part_keeps_its_id(moved, le):
    [finding] = moved.scan().loops
    results = json.loads(le("scan", "--format", "sarif"))["runs"][0]["results"]
    assert [row["properties"]["loop"] for row in results] == [part.id for part in finding.parts]
    assert "moved `tools/save_xml.py` to `scripts/save_xml.py`" in le("why", finding.parts[-1].id)


@pytest.mark.parametrize("verdict", ["wrong", "keep", "baseline"])
def test_one_verdict_settles_all_its_parts(moved, le, verdict):
    [finding] = moved.scan().loops
    words = {"wrong": [finding.id], "keep": [finding.subject, "--reason", "frozen"], "baseline": []}[verdict]
    le("finding", verdict, *words)
    assert moved.scan(on=None).loops == ()
    moved.commit({"README.md": "- [a](tools/save_xml.py)\n"})
    assert moved.scan(on=None).loops == ()


def test_files_that_different_pages_name_stay_apart(moved):
    moved.commit({"docs/a.md": "".join(f"[a](../tools/{name}.py)\n" for name in NAMES[:2])})
    assert sorted(len(finding.parts) for finding in moved.scan().loops) == [0, 0, 4]


def test_a_page_and_its_translations_are_one_finding(repo):
    languages = ("de", "en", "zh-CN")
    pages = {f"docs/{language}/proxy.md": f"# Proxy {language}" for language in languages}
    links = {f"docs/{language}/index.md": "[a](proxy.md)" for language in languages}
    repo.change(pages | links, dict.fromkeys(pages))
    [finding] = repo.scan().loops
    assert finding.subject == "docs/en/proxy.md"
    assert places(finding) == ["docs/en/index.md:1", "docs/de/index.md:1", "docs/zh-CN/index.md:1"]


def test_a_source_comes_before_its_translation(repo):
    repo.drop_function({"README.ja.md": "`load_corpus()` を呼ぶ。", "README.md": "Call `load_corpus()`."})
    assert repo.listed() == {"load_corpus": ["README.md:1", "README.ja.md:1"]}


def test_a_translation_of_history_is_history(repo):
    repo.drop_function(
        {"README.ja.md": "`load_corpus` は削除されました。", "README.md": "`load_corpus` was removed."}
    )
    assert repo.withheld() == {"README.md:1": "history", "README.ja.md:1": "history"}
