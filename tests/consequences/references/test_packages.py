"""What manifests define. A `§` marks each line that should be listed."""

import json

import pytest


def check(repo, manifests, edit, stale, fine=None):
    """Replace a text in the first manifest, and expect every line of the stale files that holds a `§`."""
    path = next(iter(manifests))
    files = manifests | {name: content.replace("§", "") for name, content in stale.items()} | (fine or {})
    repo.change(files, {path: files[path].replace(*edit, 1)})
    expected = {
        f"{name}:{number}"
        for name, content in stale.items()
        for number, line in enumerate(content.split("\n"), 1)
        if "§" in line
    }
    assert {place for places in repo.listed().values() for place in places} == expected
    return repo.scan().loops


PYPROJECT = """[project]
name = "acme-kit"
[project.optional-dependencies]
fast_io = ["a"]
all = ["§acme-kit[fast-io]"]
[dependency-groups]
lint = ["b"]
dev = [{include-group = "lint"}]
[tool.hatch.envs.default]
features = ["§fast_io"]
"""


def test_an_extra(repo):
    stale = {
        "pyproject.toml": PYPROJECT,
        "README.md": "§`pip install 'Acme_Kit[all, fast-io]'`\n\n§Install the `fast_io` extra.\n\n"
        "`pip install other[fast_io]`, or other's `fast_io` extra.\n\n`uv sync --group fast_io`",
        "Dockerfile": '§RUN pip install -e ".[fast_io]"\nRUN uv sync \\\n  §--extra=fast_io\n'
        '§RUN poetry install -E "all fast_io"\n§RUN pdm install -G fast_io\nRUN uv add x --extra fast_io',
        "tox.ini": "[testenv]\nextras =\n    all\n    §py: fast_io\ndeps = fast_io",
        ".readthedocs.yaml": "python:\n  install:\n    - extra_requirements:\n        - §fast_io",
        "noxfile.py": '§session.install(".[fast_io]")',
    }
    fine = {"other/pyproject.toml": "[project.optional-dependencies]\nfast_io = []"}
    fine |= {"other/README.md": "`pip install .[fast_io]`", "run.sh": "cd other\nuv sync --extra fast_io"}
    [loop] = check(repo, {"pyproject.toml": ""}, ("fast_io =", "speed ="), stale, fine)
    assert (loop.subject, loop.subject_kind, loop.replacement) == ("fast_io", "extra", "speed")


def test_a_group(repo):
    stale = {
        "pyproject.toml": PYPROJECT.replace("§", "").replace("dev =", "§dev ="),
        "Makefile": "a:\n\t§uv run --group lint b\n\t§poetry install --with dev,lint\n\tuv run --with lint b",
    }
    [loop] = check(repo, {"pyproject.toml": ""}, ("lint =", "style ="), stale)
    assert loop.subject_kind == "dependency_group"


@pytest.mark.parametrize(
    ("path", "text", "edit", "mark"),
    [
        ("setup.cfg", "[metadata]\nname = acme\n[options.extras_require]\ns3 = a\n", ("s3 = a", ""), "§"),
        ("setup.py", 'E = {}\nE["s3"] = []\nsetup(name="acme", extras_require=E)', ("s3", "aws"), "§"),
        ("setup.py", 'setup(name="acme", extras_require={"s3": []})', ('{"s3": []}', "read()"), ""),
        ("pyproject.toml", '[tool.poetry]\nname = "acme"\nextras.s3 = []', ("s3 = []", "= ["), ""),
    ],
)
def test_where_extras_are_declared(repo, path, text, edit, mark):
    check(repo, {path: text}, edit, {"README.md": f"{mark}`pip install acme[s3]`"})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", '[project]\nname = "acme"\n[project.scripts]\nacmed = "acme:main"'),
        ("package.json", '{"name": "acme", "bin": {"acmed": "a.js"}}'),
        ("Cargo.toml", '[package]\nname = "acme"\n[[bin]]\nname = "acmed"'),
    ],
)
def test_an_entry_point(repo, path, text):
    stale = {
        "Dockerfile": 'RUN useradd acmed\n§CMD ["acmed", "--all"]',
        "Procfile": "§web: acmed",
        "acme.service": "User=acmed\n§ExecStart=/usr/local/bin/acmed",
        "README.md": "§Run `acmed --all`.\n\n```\n§uv run acmed\n§$ acmed\nacmed.start()\nls acmed\n```",
    }
    [loop] = check(repo, {path: text}, ("acmed", "acme-server"), stale)
    assert (loop.subject_kind, loop.replacement) == ("entry_point", "acme-server")


def test_a_feature(repo):
    stale = {
        "core/Cargo.toml": '[package]\nname = "core"\n[features]\nsimd = []\n§default = ["simd"]\n'
        '[[bench]]\nname = "a"\n§required-features = ["simd"]',
        "cli/Cargo.toml": '[package]\nname = "cli"\n[features]\n§simd = ["core/simd"]\n[dependencies]\n'
        '§core = { path = "../core", features = ["simd"] }\nother = { version = "1", features = ["simd"] }',
        "core/src/lib.rs": '§#[cfg(all(unix, feature = "simd"))]\nmod a;\n'
        '#[cfg(target_feature = "simd")]\nmod b;',
        "core/README.md": "§Enable the `simd` feature.\n\n"
        '```toml\n[dependencies.core]\n§features = ["simd"]\n```',
        "ci.sh": '§cargo test -p core --features "a simd"\ncargo test -p cli -F simd\n'
        "cargo install other --features simd\n§cargo add core -F simd",
    }
    fine = {"Cargo.toml": "[workspace]", "cli/src/main.rs": '#[cfg(feature = "simd")]\nmod a;'}
    check(repo, {"core/Cargo.toml": ""}, ("simd =", "vector ="), stale, fine)


def test_an_optional_dependency_is_a_feature_until_it_is_hidden(repo):
    manifest = (
        '[package]\nname = "a"\n[dependencies]\nserde = { optional = true }\n[features]\nio = ["serde"]'
    )
    edit = ('["serde"]', '["dep:serde"]')
    check(repo, {"Cargo.toml": manifest}, edit, {"README.md": "§`cargo build --features serde`"})


@pytest.mark.parametrize(("new", "mark"), [("./web", "§"), ("./*", "")])
def test_an_export(repo, new, mark):
    manifest = json.dumps({"name": "@acme/kit", "exports": {".": "./a.js", "./react": "./b.js"}})
    stale = {
        "README.md": f"```js\n{mark}import a from '@acme/kit/react'\nimport b from 'other/react'\n```",
        "examples/a.js": f'{mark}require("@acme/kit/react")\nrequire("@acme/kit/never")',
    }
    check(repo, {"package.json": manifest}, ("./react", new), stale)


def test_a_script_belongs_to_its_package(repo):
    workflow = """jobs:
  a:
    defaults: {run: {working-directory: apps/api}}
    steps:
      - run: §npm run seed
      - run: npm run seed
        working-directory: apps/web
  b:
    steps:
      - run: §pnpm --filter @acme/api seed
      - run: pnpm --filter web seed
      - run: §npm run seed -w apps/api
      - run: §yarn workspace @acme/api seed
      - run: §npm --prefix apps/api run seed
      - run: §cd apps/api && yarn seed
      - run: pnpm -r seed
      - run: turbo run seed
      - run: §xvfb-run -a pnpm -C apps/api seed
      - run: §turbo run seed --filter=@acme/api
      - run: cd $APP && npm run seed
"""
    stale = {
        "apps/api/package.json": '{"name": "@acme/api", "scripts": {\n"seed": "a",\n§"b": "run-s c seed",\n'
        '§"c": "concurrently \\"npm:seed\\"",\n§"d": "npm run seed", "e": "seed"}}',
        ".github/workflows/ci.yml": workflow,
        "apps/api/README.md": "§Run `npm run seed`.",
        "turbo.json": '{"tasks": {\n"seed": {},\n§"@acme/api#seed": {}}}',
    }
    fine = {"apps/web/package.json": '{"name": "web", "scripts": {"seed": "b"}}', "package.json": "{}"}
    fine |= {"apps/web/README.md": "Run `npm run seed`."}
    check(repo, {"apps/api/package.json": ""}, ('"seed"', '"fill"'), stale, fine)


@pytest.mark.parametrize(
    ("path", "text", "commands"),
    [
        (
            "Makefile",
            "db-up:\n\ta\n§all: b db-up\n\t§$(MAKE) db-up",
            "§make -j 2 X=1 db-up\nmake -C web db-up",
        ),
        ("justfile", "db-up:\n  a\n§all: db-up\n§alias d := db-up", "§just db-up\njust all db-up"),
        ("Taskfile.yml", "tasks:\n  db-up: a\n  all:\n    §deps: [db-up]", "§task db-up"),
        ("noxfile.py", '@nox.session(name="db-up")\ndef a(s): pass', "§nox -s a db-up"),
        ("package.json", '{"scripts": {"db-up": "a"}}', "§bun db-up\nnpm run --if-present db-up"),
    ],
)
def test_each_runner(repo, path, text, commands):
    check(
        repo, {path: ""}, ("db-up", "up"), {path: text, "run.sh": commands}, {"web/Makefile": "db-up:\n\ta"}
    )


def test_a_minimum_python(repo):
    stale = {
        "pyproject.toml": '[project]\nname = "acme"\nrequires-python = ">=3.9"\nclassifiers = [\n'
        '§"Programming Language :: Python :: 3.10",\n"Programming Language :: Python :: 3.11"]\n'
        'dependencies = ["a; python_version >= \'3.9\'"]\n[tool.ruff]\n§target-version = "py39"',
        "README.md": "§It runs on CPython 3.9 and newer.\n\n§![](https://img.shields.io/badge/python-3.9%2B-blue)"
        "\n\n§Supports Python 3.10, 3.11 and 3.12.\n\nOn Python 3.10+, it is quicker.\n\nNeeds Python 3.6+.",
        ".github/workflows/ci.yml": 'a:\n  python-version:\n    - §"3.9"\n    - §"3.10"\n    - "3.11"\n'
        "  django: [3.9]\n  §b: {python: 3.9, c: 1}",
        ".python-version": "§3.9.18",
        "Dockerfile": "§FROM python:3.10-slim\nFROM python:3\nFROM redis:3.9",
        "tox.ini": "[tox]\n§envlist = py{39,311}\nother = py311",
        "noxfile.py": '§@nox.session(python=["3.9", "3.12"])\ndef a(s): pass',
    }
    fine = {"old/pyproject.toml": 'requires-python = ">=3.9"', "old/Dockerfile": "FROM python:3.9"}
    [loop] = check(repo, {"pyproject.toml": ""}, (">=3.9", ">=3.11"), stale, fine)
    assert (loop.subject, loop.replacement) == ("Python 3.9", "Python 3.11")


@pytest.mark.parametrize(
    ("path", "text", "edit", "stale"),
    [
        (
            "package.json",
            '{"engines": {"node": ">=4"}}',
            ("4", "20"),
            {
                ".nvmrc": "§v18.19.0",
                ".tool-versions": "§nodejs 18.1.0",
                ".gitlab-ci.yml": "§image: node:18-alpine\nuses: actions/setup-node@v4\n§node: [18.x, 20.x]",
                "README.md": "§You need [Node](https://nodejs.org) 18 or later.",
                "ci.yml": "§version: [18, 20]\nnode-version: ${{ matrix.version }}\nother: [18]",
            },
        ),
        (
            "Cargo.toml",
            '[package]\nrust-version = "1.70"',
            ("70", "80"),
            {
                "rust-toolchain.toml": '[toolchain]\n§channel = "1.72.0"',
                "ci.yml": "§uses: dtolnay/rust-toolchain@1.70\n§run: cargo +1.70 test\nrust: 1.80",
                "README.md": "§The minimum supported Rust version is 1.70.",
            },
        ),
        ("go.mod", "go 1.21\n", ("21", "23.1"), {"Dockerfile": "§FROM golang:1.22\nFROM golang:1.23"}),
        ("pom.xml", "<java.version>1.8</java.version>", ("1.8", "17"), {"Dockerfile": "§FROM openjdk:11"}),
        ("go.mod", "go 1.21\n", ("go 1.21", ""), {"Dockerfile": "FROM golang:1.21"}),
    ],
)
def test_other_minimums(repo, path, text, edit, stale):
    check(repo, {path: text}, edit, stale)


def test_a_page_about_the_readers_package(repo):
    fine = {"docs/plugins.md": "Test it after `pip install -e '.[fast_io]'`."}
    check(repo, {"pyproject.toml": PYPROJECT.partition("all =")[0]}, ("fast_io", "speed"), {}, fine)
    assert repo.reasons() == {"docs/plugins.md:1": "namesake"}


def test_a_module_whose_name_ends_in_go_has_its_own_versions(repo):
    text = "module example.com/acme\n\ngo 1.21\n\nrequire example.com/sdk-go v1.21.1\n"
    repo.change(
        {"go.mod": text, "Dockerfile": "FROM golang:1.21"}, {"go.mod": text.replace("go 1.21", "go 1.23")}
    )
    assert repo.listed() == {"Go 1.21": ["Dockerfile:1"]}
