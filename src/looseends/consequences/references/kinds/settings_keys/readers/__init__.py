"""The tables that a file declares. Each language has a reader, which is imported when first needed."""

import importlib
from functools import lru_cache

from looseends.consequences.files.document import Document
from looseends.consequences.files.lexer import suffix_of
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.references.kind import UnreadableError
from looseends.consequences.references.kinds.settings_keys.tables import Field, Table, is_settings_path

_READERS = {"py": "python", "go": "go", "rs": "rust", "java": "java", "json": "json_schema"}
_READERS |= dict.fromkeys(("ts", "mts", "cts", "js", "mjs", "cjs"), "typescript")
# A file without one of these is not parsed.
_MARKS = {
    "python": ("pydantic", "dataclass", "attrs", "attr.", "TypedDict", "msgspec", "Settings)", "Config)"),
    "go": (" struct {",),
    "rust": ("Deserialize",),
    "java": ("ConfigurationProperties",),
    "json_schema": ('"properties"',),
    "typescript": (".object(", "Object(", "createEnv(", "Config {", "Config = {", "Settings {", "Options {"),
}
_LOADERS = (
    "safe_load(",
    "tomllib.load",
    "toml::from_",
    "yaml::from_",
    "yaml.load(",
    "YAML.parse(",
    "(process.env)",
)


def is_readable(path: str) -> bool:
    if (suffix := suffix_of(path)) == "json":
        return "schema" in path.lower() and role_of(path) is Role.CONFIG
    if path.endswith(".d.ts"):  # it describes code that may still take the key
        return False
    is_apps_own = role_of(path) is Role.CONFIG and path.startswith("src/")  # as in `src/app.config.ts`
    return suffix in _READERS and (role_of(path) is Role.SOURCE or is_apps_own)


def may_declare(document: Document) -> bool:
    if not is_readable(document.path) or document.role is Role.FOREIGN:
        return False
    marks = _MARKS[_READERS[document.suffix]]
    return is_settings_path(document.path) or any(mark in document.text for mark in marks)


@lru_cache(maxsize=1024)
def tables_in(document: Document) -> list[Table] | None:
    """None means that the file does not parse."""
    if not may_declare(document):
        return []
    rows = document.recall(f"settings tables {document.suffix}", lambda: _rows(document))
    if rows is False:
        return None
    has_loader = any(call in document.text for call in _LOADERS)
    return [
        Table(name, [Field(*field) for field in fields], is_loaded, document.path, has_loader)
        for name, fields, is_loaded in rows
    ]


def _rows(document: Document) -> list[object] | bool:
    reader = importlib.import_module(f"{__name__}.{_READERS[document.suffix]}")
    try:
        return [(one.name, one.fields, one.is_loaded) for one in reader.tables(document) if one.fields]
    except (UnreadableError, RecursionError):
        return False
