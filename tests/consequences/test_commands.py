import pytest
from repos import MANIFEST


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "Pass `--legacy-import` to read old files."),
        ("README.md", "```\nacme run \\\n  --legacy-import\n```"),
        ("README.md", "Run `docker run acme/acme:1 --legacy-import`."),
        ("README.md", "Run `uv run acme --legacy-import`."),
        ("README.md", "Run `python acme/cli.py --legacy-import`."),
        (".github/workflows/ci.yml", "steps:\n  - run: acme --legacy-import\n"),
        ("scripts/nightly.sh", "acme --legacy-import\n"),
        ("run.sh", "python acme/cli.py --legacy-import\n"),
        ("acme/jobs.py", 'subprocess.run(["acme", "--legacy-import"])\n'),
        ("acme/jobs.py", 'print("Try acme --legacy-import")\n'),
        ("tests/test_cli.py", 'def test_it():\n    main(["--legacy-import"])\n'),
    ],
)
def test_a_flag_of_our_program(repo, path, text):
    repo.drop_flag({path: text})
    assert [place.partition(":")[0] for place in repo.listed()["--legacy-import"]] == [path]


@pytest.mark.parametrize(
    "text",
    [
        "Run `pip install --legacy-import acme`.",
        "Run `pip install acme --legacy-import`.",
        "Run `othertool --legacy-import`.",
        "Run `acme list | sed --legacy-import`.",
        "Docker takes a `--legacy-import` flag.",
    ],
)
def test_a_flag_of_another_program(repo, text):
    repo.drop_flag({"README.md": text})
    assert repo.withheld() == {"README.md:1": "namesake"}


def test_a_longer_flag_is_another_flag(repo):
    repo.drop_flag({"README.md": "Run `acme --legacy-import-dir x`."})
    assert repo.listed() == {}


@pytest.mark.parametrize(
    "code",
    [
        'FLAGS = ["legacy-import"]\n',
        "import typer\n\ndef main(legacy_import: bool = False): pass\n",
    ],
)
def test_a_flag_may_live_on_under_a_derived_spelling(repo, code):
    repo.drop_flag({"README.md": "Run `acme --legacy-import`."}, {"acme/new.py": code})
    assert repo.withheld() == {"README.md:1": "derived_name"}


@pytest.mark.parametrize(("path", "listed"), [("lib/cli/table.js", False), ("lib/runner.js", True)])
def test_a_flag_may_move_into_a_table_of_options(repo, path, listed):
    repo.change(
        {"a.js": "p.option('--bail')", "README.md": "Pass `--bail`."},
        {"a.js": "", path: "t = {\n  bail: {} }"},
    )
    assert bool(repo.listed()) is listed


def test_a_leftover_variable_does_not_keep_a_flag_alive(repo):
    repo.drop_flag(
        {"README.md": "Run `acme --legacy-import`.", "acme/core.py": "def run(legacy_import): pass\n"}
    )
    assert repo.listed() == {"--legacy-import": ["README.md:1"]}


def test_a_flag_that_only_warns_does_not_excuse_the_page_that_teaches_it(repo):
    warning = 'if "--legacy-import" in sys.argv:\n    sys.exit("--legacy-import was removed")\n'
    repo.drop_flag({"README.md": "Run `acme --legacy-import`."}, {"acme/main.py": warning})
    assert repo.listed() == {"--legacy-import": ["README.md:1"]}
    assert repo.reasons()["acme/main.py:2"] == "shim"


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Run `acme --force`.", True),
        ("| `--force` | overwrite |", True),
        ("Then push with `--force`.", False),
    ],
)
def test_a_one_word_flag_needs_our_command_or_a_table_of_flags(repo, text, listed):
    repo.change(
        MANIFEST | {"acme/cli.py": 'p.add_argument("--force")\n', "README.md": text}, {"acme/cli.py": ""}
    )
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("`acme sync`", True),
        ("`python cli.py sync`", True),
        ("Use the `sync` command.", True),
        ("Use uv's `sync` command.", False),
        ("`uv sync`", False),
        ("Let acme sync it.", False),
    ],
)
def test_a_subcommand_needs_our_command_before_it(repo, text, listed):
    before = MANIFEST | {"acme/cli.py": 'p.add_parser("sync")\nstore.sync()\n', "README.md": text}
    repo.change(before, {"acme/cli.py": "store.sync()\n"})
    assert bool(repo.listed()) is listed


SCRIPTS = [
    ("Makefile", "test:\n\tpytest\n", "test:\n\tpytest\nlint: test\n\truff\n", "make lint"),
    ("Makefile", "test:\n\tpytest\n", "test:\n\tpytest\nlint:\n\truff\n", "make test lint"),
    ("justfile", "test:\n  pytest\n", "test:\n  pytest\nlint target='.':\n  ruff\n", "just lint"),
    (
        "package.json",
        '{"scripts": {"test": "a"}}',
        '{"scripts": {"test": "a",\n"lint": "b"}}',
        "npm run lint",
    ),
    (
        "package.json",
        '{"scripts": {"test": "a"}}',
        '{"scripts": {"test": "a",\n"lint:js": "b"}}',
        "pnpm lint:js",
    ),
]


@pytest.mark.parametrize(("file", "after", "before", "command"), SCRIPTS)
def test_a_script(repo, file, after, before, command):
    repo.change({file: before, "AGENTS.md": f"Run `{command}`.\n\nWe make lint errors fatal."}, {file: after})
    assert repo.listed() == {command.split()[-1]: ["AGENTS.md:1"]}
    assert repo.scan().loops[0].subject_kind == "script"


@pytest.mark.parametrize(
    "other",
    [
        {"Makefile": "include web/Makefile\n", "web/Makefile": "lint:\n\truff\n"},
        {"rules.mk": "%:\n\tnox -s $@\n"},
    ],
)
def test_a_target_that_another_file_provides(repo, other):
    repo.change({"Makefile": "lint:\n\truff\n", "AGENTS.md": "Run `make lint`."}, {"Makefile": ""} | other)
    assert repo.listed() == {}


def test_a_page_that_defines_the_script_is_about_the_readers_project(repo):
    page = '```json\n{"scripts": {"serve": "acme"}}\n```\n\nRun `npm run serve`.'
    repo.change({"package.json": '{"scripts": {"serve": "a"}}', "README.md": page}, {"package.json": "{}"})
    assert repo.withheld() == {"README.md:5": "namesake"}


@pytest.mark.parametrize(
    ("text", "listed"), [("Pass `--wipe-state`.", []), ("`acme --wipe-state`", ["--wipe-state"])]
)
@pytest.mark.parametrize("code", ["#!/usr/bin/env python\n", 'parser.add_argument("--keep-state")\n'])
def test_a_program_that_leaves_whole_takes_its_flags_along(repo, code, text, listed):
    program = code + 'parser.add_argument("--wipe-state")\n'
    repo.change(MANIFEST | {"acme/installer.py": program, "README.md": text}, {"acme/installer.py": None})
    assert list(repo.listed()) == listed


@pytest.mark.parametrize(("path", "listed"), [("acme/docker.py", False), ("acme/jobs.py", True)])
def test_a_file_named_after_another_program_speaks_of_its_flags(repo, path, listed):
    repo.drop_flag({path: "# Old files need --legacy-import.\n"})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("field", "listed"), [("traj_path", False), ("other", True)])
def test_a_flag_with_an_underscore_may_be_made_from_a_field(repo, field, listed):
    before = {"acme/cli.py": 'parser.add_argument("--traj_path")\n', "README.md": "Run `acme --traj_path a`."}
    repo.change(MANIFEST | before, {"acme/cli.py": f"class Replay(Base):\n    {field}: Path\n"})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("code", "listed"), [('DIFF = "run: make lint"\n', False), ("# Run `make lint` first.\n", True)]
)
def test_a_command_in_a_tests_data_is_never_run(repo, code, listed):
    repo.change({"Makefile": "a:\n\tb\nlint:\n\truff\n", "tests/test_a.py": code}, {"Makefile": "a:\n\tb\n"})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("code", "listed"),
    [
        ('print("Warning: --legacy-import only works with small files")', ["a.md:1"]),
        (
            'HELP = "Only filled in when started with the ``--legacy-import`` option."',
            ["acme/b.py:1", "a.md:1"],
        ),
        ('USAGE = """Options:\n  --legacy-import  read the old format\n"""', None),
        ('if "--legacy-import" in sys.argv: pass', None),
    ],
)
def test_a_message_that_speaks_of_a_flag_does_not_keep_it_alive(repo, code, listed):
    repo.drop_flag({"a.md": "Run `acme --legacy-import`.", "acme/b.py": code})
    assert repo.listed().get("--legacy-import") == listed
