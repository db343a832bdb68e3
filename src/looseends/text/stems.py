"""Reduces a word to its stem, so that "migration" finds "migrate". Hooks import this."""

from functools import cache

from Stemmer import Stemmer

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

_SNOWBALL = Stemmer("english", 0)
# Snowball would give these environments the stems of "product" and "developer".
_UNCHANGED = ("production", "development")


def stem(word: str) -> str:
    """Take a word in lower case. Snowball knows no Korean, so other scripts lose an ending from the cues."""
    if word.isascii():
        return word if word in _UNCHANGED else str(_SNOWBALL.stemWord(word))
    ending = _endings().search(word, 1)
    return word[: ending.start()] if ending else word


@cache
def _endings() -> "re.Pattern[str]":
    from looseends.text.cues import Cues

    return Cues("words").pattern("ending")
