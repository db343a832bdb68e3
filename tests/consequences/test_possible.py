"""The second tier, and what a check of one change may say that a scan of history may not."""

import json

import pytest
from repos import MANIFEST, places

BASE = "HEAD~1"
DOUBTED = {"docs/a.md": "The legacy reader is `load_corpus`."}
STORE = "class Store:\n    def flush_pending(self): ...\n    def open(self): ...\n"


def possible(repo, **options):
    return {one.subject: places(one) for one in repo.scan(**{"base": BASE} | options).possible}


def rename_method(repo, files):
    before = MANIFEST | {"acme/store.py": STORE} | files
    repo.change(before, {"acme/store.py": STORE.replace("flush_pending", "flush_queued")})


def test_a_line_in_doubt_is_possible_and_says_why(repo):
    repo.drop_function(DOUBTED)
    found = repo.json("scan", "--base", BASE)
    assert found["loops"] == []
    [row] = found["possible"]
    assert (row["subject"], row["current"][0]["path"]) == ("load_corpus", "docs/a.md")
    assert row["doubt"] == "the words around it may tell of the past"
    assert "possible" not in repo.json("scan") and repo.json("scan", "--possible")["possible"] == [row]


@pytest.mark.parametrize("output", ["text", "markdown", "github", "sarif"])
def test_it_is_shown_in_every_format_and_fails_no_build(repo, le, output):
    repo.drop_function(DOUBTED)
    assert "may tell of the past" in le("scan", "--base", BASE, "--max-open", "0", "--format", output)


def test_sarif_gives_it_as_a_note(repo, le):
    repo.drop_function(DOUBTED)
    [result] = json.loads(le("scan", "--base", BASE, "--format", "sarif"))["runs"][0]["results"]
    assert (result["level"], result["ruleId"]) == ("note", "possible")


def test_the_commit_hook_shows_it_and_lets_the_commit_pass(repo, le):
    repo.drop_function(DOUBTED)
    repo.git("reset", "--soft", BASE)
    assert "possible[" in le("pre-commit", "--max-open", "0")


@pytest.mark.parametrize(
    "files",
    [
        {"CHANGELOG.md": "Call `load_corpus`."},
        {"docs/a.md": "# Upgrading\n\n.. versionchanged:: 2\n   No longer `load_corpus`."},
        {"docs/a.md": "The legacy reader is `load_corpus`. <!-- looseends: keep -->"},
    ],
)
def test_a_veto_or_heavy_doubt_excuses_a_line_and_the_summary_counts_it(repo, le, files):
    repo.drop_function(files)
    assert le("scan", "--base", BASE) == "No loose ends. 1 mention was withheld; add --explain to see it.\n"


def test_a_note_that_the_change_itself_wrote_is_not_offered(repo):
    repo.drop_function({"docs/a.md": "Call `load_corpus`."}, {"docs/a.md": "`load_corpus` was removed."})
    assert possible(repo) == {}


def test_a_verdict_of_wrong_ends_it(repo, le):
    repo.drop_function(DOUBTED)
    le("wrong", repo.scan(base=BASE).possible[0].id)
    assert possible(repo, on=None) == {}


def test_a_change_gets_only_the_first_few_and_a_line_of_every_file(repo):
    names = [f"load_part_{letter}" for letter in "abcdefgh"]
    page = "\n\n".join(f"The legacy reader is `{name}`." for name in names * 9)
    code = "".join(f"def {name}(): ...\n" for name in names)
    repo.change(MANIFEST | {"acme/io.py": code, "a.md": page, "b.md": page}, {"acme/io.py": ""})
    report = repo.scan(base=BASE)
    assert [len(one.current) for one in report.possible] == [10] * 5
    assert {place.path for place in report.possible[0].current} == {"a.md", "b.md"}
    assert report.withheld == 8 * 18 - 50 and len(possible(repo, possible=True)) == 8


def test_tests_that_use_a_name_prove_nothing_about_a_fresh_change(repo):
    rename_method(repo, {"tests/test_a.py": "store.flush_pending()", "a.md": "Call `flush_pending()`."})
    assert repo.listed(base=BASE) == {"flush_pending": ["tests/test_a.py:1", "a.md:1"]}
    assert repo.listed() == {}


def test_a_caller_that_cannot_be_traced_is_possible(repo):
    rename_method(repo, {"acme/jobs.py": "def run(job):\n    return job.store.flush_pending\n"})
    assert (repo.listed(base=BASE), possible(repo)) == ({}, {"flush_pending": ["acme/jobs.py:2"]})


def test_a_string_that_no_parser_knows_as_a_declaration_is_possible(repo):
    before = {"app/events.py": 'emit("order_paid", json.to_text(x))', "a.md": "`order_paid`, `to_text`"}
    repo.change(before, {"app/events.py": 'emit("order_settled", x)'})
    assert next(iter(possible(repo).items())) == ("order_paid", ["a.md:1"])


def test_a_member_whose_name_another_type_has_too_is_possible_on_a_likely_receiver(repo):
    other = {"acme/files.py": "class File:\n    def open(self): ...\n"}
    users = {"acme/jobs.py": "store.open()\nfile.open()\ndb = Store()\ndb.open()\n"}
    repo.change(
        MANIFEST | other | users | {"acme/store.py": STORE}, {"acme/store.py": STORE.replace("open", "begin")}
    )
    assert (repo.listed(base=BASE), possible(repo)) == ({}, {"open": ["acme/jobs.py:1", "acme/jobs.py:4"]})


def test_a_file_that_the_change_left_unreadable_is_named(repo):
    repo.change(
        {"compose.yaml": "services:\n  db: {image: a}\n"}, {"compose.yaml": "services:\n\tpg: {image"}
    )
    [warning] = repo.scan(base=BASE).warnings
    assert "syntax error" in warning and warning.endswith("compose.yaml")


def test_a_fake_that_still_overrides_a_removed_member_is_possible(repo):
    rename_method(repo, {"tests/fakes.py": "class Fake(Store):\n    def flush_pending(self): ...\n"})
    assert (repo.listed(base=BASE), possible(repo)) == ({}, {"flush_pending": ["tests/fakes.py:2"]})


def test_a_dropped_module_is_named_by_its_subpaths_too(repo):
    required = "module example.com/acme\n\nrequire example.com/pack/er v1.0.0\n"
    before = {"go.mod": required, "Dockerfile": "RUN go get example.com/pack/er/cmd/packer"}
    repo.change(before, {"go.mod": "module example.com/acme\n"})
    assert repo.listed(base=BASE) | possible(repo) == {"example.com/pack/er": ["Dockerfile:1"]}
