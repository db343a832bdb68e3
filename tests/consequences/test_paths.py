import pytest
from repos import MANIFEST

HOME = {"package.json": '{"name": "acme", "repository": "https://github.com/org/acme.git"}'}
URL = "https://github.com/org/acme/blob"


def delete(repo, path, files, later=None):
    repo.change(HOME | {path: "content\n"} | files, {path: None} | (later or {}))


@pytest.mark.parametrize(
    ("gone", "path", "text"),
    [
        ("docs/setup.md", "README.md", "See [setup](docs/setup.md#linux)."),
        ("docs/setup.md", "docs/a/b.md", "See [setup](../setup.md)."),
        ("docs/setup.md", "docs/index.rst", ".. include:: setup.md"),
        ("docs/setup.md", "README.md", f"See {URL}/main/docs/setup.md."),
        ("docs/my setup.md", "README.md", "See [setup](docs/my%20setup.md)."),
        ("docs/설치.md", "README.md", "See [setup](docs/설치.md)."),
        ("SUPPORT", "README.md", "See [help](SUPPORT)."),
        ("scripts/build", "README.md", "Run `./scripts/build`."),
        ("scripts/build", "README.md", "```\n$ cd acme\n$ scripts/build\n```"),
        ("src/lib/parse.ts", "AGENTS.md", "Parsing is in `lib/parse.ts`."),
        ("src/tidy_rows.py", "README.md", "The work is done by `tidy_rows.py`."),
        ("deploy.sh", "README.md", "Run `./deploy.sh`."),
        ("requirements.txt", "README.md", "Run `pip install -r requirements.txt`."),
        ("reports.py", "main.py", "from reports import weekly\n"),
        ("setup.py", "CONTRIBUTING.md", "Bump the version in `setup.py`."),
        ("tools/check.sh", "Makefile", "check:\n\tsh tools/check.sh\n"),
        (".coveragerc", "noxfile.py", 'session.run("pytest", "--cov-config", ".coveragerc")\n'),
        ("docs/setup.md", "src/main.py", "# Explained in docs/setup.md.\n"),
        ("static/css/old.css", "templates/base.html", "<link href=\"{% static 'css/old.css' %}\">"),
        ("src/util.js", "src/main.js", "import { a } from './util'\n"),
    ],
)
def test_a_reference_to_a_deleted_file(repo, gone, path, text):
    delete(repo, gone, {path: text})
    assert [place.partition(":")[0] for place in repo.listed()[gone]] == [path]


@pytest.mark.parametrize(
    ("gone", "path", "text"),
    [
        ("docs/setup.md", "README.md", f"See [docs/setup.md]({URL}/v1.0/docs/setup.md)."),
        ("docs/setup.md", "README.md", "See https://github.com/other/thing/blob/main/docs/setup.md."),
        ("docs/setup.md", "README.md", "See `other/docs/setup.md`."),
        ("src/cli.py", "README.md", "```\n$ acme src\nreformatted src/cli.py\n```"),
        ("test/setup.js", "README.md", "Run `acme --file test/setup.js`."),
        ("app.py", "README.md", "Put this in `app.py`."),
        ("argparse.py", "main.py", "import argparse\n"),
        ("setup.py", "docs/plugins.md", "A plugin has a `setup.py`."),
        ("app/settings.py", "docs/tutorial.md", "Create `app/settings.py`."),
        ("app/settings.py", "docs/tutorial.md", "```python\n# app/settings.py\nDEBUG = 1\n```"),
        ("examples/blog/app/views.py", "docs/tutorial.md", "Open `app/views.py`."),
        ("conf/app.ini", "src/main.py", 'read("conf/app.ini")\n'),
        ("conf/app.ini", "run.sh", 'cat "$HOME/conf/app.ini"\n'),
        ("conf/app.ini", "Makefile", "all:\n\tconfigure > conf/app.ini\n\tcat conf/app.ini\n"),
        ("package-lock.json", ".gitignore", "package-lock.json\n"),
    ],
)
def test_somebody_elses_file(repo, gone, path, text):
    delete(repo, gone, {path: text})
    assert repo.listed() == {}


def test_a_line_that_only_removes_the_path_is_in_doubt(repo):
    delete(repo, "conf/app.ini", {"Makefile": "clean:\n\trm -f conf/app.ini\n"})
    assert repo.withheld(gate="staged-v1") == {"Makefile:2": "namesake"}


def test_a_path_that_is_now_ignored_is_generated(repo):
    delete(repo, "certs/dev.txt", {"CONTRIBUTING.md": "Trust `certs/dev.txt`."}, {".gitignore": "certs/\n"})
    assert repo.withheld() == {"CONTRIBUTING.md:1": "generated"}


def test_a_file_that_is_copied_from_a_template_still_exists(repo):
    delete(repo, "conf/app.ini", {"CONTRIBUTING.md": "Edit `conf/app.ini`."}, {"conf/app.ini.example": "a"})
    assert repo.listed() == {}


def test_a_file_name_that_the_code_holds_is_the_users_file(repo):
    delete(
        repo,
        "ci/acme_job.yml",
        {"README.md": "Edit `ci/acme_job.yml`.", "src/a.py": 'write("ci/acme_job.yml")'},
    )
    assert repo.withheld()["README.md:1"] == "namesake"


def test_moves_are_followed_to_where_the_file_is_now(repo):
    delete(repo, "docs/setup.md", {"README.md": "See [setup](docs/setup.md)."}, {"docs/a.md": "content\n"})
    repo.commit({"docs/a.md": None, "manual/setup.md": "content\n"})
    [loop] = repo.scan().loops
    assert (loop.subject, loop.subject_kind, loop.replacement) == ("docs/setup.md", "path", "manual/setup.md")


def test_a_folder_goes_with_its_last_file(repo):
    repo.change(
        {"lib/x/a.py": "a = 1", "lib/x/b.py": "b = 1", "AGENTS.md": "Code is in `lib/x/`."},
        {"lib/x/a.py": None},
    )
    assert repo.listed() == {}
    cause = repo.commit({"lib/x/b.py": None, "src/x/b.py": "b = 1"})
    [loop] = repo.scan().loops
    assert (loop.subject, loop.replacement, loop.expected.source) == ("lib/x", "src/x", cause)


def test_a_folder_that_became_a_module_still_resolves(repo):
    delete(repo, "lib/view/index.js", {"lib/app.js": "require('./view')\n"}, {"lib/view.js": "other\n"})
    assert repo.listed() == {}


def test_a_broken_link_is_listed_even_if_it_was_written_later(repo):
    delete(repo, "docs/setup.md", {})
    repo.commit({"README.md": "See [setup](docs/setup.md).\n\nSee `docs/setup.md` too."})
    assert repo.listed() == {"docs/setup.md": ["README.md:1"]}
    assert repo.reasons() == {"README.md:3": "written_later"}


@pytest.mark.parametrize(("init", "listed"), [("", True), ("from other import extras\n", False)])
def test_a_python_module_by_its_dotted_name(repo, init, listed):
    before = MANIFEST | {"acme/extras.py": "pass\n", "README.md": "Run `python -m acme.extras`."}
    repo.change(before, {"acme/extras.py": None, "acme/__init__.py": init})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("entry", "listed"),
    [('"./lib/old-parse.js": "./lib/a.js"', False), ('"./a": "./lib/old-parse.js"', True)],
)
def test_only_the_value_of_an_export_is_a_file(repo, entry, listed):
    files = {"package.json": f'{{"exports": {{{entry}}}}}', "lib/a.js": "a()\n", "lib/old-parse.js": "b()\n"}
    repo.change(files, {"lib/old-parse.js": None})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("line", "listed"), [("hint: never run shell commands at night", False), ("tools: config/commands", True)]
)
def test_a_word_in_a_sentence_is_no_folder(repo, line, listed):
    repo.change({"config/a.yaml": line, "config/commands/a.sh": "echo\n"}, {"config/commands/a.sh": None})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("path", "listed"), [("src/css", False), ("site/src/css", True)])
def test_a_folder_in_a_users_sample_must_be_named_from_the_root(repo, path, listed):
    files = {"site/docs/guide.md": f"```yaml\nsources:\n  - {path}\n```\n", "site/src/css/a.css": "a {}\n"}
    repo.change(files, {"site/src/css/a.css": None})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("path", "text", "listed"),
    [
        ("docs/a.md", "It failed at lib/old_parse.py:42 today.", False),
        ("docs/a.md", "See lib/old_parse.py:42 for that.", True),
        ("examples/chat.md", "> Applied edit to lib/old_parse.py", False),
        ("examples/chat.md", "Run `python lib/old_parse.py`.", True),
        ("site/_data/blame.yml", "file: lib/old_parse.py", False),
    ],
)
def test_a_path_may_only_illustrate(repo, path, text, listed):
    repo.change({path: text, "lib/old_parse.py": "a = 1\n", "lib/a.py": ""}, {"lib/old_parse.py": None})
    assert bool(repo.listed()) is listed


def test_a_move_is_not_called_a_deletion(repo):
    repo.change({"a.md": "See [it](old.md).", "old.md": "Text.\n"}, {"old.md": None, "new.md": "Text.\n"})
    repo.commit({"new.md": None})
    assert repo.scan().loops[0].expected.statement == "moved `old.md`, which has since been deleted"


@pytest.mark.parametrize(
    ("line", "listed"), [("./build.sh", {"build.sh": ["Makefile:2"]}), ("cd tools && ./build.sh", {})]
)
def test_a_file_that_moved_and_kept_its_name(repo, line, listed):
    repo.change(
        {"build.sh": "make\n", "Makefile": f"all:\n\t{line}\n"},
        {"build.sh": None, "tools/build.sh": "make\n"},
    )
    assert repo.listed(base="HEAD~1") == listed
