from datetime import date

import pytest

from looseends.consequences.keeps.expiry import read_end

USE = "Run `acme --legacy-import`."
PAGES = {"docs/a.md": USE, "docs/b.md": USE}


@pytest.mark.parametrize(
    ("path", "text", "still"),
    [
        ("a.md", f"{USE} <!-- looseends: keep -->\n{USE}", 2),
        ("a.md", f"<!-- looseends: keep for the old server -->\n{USE}\n\n{USE}", 4),
        ("a.md", f"<!-- looseends: keep -->\n```\nacme\n\nacme --legacy-import\n```\n\n{USE}", 8),
        ("a.rst", f".. looseends: keep\n\n{USE}\n\n{USE}", 5),
        ("a.sh", "acme --legacy-import  # looseends: keep\nacme --legacy-import\n", 2),
        (
            "a.sh",
            "set -e\n# Kept on purpose, for the old server.\nacme --legacy-import\n\nacme --legacy-import\n",
            5,
        ),
    ],
)
def test_a_comment_keeps_its_own_line_or_the_next_block(repo, path, text, still):
    repo.drop_flag({path: text})
    assert repo.listed() == {"--legacy-import": [f"{path}:{still}"]}
    assert set(repo.reasons().values()) == {"preserved"}
    assert repo.scan().unused_keeps == ()


def test_a_marker_for_the_whole_file(repo):
    repo.drop_flag({"a.md": f"{USE}\n\n{USE}\n\n<!-- looseends: keep-file -->"})
    assert repo.withheld() == {"a.md:1": "preserved", "a.md:3": "preserved"}


def test_a_marker_may_name_its_subject(repo):
    repo.drop_flag({"a.md": f"{USE} <!-- looseends: keep `--other` -->"})
    assert repo.listed() == {"--legacy-import": ["a.md:1"]}


def test_a_page_that_describes_markers_has_none(repo):
    repo.drop_flag({"a.md": f"Write `<!-- looseends: keep -->`. {USE}\n\n```\n# looseends: keep\n```"})
    assert repo.listed() == {"--legacy-import": ["a.md:1"]}
    assert repo.scan().unused_keeps == ()


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("A partner depends on docs/a.md.", "contract"),
        ("docs/a.md stays as it is under our contract with the bank.", "contract"),
        ("We keep `--legacy-import` in docs/a.md on purpose.", "preserved"),
        ("Do not delete the example in docs/a.md.", "preserved"),
        ("docs/a.md 문서는 의도적으로 유지합니다.", "preserved"),
        ("docs/a.md는 의도적으로 유지한다.", "preserved"),
        ("Our agreement with the bank requires docs/a.md to stay.", "contract"),
        ("docs/a.md is old. We promised to support it until 2030-01-01.", "contract"),
        ("Updating docs/a.md is parked until after the release.", "deferred"),
        ("Leave [the page](../docs/a.md) alone\nfor now.", "deferred"),
    ],
)
def test_a_sentence_keeps_the_path_that_it_names(repo, sentence, reason):
    repo.drop_flag(PAGES, {"notes/keep.md": sentence})
    assert repo.listed() == {"--legacy-import": ["docs/b.md:1"]}
    assert repo.reasons()["docs/a.md:1"] == reason


@pytest.mark.parametrize(
    "sentence",
    [
        "We do not keep docs/a.md on purpose.",
        "Should we keep docs/a.md until March 2030?",
        "No partner depends on docs/a.md.",
        "`--legacy-import` was removed on purpose.",
        "We keep docs/a.md short on purpose.",
        "With `--legacy-import` the file stays locked until you quit.",
        "We keep docs/a.md on purpose until 2025-01-31. It streams through 2030 rows.",
        "Try `--legacy-import`. Keep polling until the next release.",
        "The lock is kept until the job ends.",
    ],
)
def test_a_sentence_that_keeps_nothing_here(repo, sentence):
    repo.drop_flag(PAGES, {"notes/keep.md": sentence})
    assert repo.listed() == {"--legacy-import": ["docs/a.md:1", "docs/b.md:1"]}


def test_a_keep_that_names_no_path_covers_the_subject(repo):
    repo.drop_flag(PAGES, {"NOTES.md": "We keep `--legacy-import` on purpose."})
    assert repo.withheld() == {
        "docs/a.md:1": "preserved",
        "docs/b.md:1": "preserved",
        "NOTES.md:1": "keep_note",
    }


def test_a_lapsed_keep_does_not_excuse_its_paragraph(repo):
    repo.drop_flag({"a.md": f"{USE}\nWe keep a.md until 2025-03-31."})
    assert repo.listed(on="2025-03-31") == {}
    assert repo.listed(on="2025-04-01") == {"--legacy-import": ["a.md:1"]}


def test_a_keep_for_the_tests_leaves_the_docs_listed(repo):
    files = {"docs/a.md": USE, "tests/test_cli.py": 'main(["--legacy-import"])\n'}
    repo.drop_flag(files, {"NOTES.md": "The tests of `--legacy-import` are kept on purpose."})
    assert repo.listed() == {"--legacy-import": ["docs/a.md:1"]}


def test_a_contract_holds_on_its_last_day_and_lapses_the_day_after_even_for_a_shim(repo):
    note = "A partner imports `load_corpus` until the end of Q1 2025."
    shim = "@deprecated\ndef load_corpus(path):\n    return path\n"
    repo.drop_function({"README.md": "Call `load_corpus()`."}, {"NOTES.md": note, "acme/old.py": shim})
    assert repo.listed(on="2025-03-31") == {"load_corpus": ["README.md:1"]}
    assert repo.reasons(on="2025-03-31")["acme/old.py:2"] == "contract"
    assert repo.listed(on="2025-04-01") == {"load_corpus": ["acme/old.py:2", "README.md:1"]}
    assert [keep.last_day for keep in repo.scan(on="2025-04-01").loops[0].lapsed] == [date(2025, 3, 31)]


def test_a_contract_makes_a_shim_of_an_unmarked_facade(repo):
    note = "A partner imports acme/facade.py under contract until 2025-03-31."
    repo.drop_function({}, {"NOTES.md": note, "acme/facade.py": "def load_corpus(path):\n    return path\n"})
    assert repo.withheld(on="2025-03-31") == {"acme/facade.py:1": "contract"}
    assert repo.listed(on="2025-04-01") == {"load_corpus": ["acme/facade.py:1"]}


def test_a_contract_on_live_code_retires_nothing(repo):
    moved = "# A partner depends on this module.\n\ndef load_corpus(path):\n    return path\n"
    repo.drop_function({"README.md": "Call `load_corpus()`."}, {"acme/io.py": moved})
    assert repo.withheld() == {"README.md:1": "returned"}


def test_the_wording_of_a_lapsed_keep_is_no_excuse(repo):
    repo.drop_flag(
        {"a.sh": "set -e\n# Legacy: kept for compatibility until 2025-03-31.\nacme --legacy-import\n"}
    )
    assert repo.listed(on="2025-03-31") == {}
    assert repo.listed(on="2025-04-01") == {"--legacy-import": ["a.sh:3"]}


@pytest.mark.parametrize("tag", ["v2.0", "2.0.0", "v2.1"])
def test_a_keep_lapses_once_its_release_is_reached(repo, tag):
    before = repo.drop_flag({"a.md": f"{USE} <!-- looseends: keep until v2.0 -->"})
    repo.git("tag", "v1.9")
    assert repo.withheld() == {"a.md:1": "preserved"}
    repo.commit({})
    repo.git("tag", tag)
    assert repo.listed() == {"--legacy-import": ["a.md:1"]}
    assert repo.listed(at=before) == {}


def test_a_keep_that_matches_nothing_is_reported(repo):
    notes = {"NOTES.md": "We keep `--legacy-import` in docs/b.md on purpose."}
    repo.drop_flag(
        {"docs/a.md": USE, "docs/b.md": "Fixed.", "c.md": "Fixed. <!-- looseends: keep -->"}, notes
    )
    assert [keep.evidence.path for keep in repo.scan().unused_keeps] == ["NOTES.md", "c.md"]
    assert "this keep matches nothing" in repo.run("scan").stdout


def test_an_ambiguous_end_holds_and_is_reported(repo):
    repo.drop_flag({"a.md": f"{USE} <!-- looseends: keep until 03/04/2025 -->"})
    report = repo.scan(on="2030-01-01")
    assert report.loops == ()
    assert report.warnings == (
        "a.md:1: '03/04/2025' is not one clear date, so this keep never ends; write YYYY-MM-DD",
    )


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("until 2025-03-31.", "2025-03-31"),
        ("until **2025/3/31**", "2025-03-31"),
        ("until March 31, 2025, at least", "2025-03-31"),
        ("until 31st of March 2025", "2025-03-31"),
        ("until 31/03/2025", "2025-03-31"),
        ("until the end of Feb. 2024", "2024-02-29"),
        ("through Q4 2025", "2025-12-31"),
        ("until 2025-Q2", "2025-06-30"),
        ("until the end of 2026", "2026-12-31"),
        ("2025년 3월까지 유지", "2025-03-31"),
        ("until release 3.0", "2025-05-31"),
        ("until Python 3.0", None),
        ("until 2025-02-30", None),
        ("until March", None),
        ("until 2000 users have moved", None),
        ("until 2025-03-31T00:00Z", "2025-03-31"),
        ("until after the release", None),
    ],
)
def test_ends(text, last_day):
    end = read_end(text, lambda: {"v3.0.0": date(2025, 6, 1)})
    assert end.last_day == (last_day and date.fromisoformat(last_day))


@pytest.mark.parametrize("mark", ["", "# "])
def test_a_comment_in_a_list_of_settings_keeps_only_its_own_entry(repo, mark):
    names = [f"ACME_PART_{letter}" for letter in "ABCD"]
    template = "# Kept for backwards compatibility.\n" + "".join(f"{mark}{name}=1\n" for name in names)
    code = "".join(f'os.getenv("{name}")\n' for name in names)
    repo.change({"app.py": code, ".env.template": f"A=1\n\n{template}"}, {"app.py": ""})
    assert sorted(repo.listed()) == names[1:]


def test_a_word_that_ends_a_sentence_names_no_folder(repo):
    repo.drop_flag(PAGES, {"NOTES.md": "On purpose, the details remain in the docs."})
    assert repo.listed() == {"--legacy-import": ["docs/a.md:1", "docs/b.md:1"]}
