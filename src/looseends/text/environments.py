"""Where a value holds: the environment, or other scope, that a sentence or a heading names."""

import re

from looseends.text.cues import Cues
from looseends.text.stems import stem

_CUES = Cues("environments")
ENVIRONMENTS = {word: name for name, words in _CUES.table("names") for word in words.split()}
"""The usual name of each environment, by its spellings."""
_BY_STEM = {stem(word) if word.isascii() else word: name for word, name in ENVIRONMENTS.items()}
_PLACE, _ENDING = _CUES.source("place"), _CUES.source("ending")
_ANY = "|".join(ENVIRONMENTS)
_DISTINCT = "|".join(word for word in ENVIRONMENTS if word not in _CUES.words("everyday"))

ENVIRONMENT = (
    rf"(?<![^\W_])(?:(?:non|pre)-?)?(?:{_DISTINCT}|(?:{_ANY})(?={_PLACE}))"
    rf"(?={_ENDING}(?![^\W_]))"
)
"""A pattern for what names an environment wherever it stands."""

_MENTION = re.compile(
    r"(?:\b(?:(?P<compared>as|(?:un)?like|than|match(?:es|ing)?|not)|(?P<excepted>except|outside))"
    rf"(?: (?:in|on|for|of|the))* )?(?P<name>{ENVIRONMENT})",
    re.IGNORECASE,
)
_ONLY_A_NAME = re.compile(rf"(?i)\W*({_ANY})\W*")
_DRESSED = re.compile(rf"(?i)\b({_ANY})(?:{_PLACE}|{_ENDING})\b")
_NO_PLACE = re.compile(
    r"(?i)\d{4}|\b(?:now|today|time|moment|meantime|future|next|week|month|quarter|\w+day|order|favou?r|light"
    r"|case|line|response|general|short|summary|addition|the end|reasons?|sake|safety|security|performance"
    r"|reliability|stability|consistency|better|faster|safer|more|less|fewer|extra)\b"
)


def environment_in(text: str) -> str | None:
    """Return the environments that the text is about, and not those that it only compares with."""
    if alone := _ONLY_A_NAME.fullmatch(text):
        return alone[1].lower()
    names = (
        "non-" * bool(found["excepted"]) + found["name"].lower()
        for found in _MENTION.finditer(text)
        if not found["compared"]
    )
    return " and ".join(dict.fromkeys(names)) or None


def scope_in(phrase: str | None) -> str | None:
    """Return what follows "in" or "for", unless that is a time or a purpose."""
    if not phrase:
        return None
    return environment_in(phrase) if _NO_PLACE.search(phrase) else bare(phrase)


def bare(text: str) -> str:
    """Make "staging" of "staging cluster"."""
    return _DRESSED.sub(r"\1", text)


def environments_among(words: frozenset[str]) -> set[str]:
    """Take stems. Non-production and pre-production are not production."""
    prefix = "".join(sorted(words & {"non", "pre"}))
    return {prefix + _BY_STEM[word] for word in words if word in _BY_STEM}
