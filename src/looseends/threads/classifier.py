"""Which loop, if any, a sentence opens. Who speaks, and where, decides as much as the words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from looseends.model.threads import LoopKind
from looseends.model.turns import Role
from looseends.threads.cue_text import CueText
from looseends.threads.sentences import Sentence

_CLAUSE_BREAK = re.compile(r"[,;:—]| but | so ")

Cue = re.Match[str] | None


@dataclass(frozen=True)
class Context:
    role: Role
    speakers: Mapping[str, str]
    """The name of each who has spoken, by its lower case."""


def kind_of(sentence: Sentence, context: Context) -> LoopKind | None:
    role, wording = context.role, sentence.wording
    if is_question(sentence, role) and not (role is Role.USER and wording.text.endswith("right?")):
        return LoopKind.QUESTION if _wants_an_answer(sentence, context) else None
    for kind, find_cue in _FINDERS:
        if (cue := find_cue(sentence, context)) and not _is_qualified(wording, "courtesy"):
            # "I'll send notes and maybe slides" still promises the notes.
            hedge = wording.find("unreal")
            return None if hedge and hedge.start() < cue.end() else kind
    return None


def is_question(sentence: Sentence, role: Role) -> bool:
    wording = sentence.wording
    if wording.text.rstrip(" )_!:;-op").endswith(("?", "？")):
        return True
    if sentence.items.endswith("?") and wording.has("offer"):  # "Would you like me to: …"
        return True
    if role is Role.AGENT:
        if not sentence.is_near_the_end:
            return False
        return wording.has("requesting") or (wording.has("asking") and not wording.has("courtesy"))
    return wording.has("asking") or wording.has("opens_a_question")


def is_proposal(sentence: Sentence, role: Role) -> bool:
    """A "let's drop it" is a decision, unless an agent takes it as an order and carries it out."""
    wording = sentence.wording
    return (
        role is not Role.AGENT
        and wording.has("proposing")
        and not (wording.has("unreal") or "?" in wording.text)
    )


def assignee(wording: CueText, context: Context) -> str | None:
    """Return who else is to do it, as in "action: Ann to ask" or, of someone who is there, "Ann will ask"."""
    if action := wording.find("action_item"):
        return context.speakers.get(action["owner"], action["owner"])
    found = wording.find("assigned") if context.role is Role.PERSON else None
    return context.speakers.get(found["owner"]) if found else None


def _wants_an_answer(sentence: Sentence, context: Context) -> bool:
    wording, role = sentence.wording, context.role
    if wording.has("pleasantry") and not (
        role is Role.AGENT and wording.has("offer") and " or " in wording.text
    ):
        return False
    if role is Role.PERSON and len(context.speakers) > 2:  # where people add a "?" to any remark
        return wording.has("interrogative")
    if role is not Role.AGENT:
        return any(letter.isalpha() for letter in wording.text)
    if sentence.is_near_the_end and (not sentence.is_item or wording.has("interrogative")):
        return sentence.ends_its_line or wording.has("to_the_listener")
    return wording.has("to_the_listener") and (sentence.ends_its_line or wording.has("offer"))


def _decision(sentence: Sentence, context: Context) -> Cue:
    wording = sentence.wording
    if context.role is not Role.AGENT:
        found = wording.find("deciding") or (wording.find("ruling") if context.role is Role.USER else None)
    elif sentence.is_near_the_end and wording.has("for_both"):  # its own choices are just part of its work
        found = wording.find("deciding")
        found = None if found and found[0].startswith(("i", "and")) else found
    else:
        found = wording.find("confirming")
    if found is None or _lead_up(wording, found, words=4).has("negation"):
        return None
    return None if found[0].startswith(("we will", "we'll")) and wording.has("contingency") else found


def _promise(sentence: Sentence, context: Context) -> Cue:
    wording = sentence.wording
    if context.role is Role.AGENT:
        is_fulfilled_below = not sentence.is_near_the_end or wording.text.endswith(":")
        found = None if is_fulfilled_below and not wording.has("waiting") else wording.find("promise")
        return None if found and _is_qualified(wording, "offering_if") and not wording.has("when") else found
    found = wording.find("promise")
    if context.role is Role.PERSON:
        return found or wording.find("volunteering") or _assignment(wording, context)
    # From a user, "we are going to build a shop" is an order.
    is_order = found and found[0].startswith("we") and not (wording.has("when") or wording.has("condition"))
    return None if is_order else found


def _assignment(wording: CueText, context: Context) -> Cue:
    return wording.find("assigned") if assignee(wording, context) else None


def _deferral(sentence: Sentence, context: Context) -> Cue:
    wording, is_agent = sentence.wording, context.role is Role.AGENT
    found = wording.find("postponing") or (
        wording.find("some_day") if not is_agent or wording.has("own_work") else None
    )
    if found is None:
        found = wording.find("left_to_do") or (wording.find("handing_over") if is_agent else None)
    elif _lead_up(wording, found).has("past") or (is_agent and wording.has("advice")):
        return None
    if found is None or (wording.text.endswith(":") and not sentence.items):
        return None
    return None if _lead_up(wording, found, words=4).has("negation") else found


_FINDERS = ((LoopKind.DECISION, _decision), (LoopKind.COMMITMENT, _promise), (LoopKind.DEFERRAL, _deferral))


def _is_qualified(wording: CueText, cue: str) -> bool:
    """A closing "let me know if…" takes nothing from what was said before it."""
    return wording.has(cue) and wording.before("invitation").has(cue)


def _lead_up(wording: CueText, cue: re.Match[str], words: int = 20) -> CueText:
    """Return the last words of the clause before the cue."""
    clause = _CLAUSE_BREAK.split(wording.text[: cue.start()])[-1]
    return CueText(" ".join(clause.split()[-words:]))
