"""The environment variables that set the keys of a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from looseends.consequences.files.roles import Role
from looseends.consequences.files.tree import Tree
from looseends.consequences.references.kinds.settings_keys.schema import Schema
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table

_DEEPEST = 4
_MOST_VARIABLES = 5000  # types that hold one another multiply
# The calls by which viper, envconfig, koanf, config-rs, figment and envy are given a prefix.
_LOADERS = (
    "SetEnvPrefix",
    "envconfig.Process",
    "envconfig.MustProcess",
    "env.Provider",
    "with_prefix",
    "prefixed",
)

_Chain = tuple[Field, ...]


def normal(variable: str) -> str:
    """Loaders disagree on whether words are parted, so only a double underscore counts."""
    return variable.upper().replace("__", ".").replace("_", "").replace("-", "")


def loader_prefixes(tree: Tree) -> list[str]:
    """Return the prefixes that are given in a call, away from the type."""
    return [
        prefix.rstrip("_")
        for loader in _LOADERS
        for document in tree.holding(loader)
        if document.role is Role.SOURCE
        for prefix in re.findall(rf'{re.escape(loader)}\(\s*"(\w*)"', document.code)
    ]


def variables_of(schema: Schema, root: Table, prefixes: Sequence[str]) -> Iterator[tuple[str, _Chain]]:
    """Yield each variable in normal form, with the fields that make up its name."""
    rule = next((field for field, _ in schema.fields(root) if field.style == Style.PREFIX), None)
    is_loaded_by_call = root.path.endswith((".go", ".rs"))
    for chain in islice(_chains(schema, root, ()), _MOST_VARIABLES):
        keys = [field.key for field in chain]
        if chain[-1].style == Style.VARIABLE:
            yield normal("_".join(one.key for one in chain if one.style == Style.VARIABLE)), chain
        if rule:
            prefix, delimiter, *_ = rule.key.split("*")
            if chain[0].is_key and (delimiter or len(chain) == 1):
                yield normal(prefix + delimiter.join(keys)), (rule, *chain)
        elif is_loaded_by_call:
            for prefix in prefixes:
                for first, rest in (("_", "_"), ("_", "__"), ("__", "__")):
                    yield normal(f"{prefix}{first}{rest.join(keys)}".lstrip("_")), chain


def _chains(schema: Schema, table: Table, above: _Chain) -> Iterator[_Chain]:
    for field, owner in schema.fields(table):
        if field.style != Style.PREFIX and field not in above:
            yield (chain := (*above, field))
            if len(chain) < _DEEPEST and not field.is_map and (section := schema.section(owner, field)):
                yield from _chains(schema, section, chain)
