"""Which files speak for a name, which are searched, and in what order findings come."""

import pytest
from repos import MANIFEST

READS = 'import os\nworkers = os.environ.get("ACME_WORKERS")\n'
DOC = {"docs/deploy.md": "Set `ACME_WORKERS`."}


def drop_variable(repo, files):
    repo.change(MANIFEST | {"acme/config.py": READS} | DOC | files, {"acme/config.py": "workers = 4\n"})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("acme/cli.py", 'add("--workers", help="Defaults to the $ACME_WORKERS variable.")'),
        ("acme/cli.py", 'raise Error("ACME_WORKERS must be a number")'),
        ("acme/cli.js", "fail(`Set ACME_WORKERS first`)"),
        ("acme/cli.py", "# ACME_WORKERS sets this"),
        ("tests/test_a.py", 'saved = os.getenv("ACME_WORKERS"); os.environ["ACME_WORKERS"] = "2"'),
    ],
)
def test_a_message_a_comment_or_a_test_is_one_more_finding(repo, path, text):
    drop_variable(repo, {path: text})
    assert sorted(repo.listed()["ACME_WORKERS"]) == sorted(["docs/deploy.md:1", f"{path}:1"])


@pytest.mark.parametrize(
    "text",
    [
        'NAMES = ["ACME_WORKERS"]',
        'run("select ACME_WORKERS from the table")',
        'log(f"we run {ACME_WORKERS} of them")',
    ],
)
def test_a_string_that_is_no_message_keeps_the_name_alive(repo, text):
    drop_variable(repo, {"acme/other.py": text})
    assert repo.listed() == {}


@pytest.mark.parametrize(
    ("path", "head"),
    [
        ("vendor/grid/grid.js", ""),
        ("web/grid.js", "/*! Grid 2.1.8 | MIT licence */"),
        ("web/grid.js", "/**\n * Grid v2.1\n * Copyright the Grid authors\n */"),
        ("static/grid.js", "/*! Grid */"),
    ],
)
def test_a_bundled_library_neither_is_listed_nor_keeps_a_name_alive(repo, path, head):
    drop_variable(repo, {path: f"{head}\n// See ACME_WORKERS\nuse(ACME_WORKERS)"})
    assert repo.listed() == {"ACME_WORKERS": ["docs/deploy.md:1"]}


def test_the_projects_own_licence_header_makes_no_library(repo):
    head = "/*!\n * acme\n * Licensed under the Apache License, Version 2.0\n */\n"
    repo.change({"lib/a.js": head + "function loadCorpus() {}", "a.md": "`loadCorpus()`"}, {"lib/a.js": head})
    assert repo.listed() == {"loadCorpus": ["a.md:1"]}


@pytest.mark.parametrize(("requires", "listed"), [("{}", ["api/.env.example:1"]), ('{"web": "*"}', [])])
def test_a_variable_belongs_to_its_package_and_those_that_it_requires(repo, requires, listed):
    files = {
        "api/package.json": f'{{"name": "api", "dependencies": {requires}}}',
        "web/package.json": '{"name": "web"}',
    }
    for package in ("api", "web"):
        files |= {f"{package}/main.js": "use(process.env.CACHE_URL)", f"{package}/.env.example": "CACHE_URL="}
    repo.commit(files)
    assert repo.listed() == {}
    repo.commit({"api/main.js": "use()"})
    assert repo.listed().get("CACHE_URL", []) == listed


def test_a_command_line_that_runs_another_program_is_not_ours(repo):
    page = "```sh\notherserver --reload-dir x\n./run.sh --reload-dir x\nkiln --reload-dir x\n```"
    before = {
        "pyproject.toml": '[project]\nname = "kiln"',
        "kiln/cli.py": 'option("--reload-dir")',
        "a.md": page,
    }
    repo.change(before, {"kiln/cli.py": 'option("--watch-dir")'})
    assert repo.listed() == {"--reload-dir": ["a.md:3", "a.md:4"]}


def test_a_flag_of_go_may_have_one_dash(repo):
    before = {"main.go": 'package main\nvar a = flag.String("tls-cert", "", "")', "a.md": "Pass `-tls-cert`."}
    repo.change(before, {"main.go": "package main"})
    assert repo.listed() == {"--tls-cert": ["a.md:1"]}


def test_paths_narrow_the_report(repo, le):
    drop_variable(repo, {"README.md": "Set `ACME_WORKERS`.", "docs2/a.md": "Set `ACME_WORKERS`."})
    [row] = le.json("scan", "docs/")["loops"]
    assert [place["path"] for place in row["current"]] == ["docs/deploy.md"]
    assert row["difference"].startswith("1 line in 1 file")
    assert len(le.json("scan", ".")["loops"][0]["current"]) == 3
    assert len(le.json("scan", "README.md", repo.root / "docs")["loops"][0]["current"]) == 2
    assert le.run("scan", "acme", "--max-open", "0").status == 0
    assert "no file or folder" in le.refuses("scan", "doc") + le.refuses("scan", "..")


def test_what_breaks_a_build_comes_first(repo):
    use = "Set `ACME_WORKERS`."
    drop_variable(repo, {"AGENTS.md": use, "acme/a.py": f"# {use}", "Dockerfile": "ENV ACME_WORKERS=2"})
    assert repo.listed()["ACME_WORKERS"] == ["Dockerfile:1", "AGENTS.md:1", "docs/deploy.md:1", "acme/a.py:1"]


def test_more_removals_never_hide_findings(repo, le):
    names = [f"load_part_{letter}" for letter in "abcdef"]
    code = [f"def {name}(): ...\n" for name in names]
    repo.commit(
        MANIFEST | {"acme/io.py": "".join(code), "docs/api.md": "\n\n".join(f"`{n}()`" for n in names)}
    )
    for removed in range(1, 7):
        repo.commit({"acme/io.py": "".join(code[removed:])})
        assert len(repo.scan().loops) == removed
    shown = le("scan")
    assert "6 loose ends in docs/api.md" in shown and all(name in shown for name in names)
