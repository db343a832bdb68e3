import pytest
from repos import MANIFEST

from looseends.consequences.declarations.literals import value_of

# Each declares one key, with `@@` for its value.
DECLARATIONS = {
    "keep_alive": ("a.py", "def run(port: int = 80, keep_alive: int = @@): ..."),
    "max_age": ("b.py", "def run(port=80, max_age=@@): ..."),
    "pool_size": ("c.py", "class A:\n    pool_size: int = Field(\n        default=@@,\n        ge=1,\n    )"),
    "min_size": ("d.py", "class A:\n    min_size: int = Field(@@, ge=1)"),
    "--workers": (
        "e.py",
        '@click.option(\n    "-w",\n    "--workers",\n    type=Range(1),\n    default=@@,\n)',
    ),
    "depth": (
        "f.py",
        'def run(\n    depth: Annotated[int, typer.Option(help="How deep, at most")] = @@,\n): ...',
    ),
    "ACME_RETRIES": ("g.py", 'count = int(os.getenv("ACME_RETRIES") or @@)'),
    "--jobs": ("a.js", 'program.option("-j, --jobs <n>", "how many", parseInt, @@);'),
    "ACME_DELAY": ("b.js", "run(Number(process.env.ACME_DELAY) || @@);"),
    "batchSize": ("c.ts", "const s = z.object({\n  batchSize: z\n    .number()\n    .default(@@),\n});"),
    "width": (
        "d.js",
        'yargs\n  .option("height", { default: 1 })\n  .option("width", { type: "n", default: @@ });',
    ),
    "queueSize": ("e.js", "const defaults = { name: 'a', queueSize: @@ };"),
    "burst": ("a.go", 'cmd.Flags().IntVarP(&burst, "burst", "b", @@, "how many")'),
    "ReadTimeout": ("b.go", "var c = Config{\n\tReadTimeout:   @@ * time.Second,\n}"),
    "max_idle": ("c.go", 'type C struct {\n\tIdle int `yaml:"max_idle" default:"@@"`\n}'),
    "shards": ("d.go", 'var f = &cli.IntFlag{\n\tName: "shards",\n\tValue: @@,\n}'),
    "threads": ("a.rs", "struct A {\n    #[arg(long, default_value_t = @@)]\n    pub threads: u8,\n}"),
    "default_grace": ("b.rs", "fn default_grace() -> Duration { Duration::from_secs(@@) }"),
    "Backlog": ("e.go", "if c.Backlog == 0 {\n\tc.Backlog = @@\n}"),
    "quota": ("a.schema.json", '{"properties": {\n"quota": {"type": "integer", "default": @@}}}'),
    "MAX_LINKS": ("A.java", "class A {\n  private static final int MAX_LINKS = @@;\n}"),
}


def change(repo, code, pages, old="20", new="50"):
    before, after = (
        {path: text.replace("@@", value) + "\n" for path, text in code.items()} for value in (old, new)
    )
    repo.change(MANIFEST | before | pages, after)
    return {subject: sorted(places) for subject, places in repo.listed().items()}


def test_each_way_to_declare_a_default(repo):
    page = "".join(f"- `{key}` defaults to 20.\n" for key in DECLARATIONS)
    listed = change(repo, dict(DECLARATIONS.values()), {"README.md": page})
    lines = {subject.partition(" = ")[0]: places for subject, places in listed.items()}
    assert lines == {key: [f"README.md:{line}"] for line, key in enumerate(DECLARATIONS, 1)}


def test_each_way_to_state_a_default(repo):
    stale = {
        "a.md:1": "* `--keep-alive <int>` - Close idle connections. **Default:** *20*.",
        "b.md:3": "| Variable | Default |\n|---|---|\n| `ACME_KEEP_ALIVE` | `20` |",
        "c.md:5": "### `keepAlive`\n\nHow long.\n\nDefault: 20s",
        "d.md:1": "`server.keep_alive` is 20 seconds by default.",
        "e.md:3": "```\n--keep-alive INTEGER  Close idle\n      connections.  [default: 20]\n```",
        "f.rst:5": ".. option:: --keep-alive\n\n   How long.\n\n   Defaults to ``20``.",
        "g.md:2": "- `keep_alive`\n  - Default: 20",
        "h.md:4": "The defaults are:\n\n```yaml\nkeep_alive: 20\n```",
        "config.yaml:1": "# How long (default: 20)\nkeep_alive: 7\n",
        ".env.example:1": "KILN_KEEP_ALIVE=7  # default 20\n",
        "acme/doc.py:1": '""":param keep_alive: How long. Defaults to 20."""',
    }
    quiet = {
        "q.md": "| Key | Default |\n|---|---|\n| `keep_alive` | 50 |\n| `other` | 20 |",
        "r.md": "```\n--keep-alive N  How long\n--other N  How many [default: 20]\n```",
        "s.md": "`--max-keep-alive` defaults to 20.\n\n`keep_alive` defaults to 200.\n\n"
        "If `keep_alive` is 20, wait.",
        "t.md": "The default is `keep_alive` (20 bytes).",
        "prod.yaml": "# default: 20\nother: 1\nkeep_alive: 20\n",
    }
    pages = {place.partition(":")[0]: text for place, text in stale.items()} | quiet
    assert change(repo, {"acme/a.py": "def run(keep_alive=@@): ..."}, pages) == {
        "keep_alive = 20": sorted(stale)
    }


def test_the_declarations_own_help_and_comment(repo):
    code = {
        "a.py": 'p.add_argument(\n    "--rows",\n    default=@@,\n    help="how many (default: 20)",\n)\n'
        'p.add_argument("--columns", default=20, help="how many (default: 20)")',
        "a.rs": "struct A {\n    /// How many. Defaults to 20.\n"
        "    #[arg(default_value_t = @@)]\n    jobs: u8,\n}",
    }
    assert change(repo, code, {}) == {"--rows = 20": ["a.py:4"], "jobs = 20": ["a.rs:2"]}


def test_a_constant_is_described_under_the_option_that_takes_it(repo):
    code = {"a.py": 'IDLE_SECONDS = @@\np.add_argument("--wait", default=IDLE_SECONDS, help="by default 20")'}
    assert change(repo, code, {"a.md": "`--wait` (default: 20)"}) == {
        "IDLE_SECONDS = 20": ["a.md:1", "a.py:2"]
    }


def test_a_switch_whose_other_value_is_explained_too(repo):
    page = "`strict` defaults to `true`. Set it to `false` to go on."
    assert change(repo, {"a.py": "def run(strict=@@): ..."}, {"a.md": page}, "True", "False") == {
        "strict = True": ["a.md:1"]
    }


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"config.example.yaml": "page_size: 20"}, "nothing says that it is the default"),
        ({"a.md": "`page_size` defaults to 20.", "b.py": "def f(page_size=20): ..."}, "still 20 in b.py"),
    ],
)
def test_a_mention_in_doubt(repo, files, doubt):
    assert change(repo, {"a.py": "PAGE_SIZE = @@"}, files) == {}
    [rejection] = repo.scan(explain=True).rejected
    assert (rejection.evidence[0].rule, doubt in rejection.evidence[0].text) == ("unclear_reference", True)


def test_an_argument_or_an_ordinary_word_is_not_the_key(repo):
    code = {"a.py": "connect(host, max_age=@@)", "b.py": "def run(port=@@): ..."}
    assert change(repo, code, {"a.md": "`max_age` defaults to 20.\n\nThe FTP port defaults to 20."}) == {}


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("time.Minute", "1m"),
        ("500 * time.Millisecond", "500ms"),
        ("timedelta(hours=2)", "2h"),
        ("10 * 1024", "10240"),
        ("1_000u32", "1000"),
        ('"info".to_string()', "info"),
    ],
)
def test_a_literal(literal, value):
    assert value_of(literal) == value
