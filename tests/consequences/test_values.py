import pytest


@pytest.mark.parametrize(
    ("file", "template", "old", "new", "page", "name"),
    [
        (
            "pyproject.toml",
            '[project]\nrequires-python = ">={}"\n',
            "3.8",
            "3.10",
            "Needs Python 3.8+.",
            "Python",
        ),
        (
            "package.json",
            '{{"engines": {{"node": ">={}"}}}}\n',
            "16",
            "20",
            "Use Node.js 16 or later.",
            "Node.js",
        ),
        ("Cargo.toml", '[package]\nrust-version = "{}"\n', "1.60", "1.75", "The MSRV is 1.60.", "Rust"),
        ("go.mod", "module a.b/c\n\ngo {}\n", "1.20", "1.22", "Requires Go 1.20.", "Go"),
    ],
)
def test_a_minimum_version(repo, file, template, old, new, page, name):
    repo.change({file: template.format(old), "README.md": page}, {file: template.format(new)})
    [loop] = repo.scan().loops
    assert (loop.subject, loop.subject_kind, loop.replacement) == (f"{name} {old}", "value", f"{name} {new}")


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "Needs SQLite 3.8+."},
        {"README.md": "Needs Python 3.80+."},
        {"README.md": "The output of Python 3.8 is shown."},
        {"README.md": "Say your project needs Python 3.8+."},
        {"docs/typing.md": "Protocols need Python 3.8+."},
    ],
)
def test_an_equal_number_is_not_the_minimum(repo, files):
    manifest = '[project]\nrequires-python = ">={}"\n'
    repo.change(
        {"pyproject.toml": manifest.format("3.8")} | files, {"pyproject.toml": manifest.format("3.9")}
    )
    assert repo.listed() == {}


@pytest.mark.parametrize(
    ("code", "page", "key"),
    [
        ("DEFAULT_TIMEOUT = {}\n", "The default timeout is 20 seconds.", "DEFAULT_TIMEOUT"),
        ("PAGE_SIZE = {}\n", "`PAGE_SIZE` defaults to 20.", "PAGE_SIZE"),
        ("DEFAULT_PAGE_SIZE = {}\n", "### page_size\n\nRows a page.\n\nDefault: `20`", "DEFAULT_PAGE_SIZE"),
        (
            'size = config.get("page_size", {})\n',
            "| Key | Default |\n|---|---|\n| `page_size` | 20 |",
            "page_size",
        ),
        ('p.add_argument("--rows", type=int, default={})\n', "`--rows`: how many (default 20)", "--rows"),
    ],
)
def test_a_default(repo, code, page, key):
    repo.change({"core.py": code.format(20), "README.md": page}, {"core.py": code.format(50)})
    [loop] = repo.scan().loops
    assert (loop.subject, loop.replacement) == (f"{key} = 20", f"{key} = 50")


@pytest.mark.parametrize(
    "page",
    [
        "`MAX_ROWS` defaults to 20.",
        "Try `PAGE_SIZE=20` on a phone.",
        "`PAGE_SIZE` defaults to 50, up from a default of 20.",
        "`PAGE_SIZE` is capped by `MAX_ROWS`, which defaults to 20.",
        "`PAGE_SIZE` defaults to 20.5.",
    ],
)
def test_an_equal_number_is_not_the_default(repo, page):
    repo.change({"core.py": "PAGE_SIZE = 20\n", "README.md": page}, {"core.py": "PAGE_SIZE = 50\n"})
    assert repo.listed() == {}


def test_a_value_that_came_back(repo):
    repo.change(
        {"core.py": "PAGE_SIZE = 20\n", "README.md": "`PAGE_SIZE` defaults to 20."},
        {"core.py": "PAGE_SIZE = 50\n"},
    )
    repo.commit({"core.py": "PAGE_SIZE = 20\n"})
    assert repo.listed() == {}
