"""A loop while its conversation is still being read, and how one is made from a sentence."""

import hashlib
from dataclasses import dataclass, replace
from enum import Enum, auto

from looseends.model.threads import LoopKind, ThreadLoop
from looseends.model.turns import Role, Turn
from looseends.text.display import printable
from looseends.threads.cue_text import CueText
from looseends.threads.sentences import Sentence
from looseends.threads.topics import Topic, topic_of

TASKS = (LoopKind.COMMITMENT, LoopKind.DEFERRAL)

_TEXT_LIMIT, _QUOTE_LIMIT = 200, 500


class Lifetime(Enum):
    """How long a loop lasts if nothing is said about it."""

    LASTING = auto()
    NARRATION = auto()
    """A "now I'll check" was never a loop if its speaker goes straight on."""
    HANDED_OVER = auto()
    """What an agent leaves to its user lapses when the user speaks again."""
    TALLY = auto()
    """An agent's account of what remains gives way to the next, or to the work that follows."""
    FAILED = auto()
    """A step whose call failed gives way to the next attempt."""


@dataclass(eq=False, slots=True)
class Item:
    loop: ThreadLoop
    role: Role
    topic: Topic
    lifetime: Lifetime
    last_turn: int
    """Where it was last stated."""
    attempt: bool | None = None
    """How the last call about it went."""
    acts_seen: frozenset[str] = frozenset()

    @property
    def kind(self) -> LoopKind:
        return self.loop.kind

    @property
    def is_task(self) -> bool:
        return self.loop.kind in TASKS

    @property
    def is_for_later(self) -> bool:
        return self.loop.kind is LoopKind.DEFERRAL or bool(self.loop.when or self.loop.condition)


def item_of(kind: LoopKind, sentence: Sentence, turn: Turn, owner: str | None, said_before: str) -> Item:
    loop = loop_of(kind, turn, sentence)
    if kind in TASKS:
        condition = _detail(sentence, "condition")
        owner = owner or (loop.speaker if kind is LoopKind.COMMITMENT else None)
        loop = replace(loop, owner=owner, when=_detail(sentence, "when"), condition=condition)
    topic = topic_of_task(sentence) if kind in TASKS else topic_of(sentence.in_full)
    if not topic.things:  # "I'll do it" is about what was said just before
        topic = topic.joined(topic_of(said_before))
    return Item(loop, turn.role, topic, _lifetime(loop, sentence.wording, turn.role), turn.number)


def topic_of_task(sentence: Sentence) -> Topic:
    """Neither what it waits for nor a closing "let me know" is part of the task."""
    about = sentence.in_full.replace("*", "").replace(_detail(sentence, "condition") or "", "")
    return topic_of(CueText(about.lower()).before("invitation").text)


def loop_of(kind: LoopKind, turn: Turn, sentence: Sentence) -> ThreadLoop:
    """Its id comes from what was said and where, so nothing that is said later can change it."""
    quote = printable(" ".join(sentence.in_full.split()))[:_QUOTE_LIMIT]
    text = quote.replace("**", "")
    speaker = printable(turn.speaker)[:_TEXT_LIMIT]
    occasion = f"{turn.number} {turn.timestamp} {speaker} {' '.join(sentence.spoken.split())}"
    return ThreadLoop(
        id=hashlib.sha256(occasion.encode(errors="replace")).hexdigest()[:12],
        kind=kind,
        speaker=speaker,
        turn=turn.number,
        text=text if len(text) <= _TEXT_LIMIT else text[: _TEXT_LIMIT - 1] + "…",
        quote=quote,
        timestamp=printable(turn.timestamp)[:40] or None,
    )


def _lifetime(loop: ThreadLoop, wording: CueText, role: Role) -> Lifetime:
    if loop.kind is LoopKind.DEFERRAL and role is Role.AGENT:
        if wording.has("left_to_do"):
            return Lifetime.TALLY
        return Lifetime.HANDED_OVER if wording.has("handing_over") else Lifetime.LASTING
    if loop.kind is LoopKind.QUESTION and role is Role.AGENT and wording.has("requesting"):
        return Lifetime.HANDED_OVER
    if loop.kind is not LoopKind.COMMITMENT or loop.when:
        return Lifetime.LASTING
    if role is Role.AGENT and wording.has("reporting_back") and not wording.has("waiting"):
        return Lifetime.NARRATION
    is_at_once = not loop.condition and wording.has("at_once" if role is Role.AGENT else "thinking_aloud")
    return Lifetime.NARRATION if is_at_once else Lifetime.LASTING


def _detail(sentence: Sentence, cue: str) -> str | None:
    """Return the words that match the cue, as they were spoken."""
    if not sentence.wording.has(cue):
        return None
    spoken = sentence.spoken.replace("*", "")
    lowered = spoken.lower().replace("’", "'")
    found = CueText(lowered).before("invitation").find(cue)
    source = spoken if len(spoken) == len(lowered) else lowered
    return printable(source[found.start() : found.end()].strip()) if found else None
