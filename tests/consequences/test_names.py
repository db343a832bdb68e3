"""Which occurrences of a retired name mean the retired thing. Each rule has a case on either side."""

import pytest
from repos import MANIFEST

from looseends.version import REPORT_SIGNATURE


def fenced(code):
    return f"```python\n{code}\n```\n"


def test_places_are_found_everywhere_and_the_worst_come_first(repo):
    repo.change(
        {
            "acme/core.py": 'import os\n\ntoken = os.getenv("ACME_TOKEN")\n',
            "acme/api.py": "# ACME_TOKEN must be set by now.\n",
            "tests/test_api.py": 'def test_it(monkeypatch):\n    monkeypatch.setenv("ACME_TOKEN", "x")\n',
            ".env.example": "ACME_TOKEN=\n",
            ".github/workflows/ci.yml": "env:\n  ACME_TOKEN: ${{ secrets.ACME_TOKEN }}\n",
            "docs/setup.md": "Set ACME_TOKEN.\n",
            "CLAUDE.md": "Export `ACME_TOKEN`.\n",
        },
        {"acme/core.py": "token = None\n"},
    )
    [loop] = repo.scan().loops
    assert [(place.path, place.setting) for place in loop.current] == [
        (".github/workflows/ci.yml", "ci"),
        (".env.example", "config"),
        ("tests/test_api.py", "test"),
        ("CLAUDE.md", "agent_instructions"),
        ("docs/setup.md", "docs"),
        ("acme/api.py", "comment"),
    ]


@pytest.mark.parametrize(
    "page",
    [
        "Call load_corpus with a path.",
        "`load_corpus`를 호출하세요.",
        "Call `acme.core.load_corpus`.",
        fenced("from acme.core import load_corpus"),
        fenced("rows = load_corpus('a.txt')"),
    ],
)
def test_a_mention(repo, page):
    repo.drop_function({"docs/guide.md": page})
    assert list(repo.listed()) == ["load_corpus"]


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ("![](img/load_corpus.png)", "look_alike"),
        ("See https://example.com/api?call=load_corpus today.", "look_alike"),
        ("Call `json.load_corpus`.", "namesake"),
        (fenced("from nltk import load_corpus\nload_corpus()"), "namesake"),
        (fenced("import nltk\nnltk.load_corpus()"), "namesake"),
        (fenced("def load_corpus():\n    pass\n\nload_corpus()"), "namesake"),
        (fenced("load_corpus = True"), "namesake"),
        ("Name things well, as in `const load_corpus = 1`.", "namesake"),
        ("Or use pandas' `load_corpus`.", "namesake"),
        ("Use the `load_corpus` helper provided by acme-extras.", "namesake"),
    ],
)
def test_not_a_mention(repo, page, reason):
    repo.drop_function({"docs/guide.md": page})
    assert set(repo.withheld().values()) == {reason}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"acme/io.py": "def load_corpus(path):\n    return path\n"}, "returned"),
        ({"acme/io.py": "from nltk import load_corpus\n"}, "namesake"),
        ({"acme/io.py": "def run(reader):\n    reader.load_corpus()\n"}, "namesake"),
        ({"acme/io.py": 'TOOLS = ["load_corpus"]\n'}, "namesake"),
        ({"acme/page.html": "{{ load_corpus }}"}, "namesake"),
        ({"acme/fixtures/io.py": "def load_corpus(): pass"}, "namesake"),
        ({"generated/lib.js": "function load_corpus() {}"}, "namesake"),
        ({"tests/test_io.py": "def test_it(reader):\n    assert reader.load_corpus()\n"}, "namesake"),
        ({"examples/util.py": "def load_corpus():\n    pass\n"}, "returned"),
        ({"tests/helpers.py": "def load_corpus():\n    pass\n"}, "returned"),
    ],
)
def test_a_name_that_lives_on_is_not_retired(repo, files, reason):
    repo.drop_function({"README.md": "Call `load_corpus()`."}, files)
    assert repo.withheld()["README.md:1"] == reason


def test_a_rescan_notices_that_the_last_declaration_has_gone(repo):
    repo.drop_function({"README.md": "Call `load_corpus()`."}, {"acme/io.py": "def load_corpus(): pass\n"})
    assert repo.listed() == {}
    repo.commit({"acme/io.py": ""})
    assert repo.listed() == {"load_corpus": ["README.md:1"]}


def test_a_schema_migration_neither_keeps_a_name_alive_nor_is_listed(repo):
    repo.drop_function(
        {
            "README.md": "Call `load_corpus()`.",
            "acme/migrations/0002_x.py": "# load_corpus\nrun('load_corpus')",
        }
    )
    assert repo.listed() == {"load_corpus": ["README.md:1"]}


@pytest.mark.parametrize(
    ("page", "listed"),
    [
        ("Call `Store.flush()`.", True),
        ("## Store\n\n* `.flush()` writes.", True),
        (".. automethod:: Store.flush", True),
        ("We flush the store.", False),
        ("Call `sys.stdout.flush()`.", False),
        ("Call `flush()` on the socket.", False),
    ],
)
def test_an_ordinary_word_needs_its_owner(repo, page, listed):
    store = "class Store:\n    size = 0\n"
    repo.change({"core.py": store + "    def flush(self): pass\n", "api.md": page}, {"core.py": store})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("page", "listed"), [("Alerts go to `PagerDuty`.", True), ("Alerts go to PagerDuty.", False)]
)
def test_a_class_named_like_a_product_needs_to_be_set_as_code(repo, page, listed):
    repo.change({"core.py": "class PagerDuty: pass\n", "README.md": page}, {"core.py": ""})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("call", "listed"), [("fetch_all(url, max_wait=5)", True), ("poll(url, max_wait=5)", False)]
)
def test_a_parameter_needs_its_function(repo, call, listed):
    before = {"core.py": "def fetch_all(url, max_wait=5): pass\n", "README.md": fenced(call)}
    repo.change(before, {"core.py": "def fetch_all(url): pass\n"})
    assert bool(repo.listed()) is listed


def test_a_local_variable_does_not_keep_a_member_alive(repo):
    before = {
        "url.py": "class URL:\n    full_path = ''\n",
        "send.py": "def send(url):\n    host, full_path = url\n    return full_path\n",
        "README.md": "Read `url.full_path`.\n\nThe `full_path` is sent.",
    }
    repo.change(before, {"url.py": "class URL:\n    pass\n"})
    assert repo.listed() == {"full_path": ["README.md:1"]}


def test_an_override_hands_the_method_back_to_its_parent(repo):
    before = "class Store(dict):\n    def set_default(self):\n        return super().set_default()\n"
    repo.change(
        {"core.py": before, "README.md": "Call `set_default()`."}, {"core.py": "class Store(dict): pass\n"}
    )
    assert repo.withheld() == {"README.md:1": "namesake"}


def test_a_polyfill_hands_the_name_back_to_the_language(repo):
    repo.change(
        {"core.js": "function structuredClone() {}\n", "README.md": "Use `structuredClone()`."},
        {"core.js": ""},
    )
    assert repo.withheld() == {"README.md:1": "namesake"}


@pytest.mark.parametrize(("manifest", "listed"), [('{"dependencies": {"timer": "1"}}', False), ("{ }", True)])
def test_a_type_may_leave_for_a_new_dependency(repo, manifest, listed):
    before = {
        "a.ts": "class Timings { firstByte: number }",
        "package.json": "{}",
        "README.md": "See `firstByte`.",
    }
    repo.change(before, {"a.ts": "", "package.json": manifest})
    assert bool(repo.listed()) is listed


def test_a_stand_in_for_a_missing_import_declares_nothing(repo):
    code = "try:\n    import urllib3\nexcept ImportError:\n    urllib3 = None\n"
    repo.change({"core.py": code, "README.md": "Thanks to `urllib3`."}, {"core.py": ""})
    assert repo.withheld() == {"README.md:1": "namesake"}


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        ('class Settings(BaseSettings):\n    prefix = "ACME_"\n    client_id: str\n', "derived_name"),
        ("class Request:\n    client_id: str\n", None),
    ],
)
def test_a_variable_may_be_built_from_a_prefix(repo, after, reason):
    repo.change(
        {"core.py": 'os.getenv("ACME_CLIENT_ID")\n', "README.md": "Set ACME_CLIENT_ID."}, {"core.py": after}
    )
    assert repo.reasons().get("README.md:1") == reason
    assert bool(repo.listed()) is (reason is None)


@pytest.mark.parametrize("name", ["HTTPS_PROXY", "GITHUB_TOKEN", "NO_COLOR", "GROQ_API_KEY"])
def test_other_programs_read_the_well_known_variables(repo, name):
    repo.change({"core.py": f'os.getenv("{name}")\n', "README.md": f"Set {name}."}, {"core.py": ""})
    assert repo.withheld() == {"README.md:1": "namesake"}


def test_a_script_that_reads_a_variable_keeps_it_alive(repo):
    before = {
        "core.py": 'os.getenv("ACME_TOKEN")\n',
        "start.sh": 'login "$ACME_TOKEN"\n',
        "README.md": "Set ACME_TOKEN.",
    }
    repo.change(before, {"core.py": ""})
    assert repo.withheld()["README.md:1"] == "returned"


CALLERS = [
    {"src/a.rs": "pub fn load_all() {}\n", "src/main.rs": "mod a;\nfn f() {\n    a::load_all();\n}\n"},
    {"acme/a.py": "def load_all(): pass\n", "acme/b.py": "from acme.a import load_all\n\nload_all()\n"},
    {"acme/a.py": "def load_all(): pass\n", "acme/b.py": "from . import a\n\na.load_all()\n"},
    {
        "acme/a.py": "class A:\n    def load_all(self): pass\n",
        "acme/b.py": "from .a import A\na = A()\na.load_all()\n",
    },
    {
        "src/a.js": "export function load_all() {}\n",
        "src/b.js": "import { load_all } from './a.js'\n\nload_all()\n",
    },
    {"src/a.js": "exports.load_all = () => {}\n", "src/b.js": "const a = require('./a')\n\na.load_all()\n"},
    {"pkg/a.go": "package p\nfunc load_all() {}\n", "pkg/b.go": "package p\nfunc f() {\n\tload_all()\n}\n"},
    {"src/a.rs": "pub fn load_all() {}\n", "src/b.rs": "fn f() {\n\n    crate::a::load_all();\n}\n"},
    {
        "src/A.java": "class A { static void load_all() {} }\n",
        "src/B.java": "class B {\nvoid f() {\nA.load_all(); } }\n",
    },
]


@pytest.mark.parametrize("files", CALLERS)
def test_a_stranded_caller(repo, files):
    declarer, caller = files
    repo.change(MANIFEST | files, {declarer: files[declarer].replace("load_all", "read_everything")})
    assert f"{caller}:3" in repo.listed()["load_all"]


def test_a_file_may_import_what_it_declares(repo):
    moved = "pub struct RuleSet;\nmod tests {\n    use super::RuleSet;\n}\n"
    repo.change(
        {"src/a.rs": "pub struct RuleSet {}\n", "README.md": "Use `RuleSet`."},
        {"src/a.rs": "", "src/b.rs": moved},
    )
    assert repo.withheld() == {"README.md:1": "returned"}


def test_a_local_function_is_not_the_removed_one(repo):
    test = "package p\nfunc TestIt() {\n\tloadAll := func() {}\n\tloadAll()\n}\n"
    repo.change({"a.go": "package p\nfunc loadAll() {}\n"}, {"a.go": "package p\n", "a_test.go": test})
    assert repo.listed() == {}


def test_a_change_of_case_matters_in_docs_but_not_in_a_comment(repo):
    code = "package p\n// New makes an AuthForm.\ntype {} struct {{}}\n"
    repo.change(
        {"a.go": code.format("AuthForm"), "README.md": "Use `AuthForm`."}, {"a.go": code.format("authForm")}
    )
    assert repo.listed() == {"AuthForm": ["README.md:1"]}


def test_a_dependency_may_share_our_namespace(repo):
    repo.drop_function({}, {"acme/web.py": "from acme.engine.io import load_corpus\n"})
    assert repo.withheld() == {"acme/web.py:1": "namesake"}


def test_a_module_with_a_wildcard_import_may_still_offer_the_name(repo):
    repo.drop_function(
        {"acme/web.py": "from acme.core import load_corpus\n"}, {"acme/core.py": "from nltk import *\n"}
    )
    assert repo.listed() == {}


def test_a_test_that_imports_the_name_is_listed(repo):
    repo.drop_function(
        {"tests/test_core.py": "from acme.core import load_corpus\n\ndef test_it():\n    load_corpus('a')\n"}
    )
    assert repo.listed() == {"load_corpus": ["tests/test_core.py:1", "tests/test_core.py:4"]}


def test_a_caller_and_a_docstring_that_keep_a_plain_parameter(repo):
    code = 'def connect(host{}):\n    """\n    :param retries: how often\n    """\n'
    caller = "from db import connect\n\nconnect('a', retries=2)\n"
    repo.change({"db.py": code.format(", retries=3"), "main.py": caller}, {"db.py": code.format("")})
    assert repo.listed() == {"retries": ["main.py:3", "db.py:3"]}


def test_progress_counts_the_callers_that_moved_shortly_before(repo):
    callers = {f"job{n}.py": f"from core import load_all\n\nload_all({n})\n" for n in range(3)}
    repo.change({"core.py": "def load_all(): pass\n"} | callers, {"job0.py": "pass\n"})
    repo.commit({"core.py": ""})
    assert "1 of 3" in repo.scan().loops[0].difference


def test_a_half_done_migration_shows_its_progress(repo):
    caller = "from acme.core import load_corpus\n\nload_corpus(1)\n"
    repo.drop_function({f"acme/job{n}.py": caller for n in range(9)})
    repo.commit({f"acme/job{n}.py": "print(1)\n" for n in range(5)})
    [loop] = repo.scan().loops
    assert (loop.progress.done, loop.progress.total) == (5, 9)
    assert "5 of 9" in loop.difference


@pytest.mark.parametrize(
    ("file", "code", "listed"),
    [("a.go", "package a\nfunc FetchAll({} int) {{}}\n", False), ("a.py", "def FetchAll({}): pass\n", True)],
)
def test_renaming_a_parameter_matters_where_callers_write_its_name(repo, file, code, listed):
    before = {file: code.format("max_wait"), "README.md": "Pass `max_wait` to `FetchAll`."}
    repo.change(before, {file: code.format("max_delay")})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(
    ("line", "listed"), [('os.getenv("ACME_TOKEN")', False), ('os.putenv("ACME_TOKEN", "1")', True)]
)
def test_a_variable_that_the_tests_read_is_still_in_use(repo, line, listed):
    before = {
        "acme/a.py": 'os.getenv("ACME_TOKEN")\n',
        "tests/test_a.py": line,
        "README.md": "Set ACME_TOKEN.",
    }
    repo.change(MANIFEST | before, {"acme/a.py": "pass\n"})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("parent", "listed"), [("parser.TreeWalker", False), ("parser.Walker", True)])
def test_a_class_that_extended_its_namesake_leaves_the_name_to_it(repo, parent, listed):
    before = {"acme/a.py": f"class TreeWalker({parent}):\n    pass\n", "README.md": "Use `TreeWalker`."}
    repo.change(MANIFEST | before, {"acme/a.py": "pass\n"})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("comment", "is_shim"), [("", False), ("// A shim for old callers.\n", True)])
def test_a_parameter_called_shim_makes_no_shim(repo, comment, is_shim):
    before = {"lib/a.js": "export function loadCorpus() {}\n", "README.md": "Call `loadCorpus()`."}
    moved = f"{comment}export function loadCorpus(path, shim) {{ return read(path) }}\n"
    repo.change(before, {"lib/a.js": "export function read() {}\n", "lib/b.js": moved})
    assert bool(repo.listed()) is is_shim


GO_FIELD = "package a\ntype Proxy struct {{\n\tName string\n{}}}\n"


@pytest.mark.parametrize(
    ("before", "after", "listed"),
    [
        ("// CookieSecure forces https.\n", "func f() {{ _ = o.Other }}\n", True),
        ("// CookieSecure forces https.\n", "func f() {{ _ = o.Cookie.Secure }}\n", False),
    ],
)
def test_a_comment_may_run_a_dotted_name_together(repo, before, after, listed):
    repo.change(
        {"a.go": GO_FIELD.format("\tCookieSecure bool\n") + before},
        {"a.go": GO_FIELD.format("") + before + after.format()},
    )
    assert bool(repo.listed()) is listed


def test_a_declaration_that_was_commented_out_is_no_leftover(repo):
    repo.change(
        {"a.go": GO_FIELD.format("\tkeepAlive bool\n")}, {"a.go": GO_FIELD.format("\t// keepAlive bool\n")}
    )
    assert repo.withheld() == {"a.go:4": "history"}


@pytest.mark.parametrize(
    ("path", "text", "listed"),
    [
        ("acme/a.js", "/** See load_corpus for that. */\n", True),
        ("tests/test_a.py", "# The parser calls `load_corpus` twice.\n", True),
        ("README.md", "Use [`load_corpus`](https://other.example/api).", False),
        ("README.md", "Use [`load_corpus`](https://acme.example/api).", True),
        ("a.rst", "Use `load_corpus`_ here.\n\n.. _load_corpus: https://other.example/\n", False),
        ("acme/a.py", "# if load_corpus(a):\n#     b = load_corpus(a)\n", False),
        ("acme/a.py", "# if in doubt, see load_corpus:\n", True),
        ("docs/site.js", "export default { text: 'load_corpus' }\n", False),
        ("docs/load_corpus.rst", ".. toctree::\n\n   load_corpus\n", False),
        ("examples/blog.py", "blog.load_corpus()\n", False),
        ("examples/blog.py", "from acme.core import load_corpus\n", True),
        ("docs/aep-008.md", "Call `load_corpus()`.", False),
        ("docs/step-8.md", "Call `load_corpus()`.", True),
    ],
)
def test_where_a_name_stands_decides_whose_it_is(repo, path, text, listed):
    repo.drop_function({path: text})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("key", "listed"), [("OPENAI_API_KEY", False), ("ACME_API_KEY", True)])
def test_a_vendors_key_is_still_read_by_its_library(repo, key, listed):
    before = {"acme/a.py": f'config["{key}"]\n', "README.md": f"Set `{key}`."}
    repo.change(MANIFEST | before, {"acme/a.py": "pass\n"})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("after", "listed"), [("", False), ("interface Timings { total: number }\n", True)])
def test_an_interface_that_goes_whole_says_nothing_of_the_data(repo, after, listed):
    before = {
        "a.ts": "interface Timings { total: number; firstByte: number }\n",
        "README.md": "Read `timings.firstByte`.",
    }
    repo.change(before, {"a.ts": "export const a = 1\n" + after})
    assert bool(repo.listed()) is listed


@pytest.mark.parametrize(("requires", "listed"), [('["load_corpus"]', False), ("[]", True)])
def test_a_name_that_a_dependency_has_too_is_the_dependencys(repo, requires, listed):
    manifest = MANIFEST["pyproject.toml"] + f"dependencies = {requires}\n"
    repo.drop_function({"pyproject.toml": manifest, "README.md": "It has the syntax of `load_corpus`."})
    assert bool(repo.listed()) is listed


def test_source_that_quotes_the_signature_of_a_report_still_declares_names(repo):
    moved = f"SIGNATURE = '{REPORT_SIGNATURE}'\n\n\ndef load_corpus(path): ...\n"
    repo.drop_function({"README.md": "Call `load_corpus()`."}, later={"acme/reports.py": moved})
    assert repo.listed() == {}


def test_a_backtick_in_a_regular_expression_opens_no_string(repo):
    kept = "const fence = line.match(/^```/);\n"
    gone = "export function loadCorpus() {}\nconst a = `b`;\n"
    repo.change({"a.js": kept + gone, "a.md": "Call `loadCorpus()`."}, {"a.js": kept})
    assert repo.listed() == {"loadCorpus": ["a.md:1"]}
