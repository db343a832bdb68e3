from textwrap import dedent

import pytest
from repos import MANIFEST

PYDANTIC = """
from pydantic import BaseModel, Field
from pydantic_settings import BaseSettings, SettingsConfigDict

class Database(BaseModel):
    url: str
    timeout: int = 5

class Cache(BaseModel):
    url: str
    timeout: float = 1

class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="APP_", env_nested_delimiter="__")
    database: Database
    cache: Cache | None = None
    debug: bool = False
"""
YAML = "database:\n  url: x\n  timeout: 20\ncache:\n  url: x\n  timeout: 3\n"


def edit(repo, path, source, old, new, files):
    assert old in source
    repo.change(MANIFEST | {path: source} | files, {path: source.replace(old, new)})
    return {subject: sorted(places) for subject, places in repo.listed().items()}


def test_a_short_key_in_every_format(repo):
    stale = {
        "config/prod.yaml:3": YAML,
        "config/prod.toml:2": "[database]\ntimeout = 2\n[cache]\ntimeout = 2\n",
        "config/prod.json:1": '{"database": {"timeout": 2},\n"cache": {"timeout": 2}}',
        "config/prod.ini:2": "[database]\ntimeout = 2\n",
        "config/prod.properties:1": "database.timeout=2\ncache.timeout=2\n",
        "config.yaml.example:3": "database:\n  url: x\n  # timeout: 2\n",
        "tools/pyproject.toml:2": "[tool.acme.database]\ntimeout = 2\n[tool.other.database]\ntimeout = 2\n",
        "deploy/map.yaml:6": "apiVersion: v1\nkind: ConfigMap\n"
        "data:\n  app.yaml: |\n    database:\n      timeout: 2\n",
        ".env.example:1": "APP_DATABASE__TIMEOUT=2\nAPP_CACHE__TIMEOUT=2\n",
        "compose.yaml:4": "services:\n  web:\n    environment:\n      - APP_DATABASE__TIMEOUT=2\n",
        "docs/dotted.md:1": "Raise `database.timeout`.\n\nOr `cache.timeout`, or `timeout`.",
        "docs/sample.md:4": f"```yaml\n{YAML}```",
        "docs/sample.rst:4": ".. code-block:: toml\n\n   [database]\n   timeout = 2\n",
        "docs/table.md:3": "## Database\n\n| `timeout` | Seconds |\n\n## Cache\n\n| `timeout` | Seconds |",
    }
    quiet = {
        ".github/workflows/ci.yml": "jobs:\n  database:\n    timeout: 2\n",
        "docker-compose.yml": "services:\n  database:\n    url: x\n    timeout: 2\n",
        "deploy/pod.yaml": "apiVersion: v1\nkind: Pod\ndatabase:\n  url: x\n  timeout: 2\n",
        "package.json": '{"database": {"timeout": 2}}',
        "config/proxy.yaml": "upstream:\n  url: x\n  timeout: 2\n",
    }
    files = {place.partition(":")[0]: text for place, text in stale.items()} | quiet
    listed = edit(repo, "acme/settings.py", PYDANTIC, "timeout: int", "patience: int", files)
    assert listed == {"database.timeout": sorted(stale)}
    assert repo.scan().loops[0].replacement == "database.patience"


def test_a_renamed_section_breaks_the_keys_under_it(repo):
    files = {
        "prod.yaml": YAML,
        ".env": "APP_DATABASE__URL=x",
        "a.md": "Set `database.url`.\n\nSee `database.py`.",
    }
    listed = edit(repo, "acme/settings.py", PYDANTIC, "    database:", "    db:", files)
    assert listed == {"database": [".env:1", "a.md:1", "prod.yaml:1"]}


def test_a_key_that_moved_to_another_section(repo):
    moved = "    debug: bool = False\n"
    after = PYDANTIC.replace(moved, "").replace("= 1\n", f"= 1\n{moved}")
    files = {"old.yaml": f"debug: true\n{YAML}", "new.yaml": f"{YAML}  debug: true\n"}
    assert edit(repo, "acme/settings.py", PYDANTIC, PYDANTIC, after, files) == {"debug": ["old.yaml:1"]}


def test_a_changed_prefix(repo):
    files = {".env": "APP_DEBUG=1\nAPP_CACHE__URL=x\nAPP_OTHER=1", "prod.yaml": YAML}
    assert edit(repo, "acme/settings.py", PYDANTIC, "APP_", "ACME_", files) == {"APP_*": [".env:1", ".env:2"]}


SOURCES = {
    "config.go": """
        package main
        type Config struct {
            Server struct {
                Common `yaml:",inline"`
                Port int `yaml:"port"`
            } `yaml:"server"`
        }
        type Common struct { Host string `yaml:"host"` }
        """,
    "src/config.rs": """
        #[derive(Deserialize)]
        struct Config { server: Option<Server> }
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Server { host: String, #[serde(rename = "port")] number: u16 }
        """,
    "src/schema.ts": """
        const server = z.object({ host: z.string(), port: z.number().default(80) }).strict();
        export const configSchema = z.object({ server: server.optional() });
        """,
    "src/types.ts": "export interface AppConfig {\n  server?: { host: string; port: number };\n}\n",
    "app.schema.json": """
        {"properties": {"server": {"$ref": "#/$defs/Server"}},
         "$defs": {"Server": {"properties": {"host": {}, "port": {}}}}}
        """,
    "src/main/java/Web.java": '@ConfigurationProperties(prefix = "server")\n'
    "record Web(String host, int port) {}",
    "acme/config.py": "@dataclass\nclass Web:\n  host: str\n  port: int\n"
    "@dataclass\nclass App:\n  server: Web\n",
}


@pytest.mark.parametrize("path", SOURCES)
def test_each_way_to_declare_a_table(repo, path):
    source = dedent(SOURCES[path])
    after = source.replace(" port", " listen").replace('"port"', '"listen"')
    files = {"prod.yml": "server:\n  host: a\n  port: 1\nmail:\n  host: a\n  port: 2\n"}
    assert edit(repo, path, source, source, after, files) == {"server.port": ["prod.yml:3"]}


def test_serde_changes_its_case(repo):
    source = "#[derive(Deserialize)]\nstruct Config {\n    name: String,\n    max_age: u8,\n}\n"
    files = {"acme.toml": "name = 'a'\nmax_age = 1\n"}
    renamed = '#[serde(rename_all = "kebab-case")]\nstruct'
    assert edit(repo, "src/lib.rs", source, "struct", renamed, files) == {"max_age": ["acme.toml:2"]}


def test_a_section_in_another_package_with_a_prefix_given_by_a_call(repo):
    files = {
        "main.go": 'package main\ntype Config struct {\n  DB store.Conf `mapstructure:"db"`\n}\n'
        'func init() { viper.SetEnvPrefix("acme") }\n',
        "run.sh": "export ACME_DB_HOST=a\nexport OTHER_DB_HOST=a\n",
    }
    source = "package store\ntype Conf struct {\n  Host string\n  User string\n}\n"
    assert edit(repo, "store/store.go", source, "Host", "Address", files) == {"db.Host": ["run.sh:1"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "timeout: int = 5",
            'patience: int = Field(5, validation_alias=AliasChoices("patience", "timeout"))',
        ),
        ("Database", "Store"),
        ("timeout: int = 5", "timeout: int = (5"),
        (
            "class Database(BaseModel):\n    url: str\n",
            "class Remote(BaseModel):\n    url: str\nclass Database(Remote):\n",
        ),
    ],
    ids=["alias", "type renamed", "does not parse", "inherited"],
)
def test_a_key_that_is_still_read(repo, old, new):
    files = {"config.yaml": YAML, ".env": "APP_DATABASE__TIMEOUT=1\nAPP_DATABASE__URL=x"}
    assert edit(repo, "acme/settings.py", PYDANTIC, old, new, files) == {}


def test_settings_that_a_server_keeps_are_still_the_top(repo):
    source = 'package main\ntype Config struct {\n  Port int `yaml:"port"`\n  Host string `yaml:"host"`\n}\n'
    files = {"server.go": "package main\ntype Server struct {\n  Conf *Config\n}\n", "acme.yml": "port: 1"}
    assert edit(repo, "main.go", source, '"port"', '"listen"', files) == {"port": ["acme.yml:1"]}


def test_a_type_that_went_whole_leaves_its_keys_in_doubt(repo):
    assert edit(repo, "acme/settings.py", PYDANTIC, PYDANTIC, "load = dict\n", {"config.yaml": YAML}) == {}
    assert repo.reasons()["config.yaml:1"] == "namesake"


def test_a_model_that_is_not_settings(repo):
    source = "from pydantic import BaseModel\nclass Link(BaseModel):\n    url: str\n    title: str\n"
    assert edit(repo, "acme/models.py", source, "title", "label", {"config.yaml": "url: x\ntitle: y\n"}) == {}


def test_a_file_that_is_mostly_about_other_things_is_in_doubt(repo):
    files = {"chart/values.yaml": "image: a\nreplicas: 2\ndatabase:\n  timeout: 2\n"}
    assert edit(repo, "acme/settings.py", PYDANTIC, "timeout: int", "patience: int", files) == {}
    assert repo.reasons()["chart/values.yaml:4"] == "namesake"


def test_a_variable_without_a_prefix_and_a_patched_attribute(repo):
    source = "class Settings(BaseSettings):\n    SITE_NAME: str\n    OPEN_SIGNUP: bool\n"
    files = {".env": "OPEN_SIGNUP=1", "tests/test_a.py": 'patch("acme.config.settings.OPEN_SIGNUP", True)'}
    listed = edit(repo, "acme/config.py", source, "    OPEN_SIGNUP: bool\n", "", files)
    assert listed == {"OPEN_SIGNUP": [".env:1", "tests/test_a.py:1"]}


def test_a_key_that_moved_to_a_flattened_type_is_written_as_before(repo):
    fields = "".join(f'  {name.title()} int `yaml:"{name}_size"`\n' for name in ("pool", "page", "queue"))
    moved = '  Log int `yaml:"log_size"`\n'
    before = {"config.go": f"package main\ntype Config struct {{\n{fields}{moved}}}\n"}
    after = {
        "config.go": f'package main\ntype Config struct {{\n{fields}  Logs Logs `yaml:",inline"`\n}}\n',
        "logs.go": f"package main\ntype Logs struct {{\n{moved}}}\n",
    }
    repo.change(before | {"config.yaml": "pool_size: 1\npage_size: 1\nlog_size: 1\n"}, after)
    assert repo.listed() == {}
