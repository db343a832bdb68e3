"""Validates command arguments: path patterns, regular expressions and free text."""

import re
from collections.abc import Sequence

from looseends.errors import LooseEndsError


def checked_patterns(patterns: Sequence[str]) -> Sequence[str]:
    from looseends.text.globs import Globs

    for pattern in Globs(patterns).invalid:
        raise LooseEndsError(f"{pattern!r} is not a path pattern; write it as in .gitignore")
    return patterns


def pattern_of(expression: str) -> re.Pattern[str]:
    try:
        return re.compile(expression)
    except (re.error, RecursionError, OverflowError) as error:
        message = f"{expression!r} is not a regular expression ({error}); escape its marks"
        raise LooseEndsError(message) from None


def sentence_of(text: str) -> str:
    """Return a user's text on one line, having checked that there is some."""
    if not text.strip():
        raise LooseEndsError("the text is empty; say it in a sentence")
    return " ".join(text.split())
