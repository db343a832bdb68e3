"""Which files hold each word. A rescan splits only the files that changed since the index was stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from looseends.consequences.files.document import Document
from looseends.store.cache import Cache
from looseends.text.identifiers import words

_STALE_SHARE = 0.1


class WordIndex:
    def __init__(self, documents: Mapping[str, Document], cache: Cache) -> None:
        versions, vocabulary, postings = cache.get("word index") or ([], "", "")
        self._stored = [
            found if (found := documents.get(path)) and found.blob == blob else None
            for path, blob in versions
        ]
        indexed = set(self._stored)
        fresh = [document for document in documents.values() if document not in indexed]
        # A word's files are one string of numbers, which is parsed only if the word is asked for.
        self._postings = dict(zip(vocabulary.split(), postings.split(), strict=True))
        self._fresh = _invert(fresh)
        size = sum(len(document.text) for document in documents.values())
        if sum(len(document.text) for document in fresh) > _STALE_SHARE * size:
            self._store(documents.values(), cache)

    def holders(self, word: str) -> list[Document]:
        numbers = self._postings.get(word)
        stored = filter(None, (self._stored[int(number)] for number in numbers.split(","))) if numbers else ()
        fresh = self._fresh.get(word)
        return sorted([*stored, *fresh], key=lambda document: document.path) if fresh else list(stored)

    @property
    def words(self) -> set[str]:
        """It may include some that only an earlier version of a file had."""
        return self._postings.keys() | self._fresh.keys()

    def words_with(self, part: str) -> Iterator[str]:
        """Yield the words that have this in them, in any case."""
        spelled, lowered = self._vocabulary
        offset = lowered.find(part.lower())
        while offset >= 0:
            end = lowered.index(" ", offset)
            yield spelled[lowered.rfind(" ", 0, offset) + 1 : end]
            offset = lowered.find(part.lower(), end)

    @cached_property
    def _vocabulary(self) -> tuple[str, str]:
        spelled = " ".join(self.words) + " "
        return spelled, spelled.lower()

    def _store(self, documents: Iterable[Document], cache: Cache) -> None:
        numbers = {document: str(number) for number, document in enumerate(documents)}
        index = _invert(numbers) if any(self._stored) else self._fresh
        postings = " ".join(",".join(map(numbers.__getitem__, holders)) for holders in index.values())
        cache.put("word index", ([(found.path, found.blob) for found in numbers], " ".join(index), postings))


def _invert(documents: Iterable[Document]) -> dict[str, list[Document]]:
    index = defaultdict(list)
    for document in documents:
        for word in set(words(document.text)):
            index[word].append(document)
    return dict(index)
