"""The words by which a text is found."""

import re
import unicodedata

from looseends.text.cues import Cues
from looseends.text.stems import stem

_CUES = Cues("words")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+"  # slow to compile, so that waits for its first use
_SPELLINGS = {"prod": "production", "dev": "development"}
_FILLERS = frozenset("a an the our its of for in on to".split())


def words_of(text: str) -> list[str]:
    """Return the stems of the telling words: `rollbackWindow` and "the rollback windows" have the same."""
    words = re.findall(_WORD, _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", text)).casefold())
    telling = (_SPELLINGS.get(word, word) for word in words if word not in _FILLERS)
    return [stem(word) if word.isascii() else word for word in telling]


def terms_of(text: str) -> set[str]:
    """Return what an index holds for the text: its words, and the pieces of those that take particles."""
    return query_terms(text) | {word[0] for word in words_of(text) if _is_unspaced(word)}


def query_terms(text: str) -> set[str]:
    """Korean joins particles to its words, and many have two syllables, so it is cut into pairs."""
    terms: set[str] = set()
    for word in words_of(text):
        pairs = [word[i : i + 2] for i in range(len(word) - 1)] if _is_unspaced(word) else []
        terms.update(pairs or [word[:60]])
    return terms


def without_possessive(word: str) -> str:
    return word if word.isascii() else _CUES.pattern("possessive").sub("", word)


def _is_unspaced(word: str) -> bool:
    return "\u3040" <= word[0] <= "\ud7a3"
