import pytest
from repos import MANIFEST

from looseends.consequences.gate import DEFAULT_GATE
from looseends.services.scan.scanner import open_view

MANIFESTS = [
    ("package.json", '{{"dependencies": {{"a": "1"{}}}}}', ',\n"left-pad": "1"'),
    ("composer.json", '{{"require": {{"a": "1"{}}}}}', ',\n"left-pad": "1"'),
    ("pyproject.toml", '[project]\ndependencies = ["a"{}]', ', "left-pad>=1"'),
    ("pyproject.toml", '[tool.poetry.dependencies]\na = "1"{}', '\nleft-pad = "1"'),
    ("requirements-dev.txt", "a==1{}", "\nleft-pad[fast]==1"),
    ("setup.py", 'setup(install_requires=["a[b]"{}])', ', "left-pad"'),
    ("setup.cfg", "[options]\ninstall_requires =\n    a\n{}", "    left-pad\n"),
    ("Cargo.toml", '[dependencies]\na = "1"{}', '\nleft-pad = "1"'),
    ("Gemfile", 'gem "a"{}', '\ngem "left-pad"'),
    ("build.gradle", "implementation 'o:a:1'{}", "\nimplementation 'o:left-pad:1'"),
    (
        "pom.xml",
        "<project>{}</project>",
        "\n<dependency><groupId>o</groupId><artifactId>left-pad</artifactId></dependency>",
    ),
]


@pytest.mark.parametrize(("file", "template", "entry"), MANIFESTS)
def test_each_manifest(repo, file, template, entry):
    repo.change(
        {file: template.format(entry), "README.md": "We use `left-pad` to align."},
        {file: template.format("")},
    )
    assert [(loop.subject, loop.subject_kind) for loop in repo.scan().loops] == [("left-pad", "dependency")]


def test_a_go_module(repo):
    page = "We use `github.com/x/pad` to align."
    repo.change(
        {"go.mod": "module a.b/c\nrequire github.com/x/pad v1.0.0\n", "README.md": page},
        {"go.mod": "module a.b/c\n"},
    )
    assert repo.listed() == {"github.com/x/pad": ["README.md:1"]}


def drop(repo, files):
    repo.change(MANIFEST | {"requirements.txt": "flake8\nclick\n"} | files, {"requirements.txt": "click\n"})


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "Lint with `flake8 acme`."},
        {"CONTRIBUTING.md": "```\npip install flake8\n```"},
        {"README.md": "## Dependencies\n\n- `flake8` for linting"},
        {"README.md": "Acme relies on `flake8`."},
        {"Makefile": "lint:\n\tflake8 acme\n"},
    ],
)
def test_the_project_relies_on_it(repo, files):
    drop(repo, files)
    assert list(repo.listed()) == ["flake8"]


@pytest.mark.parametrize(
    "files",
    [
        {"docs/usage.md": "Try `acme run flake8`."},
        {"docs/usage.md": "You can `pip install flake8` too."},
        {"README.md": "Thanks to `flake8` for the idea."},
        {"AGENTS.md": "Lint with `flake8 acme`.", ".github/workflows/ci.yml": "run: pip install flake8"},
        {"README.md": "Acme relies on `flake8`.", "acme/lint.py": "import flake8\n"},
        {"README.md": "Acme relies on `flake8`.", "docs/requirements.txt": "Flake8\n"},
    ],
)
def test_the_package_still_exists_in_the_world(repo, files):
    drop(repo, files)
    assert repo.listed() == {}


@pytest.mark.parametrize(("code", "listed"), [("import braintree\n", True), ("", False)])
def test_ci_installs_a_library_that_the_code_gave_up(repo, code, listed):
    before = {"requirements.txt": "braintree\n", "pay.py": code, ".gitlab-ci.yml": "- pip install braintree"}
    repo.change(before, {"requirements.txt": "", "pay.py": ""})
    assert bool(repo.listed()) is listed


def test_a_tool_that_was_also_a_dependency_is_one_loop(repo):
    before = {
        "Gruntfile.js": "a",
        "package.json": '{"devDependencies": {"grunt": "1"}}',
        "AGENTS.md": "`grunt test`",
    }
    repo.change(before, {"Gruntfile.js": None, "package.json": "{}"})
    assert repo.listed() == {"Grunt": ["AGENTS.md:1"]}


@pytest.mark.parametrize(
    ("config", "files", "subject"),
    [
        (".travis.yml", {"CONTRIBUTING.md": "Travis runs the tests."}, "Travis CI"),
        (".travis.yml", {"README.md": "Acme also works on Travis."}, None),
        (".travis.yml", {"CONTRIBUTING.md": "Thanks to Travis Smith."}, None),
        ("tox.ini", {"CONTRIBUTING.md": "Run `tox -e py`."}, "tox"),
        ("tox.ini", {"CONTRIBUTING.md": "Run `tox -e py`.", "pyproject.toml": "[tool.tox]\n"}, None),
        ("yarn.lock", {"AGENTS.md": "Run `yarn install`."}, "Yarn"),
        ("yarn.lock", {"README.md": "Run `yarn add acme`."}, None),
    ],
)
def test_a_tool_goes_with_its_config(repo, config, files, subject):
    repo.change({config: "a\n"} | files, {config: None})
    assert [(loop.subject, loop.subject_kind) for loop in repo.scan().loops] == (
        [(subject, "tool")] if subject else []
    )


CLAIM = {"README.md": "We use `left-pad` to align."}


def test_a_typed_via_comment_does_not_make_a_file_generated(repo):
    kept = "a==1\nb>=2  # via the docs build\nc\n"
    repo.change({"requirements.txt": f"{kept}left-pad\n"} | CLAIM, {"requirements.txt": kept})
    assert repo.listed() == {"left-pad": ["README.md:1"]}


@pytest.mark.parametrize(
    ("header", "note"), [("", "    # via app\n"), ("#\n#    pip-compile requirements.in\n#\n", "")]
)
def test_a_compiled_file_declares_nothing(repo, header, note):
    kept = header + "".join(f"{name}==1\n{note}" for name in "abc")
    repo.change({"requirements.txt": f"{kept}left-pad==1\n{note}"} | CLAIM, {"requirements.txt": kept})
    assert repo.listed() == {}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("setup.py", """setup(install_requires=['a; os_name == "nt" and python_version < "4"'])"""),
        (
            "setup.py",
            "setup(install_requires=['a; os_name == \"nt\" ' + 'and ' + 'python_version < 4'.strip(), 'a'])",
        ),
        ("requirements.txt", "a; os_name == 'nt' and python_version < '4' \\\n  --hash=sha256:1\n-r b.txt"),
    ],
)
def test_markers_and_options_are_no_dependencies(repo, file, text):
    repo.commit({file: text})
    with open_view(repo.root) as view:
        assert view.project(None, DEFAULT_GATE, False).identity.dependencies == {"a"}


@pytest.mark.parametrize(
    ("file", "template", "name", "path", "code", "listed"),
    [
        ("Cargo.toml", "[dependencies]\n{}", 'left-pad = "1"', "tests/a.rs", "use left_pad::pad;", True),
        ("package.json", '{{"dependencies": {{{}}}}}', '"pad": "1"', "a.js", "import a from 'pad'", True),
        ("package.json", '{{"dependencies": {{{}}}}}', '"ts-x1": "1"', ".eslintrc", 'parser: "ts-x1"', True),
        ("package.json", '{{"dependencies": {{{}}}}}', '"util": "1"', "a.js", "import a from 'util'", False),
        ("requirements.txt", "{}", "pad", "tests/test_a.py", "import pad", False),
    ],
)
def test_an_import_of_what_is_no_longer_required(repo, file, template, name, path, code, listed):
    repo.change({file: template.format(name), path: code}, {file: template.format("")})
    assert list(repo.listed().values()) == [[f"{path}:1"]] * listed


@pytest.mark.parametrize(
    ("manifest", "text", "path", "use"),
    [
        (
            "Acme.csproj",
            '<Project><PackageReference Include="CliWrap"/></Project>',
            "tests/Git.cs",
            "using CliWrap;",
        ),
        (
            "Package.swift",
            '.package(url: "https://example.com/a/CliWrap.git")',
            "Tests/Git.swift",
            "import CliWrap",
        ),
    ],
)
def test_an_import_of_a_dropped_package_is_possible_where_another_may_bring_it(
    repo, manifest, text, path, use
):
    repo.change({manifest: text, path: use}, {manifest: text.replace("CliWrap", "Other")})
    [found] = repo.scan(base="HEAD~1").possible
    assert (found.subject, found.current[0].path) == ("CliWrap", path)


@pytest.mark.parametrize(
    "line", ["```ruby\nrequire 'wikicloth'\n```", "\nSee https://example.com/a/wikicloth for it."]
)
def test_a_sample_or_a_link_that_names_a_dropped_package_is_possible(repo, line):
    repo.change({"Gemfile": "gem 'wikicloth'\n", "README.md": f"Text.\n{line}"}, {"Gemfile": "\n"})
    report = repo.scan(base="HEAD~1")
    assert (report.loops, [one.subject for one in report.possible]) == ((), ["wikicloth"])
