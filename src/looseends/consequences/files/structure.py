"""The keys and values of a YAML, JSON or TOML file, each with its place."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from looseends.consequences.files.document import Document, Occurrence

if TYPE_CHECKING:
    from yaml import Node

SUFFIXES = ("yaml", "yml", "json", "jsonc", "toml")
_TEMPLATE_LINE = re.compile(r"(?m)^[ \t]*\{\{.*\}\}[ \t]*$")  # as in a Helm chart
_TEMPLATE_VALUE = re.compile(r"(?<!\$)\{\{[^{}\n]*\}\}")


class Entry(NamedTuple):
    """A key, or an item of a list."""

    keys: tuple[str, ...]
    """From the top. An item's key is `#` and its position."""
    key_at: int
    value: str | None
    """None for a table or a list."""
    value_at: int

    @property
    def path(self) -> tuple[str, ...]:
        """The keys without the positions, so that `needs: a` and `needs: [a]` read alike."""
        return tuple(key for key in self.keys if not key.startswith("#"))

    def key_in(self, document: Document) -> Occurrence:
        return located(document, self.keys[-1], self.key_at)

    def value_in(self, document: Document, part: str | None = None) -> Occurrence:
        return located(document, part or self.value or "", self.value_at)


@lru_cache(maxsize=256)
def entries_of(document: Document) -> list[Entry] | None:
    """Return the entries in the file's order, parents first. None means that it does not parse."""
    rows = document.recall(f"entries {document.suffix!a}", lambda: _parsed(document))
    return None if rows is False else [Entry(tuple(keys), *rest) for keys, *rest in rows]


def located(document: Document, text: str, start: int) -> Occurrence:
    """Return the first place from `start` on that spells the text, or else the empty one at `start`."""
    at = document.text.find(text, start)
    return (
        Occurrence(document, at, at + len(text))
        if at >= 0 and "\n" not in text
        else Occurrence(document, start, start)
    )


def _parsed(document: Document) -> list[Entry] | bool:
    if document.suffix == "toml":
        try:
            return list(_toml(document.code, tomllib.loads(document.text), (), 0))
        except (ValueError, RecursionError):
            return False
    import yaml  # slow to import

    # JSON is YAML, once its comments and tabs are gone. Each blank keeps the offsets.
    text = (
        document.code.replace("\t", " ")
        if document.suffix.startswith("json")
        else _without_templates(document.text)
    )
    try:
        roots = list(yaml.compose_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        return [entry for root in roots for entry in _yaml(document, root, (), set())]
    except (yaml.YAMLError, RecursionError, ValueError):
        return False


def _without_templates(text: str) -> str:
    text = _TEMPLATE_LINE.sub(lambda found: " " * len(found[0]), text)
    return _TEMPLATE_VALUE.sub(lambda found: "x" * len(found[0]), text)


def _yaml(document: Document, node: "Node", keys: tuple[str, ...], seen: set[int]) -> Iterator[Entry]:
    """An alias is followed only once, as aliases of aliases can make a small file huge."""
    if isinstance(node.value, str) or id(node) in seen:
        return
    seen.add(id(node))

    def offset(part: "Node") -> int:
        line = min(part.start_mark.line, len(document.lines) - 1)
        return document.starts[line] + part.start_mark.column

    for position, child in enumerate(node.value):
        key, value = child if isinstance(child, tuple) else (child, child)
        own = (*keys, str(key.value) if isinstance(child, tuple) else f"#{position}")
        yield Entry(own, offset(key), value.value if isinstance(value.value, str) else None, offset(value))
        yield from _yaml(document, value, own, seen)


def _toml(code: str, node: object, keys: tuple[str, ...], start: int) -> Iterator[Entry]:
    """tomllib gives no places, so each key is looked for after its parent, and each item after the last."""
    items = {f"#{at}": item for at, item in enumerate(node)} if isinstance(node, list) else {}
    for key, value in (node if isinstance(node, dict) else items).items():
        is_item, is_plain = bool(items), not isinstance(value, dict | list)
        spelled = re.escape(str(value)) if is_item else rf"(?<![\w-]){re.escape(key)}(?=[\"']?\s*[=.\]])"
        found = re.compile(spelled).search(code, start) if is_plain or not is_item else None
        at = found.start() if found else start
        own = (*keys, key)
        yield Entry(own, at, str(value) if is_plain else None, at if is_item or not found else found.end())
        yield from _toml(code, value, own, at)
        start = at + 1 if is_item and found else start
