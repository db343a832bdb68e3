"""Picking entries out of a YAML, JSON or TOML file by the path of their keys."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.structure import Entry, entries_of
from looseends.consequences.references.kind import Definition, UnreadableError
from looseends.store.cache import Cache

_FENCE = re.compile(r"(?m)^[ \t]*(?:```|~~~|\.\.\.).*")  # and the dots that stand for what is left out


class Entries:
    """In a pattern, `*` is any key, `a|b` either, and a leading `**` any depth. Lists are passed through."""

    def __init__(self, document: Document, entries: Iterable[Entry] | None = None) -> None:
        self.document = document
        self.all = list((entries_of(document) or ()) if entries is None else entries)
        self._by_keys = {entry.keys: entry for entry in self.all}

    @classmethod
    def strictly(cls, document: Document) -> "Entries":
        if entries_of(document) is None:
            raise UnreadableError
        return cls(document)

    @classmethod
    def of_samples(cls, page: Document, mark: str, cache: Cache) -> Iterator["Entries"]:
        """Read as YAML each of a page's samples that holds the mark."""
        for start, end, region in page.spans:
            if region is Region.SAMPLE and mark in page.text[start:end]:
                text = _FENCE.sub(lambda fence: " " * len(fence[0]), page.text[start:end])
                entries = entries_of(Document("sample.yaml", f"{page.blob}:{start}", text, False, cache))
                moved = (Entry(e.keys, e.key_at + start, e.value, e.value_at + start) for e in entries or ())
                yield cls(page, moved)

    def keys(self, *patterns: str) -> list[Entry]:
        return [entry for entry in self._matching(patterns) if not _is_item(entry)]

    def values(self, *patterns: str) -> list[Entry]:
        """Return the entries with a plain value, be it the key's only one or an item of its list."""
        return [entry for entry in self._matching(patterns) if entry.value]

    def names(self, pattern: str) -> list[Occurrence]:
        """Return what is named under a key, whether as one value, a list or the keys of a table."""
        listed = [entry.value_in(self.document) for entry in self.values(pattern)]
        return listed + [entry.key_in(self.document) for entry in self.keys(f"{pattern}.*")]

    def at(self, *keys: str) -> Entry | None:
        return self._by_keys.get(keys)

    def text_at(self, *keys: str) -> str:
        entry = self.at(*keys)
        return (entry and entry.value) or ""

    def under(self, *keys: str) -> list[Entry]:
        return [entry for entry in self.all if entry.keys[:-1] == keys]

    def key_defined(self, entry: Entry, detail: str = "") -> Definition:
        return Definition(entry.keys[-1], self.document.index_at(entry.key_at), detail)

    def value_defined(self, entry: Entry, detail: str = "") -> Definition:
        return Definition(entry.value or "", self.document.index_at(entry.value_at), detail)

    def _matching(self, patterns: tuple[str, ...]) -> list[Entry]:
        return [entry for entry in self.all if _matches(entry.keys, patterns)]


@lru_cache(maxsize=2**14)  # the versions of a file have nearly the same keys
def _matches(keys: tuple[str, ...], patterns: tuple[str, ...]) -> bool:
    path = Entry(keys, 0, None, 0).path
    return any(_follows(path, *_steps(pattern)) for pattern in patterns)


@cache
def _steps(pattern: str) -> tuple[bool, list[list[str]]]:
    return pattern.startswith("**."), [step.split("|") for step in pattern.removeprefix("**.").split(".")]


def _follows(path: tuple[str, ...], at_any_depth: bool, steps: list[list[str]]) -> bool:
    keys = path[-len(steps) :] if at_any_depth else path
    return len(keys) == len(steps) and all(
        key in step or "*" in step for key, step in zip(keys, steps, strict=True)
    )


def _is_item(entry: Entry) -> bool:
    return entry.keys[-1].startswith("#")
