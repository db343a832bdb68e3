"""Parses the status that a field or a section states."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from looseends.decisions.records.references import MARK, sentences_in
from looseends.decisions.records.roles import CUES
from looseends.model.decisions import Status
from looseends.text.dates import certain_date_in, first_date

# The order in which a record passes through them. Authors append, so the furthest is the latest.
_PROGRESS = (
    *(Status.UNKNOWN, Status.PROPOSED, Status.ACCEPTED),
    *(Status.SUPERSEDED, Status.DEPRECATED, Status.WITHDRAWN, Status.REJECTED),
)
ENDED = frozenset(_PROGRESS[3:])

_WORD = "|".join(f"(?P<{status}>{CUES.source(status)})" for status in _PROGRESS[1:])
_STATUS = re.compile(
    rf"[\W\d_]*+(?:{CUES.source('lead_ins')} ){{0,3}}(?P<partly>{CUES.source('partly')} ?)?"
    rf"(?:{_WORD}|(?P<amended>{CUES.source('amended')}))(?!\w)",
    re.IGNORECASE,
)
_WHOLE_WORD = re.compile(rf"\W*+(?:{_WORD})\W*+(?:by\b.*)?", re.IGNORECASE)
_NO_ADJECTIVE = re.compile(rf" ?(?:$|[^\w :]|:? ?\d|{CUES.source('after_status')}\b)", re.IGNORECASE)
_SUCCESSOR_FIRST = re.compile(rf"\W*?(?:{CUES.source('lead_ins')} )?{MARK} ?{CUES.source('successor_after')}")
_REMARK_ON_ANOTHER = re.compile(rf"(?<={MARK}) ?\((?!was\b)[^()]*\)")
_BREAK = re.compile(r"[;→]|->|=>|(?:[(,—]| [-–/] )(?! ?\d| ?[A-Z][a-z]+\.? \d)")
_PARTLY = rf"(?<!\w){CUES.source('partly')}(?!\w)"
_LIMITED = re.compile(
    rf"^(?:(?!{MARK}).)*{_PARTLY}|{MARK}[^.;]{{0,3}} ?{_PARTLY}"
    rf"|{MARK}(?:(?: ?\([^()]*\))? {CUES.source('scopes')}\b| ?\([^()]*\bonly\b)"
    r"(?!.{0,20}(?:histor|referen|detail))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Step:
    """One status in a record's life, with the date written beside it."""

    status: Status
    day: date | None = None
    is_implied: bool = False
    """It holds only if no status is stated: a record that was amended must have been accepted."""


def steps_in(text: str, *, is_prose: bool = False) -> Iterator[Step]:
    """Yield each status that opens a clause. In prose, even the first must read as a statement."""
    if lists_options(text):
        return
    for sentence in sentences_in(text):
        is_partial, is_opening = is_limited(sentence.text), not is_prose
        for clause in _BREAK.split(_REMARK_ON_ANOTHER.sub("", sentence.text)):
            step = _step(clause, is_prose, is_partial)
            if step:
                yield step
            if any(map(str.isalpha, clause)):
                is_prose = True
                # What follows has a subject of its own: "The cache, replaced by Redis, is gone".
                if not step and not is_opening:
                    break


def status_after(steps: Iterable[Step]) -> Status:
    steps = list(steps)
    stated = [step for step in steps if not step.is_implied] or steps
    first_end = next((step.status for step in stated if step.status in ENDED), None)
    return first_end or furthest(step.status for step in stated)


def furthest(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=_PROGRESS.index, default=Status.UNKNOWN)


def status_named(word: str) -> Status:
    """Return the status if the text is nothing else, as a folder's name or a tag in a title may be."""
    found = _WHOLE_WORD.fullmatch(word[:100])
    return Status(str(found.lastgroup)) if found else Status.UNKNOWN


def lists_options(text: str) -> bool:
    """Tell whether this is still the template's list of statuses to choose from."""
    line = re.sub(r"~~[^~]*~~", "", text.strip().partition("\n")[0][:300])
    return len({status_named(option) for option in re.split(r"[|/,]| or ", line)} - {Status.UNKNOWN}) > 2


def is_limited(sentence: str) -> bool:
    """Tell whether what the sentence says of a record holds for only a part of it."""
    return bool(_LIMITED.search(sentence))


def _step(clause: str, is_prose: bool, is_partial: bool) -> Step | None:
    day = first_date(clause)
    words = clause[day.end :] if day and not any(map(str.isalpha, clause[: day.start])) else clause
    if _SUCCESSOR_FIRST.match(words):
        return Step(Status.ACCEPTED, is_implied=True) if is_partial else Step(Status.SUPERSEDED)
    found = _STATUS.match(words)
    if not found or re.search(MARK, found[0]) or (is_prose and not _NO_ADJECTIVE.match(words, found.end())):
        return None
    if found["amended"]:
        return Step(Status.ACCEPTED, is_implied=True)
    status = Status(str(found.lastgroup))
    if status in (Status.SUPERSEDED, Status.DEPRECATED) and is_partial:
        return Step(Status.ACCEPTED, is_implied=True)
    # A proposal "implemented in a branch" is still a proposal.
    is_aside = is_prose and not day and any(map(str.isalpha, words[found.end() :]))
    return Step(status, certain_date_in(clause), is_implied=is_aside and status == Status.ACCEPTED)
