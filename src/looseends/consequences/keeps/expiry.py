"""Reading when a keep ends: a day, a month, a quarter, a year or a release tag."""

import re
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from looseends.consequences.cues import cues
from looseends.text.dates import deadline_at_start

_VERSION = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)+|(?<=v)\d+)(?![\w-]|\.\w)")
_CLAUSE = re.compile(r"(?:[^.,;:()\n]|[.,](?=\S| \d{4})|(?<=\b[A-Z][a-z]{2})\.(?= \d)){1,80}")

Tags = Callable[[], Mapping[str, date]]
"""Returns the tags that the standpoint has reached, with their dates."""


class End(NamedTuple):
    text: str
    last_day: date | None
    unclear: bool = False
    """It looks like a date, but names no single day."""

    @property
    def problem(self) -> str | None:
        advice = f"{self.text!r} is not one clear date, so this keep never ends; write YYYY-MM-DD"
        return advice if self.unclear else None


def read_end(sentence: str, tags: Tags) -> End | None:
    for cue in cues.pattern("until_after").finditer(sentence):
        before = sentence[: cue.start()].rstrip()
        for year in re.finditer(r"(?<!\d)\d{4}", before):
            if (found := deadline_at_start(before[year.start() :])) and before.endswith(found.text):
                return End(found.text, found.day, unclear=found.day is None)
    ends = []
    for cue in cues.pattern("until").finditer(sentence):
        if clause := _CLAUSE.match(re.sub(r"[`*]", "", sentence[cue.end() :]).lstrip(" :=")):
            ends.append(resolve_end(clause[0].strip(), tags))
    return next((end for end in ends if end.last_day or end.unclear), ends[0] if ends else None)


def resolve_end(clause: str, tags: Tags) -> End:
    if found := deadline_at_start(clause):
        return End(found.text, found.day, unclear=found.day is None)
    released = _release_day(clause, tags()) if re.search(r"[\d-]", clause) else None
    return End(clause, released and released - timedelta(days=1))


def _release_day(clause: str, tags: Mapping[str, date]) -> date | None:
    """Return when the named release came out, or a later one if that number was skipped."""
    named = [tags[word] for word in clause.split() if word in tags and re.search(r"[\d-]", word)]
    if named:
        return min(named)
    wanted = _VERSION.search(clause)
    # "until Python 3.9" and "until v2 of the parser" speak of somebody else's versions.
    if wanted is None or clause[wanted.end() :].startswith(" of "):
        return None
    if not re.fullmatch(r"(?i)(?:(?:the|after|release|version|tag|we|ship) )*", clause[: wanted.start()]):
        return None
    versions = ((match[1], day) for tag, day in tags.items() if (match := _VERSION.fullmatch(tag)))
    return min((day for version, day in versions if _numbers(version) >= _numbers(wanted[1])), default=None)


def _numbers(version: str) -> tuple[int, ...]:
    return (*map(int, version.split(".")), 0, 0)[:3]
