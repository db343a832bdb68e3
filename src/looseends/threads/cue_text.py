"""Searches a sentence for the cues of the languages that it is written in."""

import re
from functools import cache

from looseends.text.cues import Cues, Language


def _date_pattern(language: Language) -> str:
    from looseends.text.dates import date_pattern  # most turns open no loop

    return date_pattern(language)


CUES = Cues("threads", flags=0, parts={"date": _date_pattern})
LINE_CUES = Cues("transcripts", flags=0)


class CueText:
    """A piece of lower-case text, to be searched for the cues of each language that it is written in."""

    __slots__ = ("_languages", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        written_in = () if text.isascii() else CUES.written_in(text)
        self._languages = written_in or _written_in_ascii()

    def find(self, cue: str, before: str = "") -> re.Match[str] | None:
        for language in self._languages:
            if found := language[cue].search(before + self.text):
                return found
        return None

    def hints_at(self, hints: str) -> bool:
        return self.find(hints, before=" ") is not None

    def before(self, cue: str) -> "CueText":
        found = self.find(cue)
        return CueText(self.text[: found.start()]) if found else self

    def has(self, cue: str) -> bool:
        for language in self._languages:  # noqa: SIM110 - a generator would cost more than most searches
            if language[cue].search(self.text):
                return True
        return False


@cache
def _written_in_ascii() -> list[Language]:
    return CUES.written_in("these are words")
