"""Classifies a sentence as a kind of loop, or none, by its cues, speaker and position."""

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
    role, cues = context.role, sentence.cues
    if is_question(sentence, role) and not (role is Role.USER and cues.text.endswith("right?")):
        return LoopKind.QUESTION if _wants_an_answer(sentence, context) else None
    for kind, find_cue in _FINDERS:
        if (cue := find_cue(sentence, context)) and not _is_qualified(cues, "courtesy"):
            # "I'll send notes and maybe slides" still promises the notes.
            hedge = cues.find("unreal")
            return None if hedge and hedge.start() < cue.end() else kind
    return None


def is_question(sentence: Sentence, role: Role) -> bool:
    cues = sentence.cues
    if cues.text.rstrip(" )_!:;-op").endswith(("?", "？")):
        return True
    if sentence.items.endswith("?") and cues.has("offer"):  # "Would you like me to: …"
        return True
    if role is Role.AGENT:
        if not sentence.is_near_the_end:
            return False
        return cues.has("requesting") or (cues.has("asking") and not cues.has("courtesy"))
    return cues.has("asking") or cues.has("opens_a_question")


def is_proposal(sentence: Sentence, role: Role) -> bool:
    """Whether it is like "let's drop it", which is a decision unless an agent then carries it out."""
    cues = sentence.cues
    is_proposed = role is not Role.AGENT and cues.has("proposing")
    return is_proposed and not (cues.has("unreal") or "?" in cues.text)


def assignee(cues: CueText, context: Context) -> str | None:
    """Return who else is to do it, as in "action: Ann to ask" or, of someone who is there, "Ann will ask"."""
    if action := cues.find("action_item"):
        return context.speakers.get(action["owner"], action["owner"])
    found = cues.find("assigned") if context.role is Role.PERSON else None
    return context.speakers.get(found["owner"]) if found else None


def _wants_an_answer(sentence: Sentence, context: Context) -> bool:
    cues, role = sentence.cues, context.role
    offers_a_choice = role is Role.AGENT and " or " in cues.text and cues.has("offer")
    if not offers_a_choice and cues.has("pleasantry"):
        return False
    if role is Role.PERSON and len(context.speakers) > 2:  # where people add a "?" to any remark
        return cues.has("interrogative")
    if role is not Role.AGENT:
        return any(letter.isalpha() for letter in cues.text)
    if sentence.is_near_the_end and (not sentence.is_item or cues.has("interrogative")):
        return sentence.ends_its_line or cues.has("to_the_listener")
    return cues.has("to_the_listener") and (sentence.ends_its_line or cues.has("offer"))


def _decision(sentence: Sentence, context: Context) -> Cue:
    cues = sentence.cues
    if context.role is not Role.AGENT:
        found = cues.find("deciding") or (cues.find("ruling") if context.role is Role.USER else None)
    elif sentence.is_near_the_end and cues.has("for_both"):  # its own choices are just part of its work
        found = cues.find("deciding")
        found = None if found and found[0].startswith(("i", "and")) else found
    else:
        found = cues.find("confirming")
    if found is None or _lead_up(cues, found, words=4).has("negation"):
        return None
    return None if found[0].startswith(("we will", "we'll")) and cues.has("contingency") else found


def _promise(sentence: Sentence, context: Context) -> Cue:
    cues = sentence.cues
    if context.role is Role.AGENT:
        is_fulfilled_below = not sentence.is_near_the_end or cues.text.endswith(":")
        found = None if is_fulfilled_below and not cues.has("waiting") else cues.find("promise")
        return None if found and _is_qualified(cues, "offering_if") and not cues.has("when") else found
    found = cues.find("promise")
    if context.role is Role.PERSON:
        return found or cues.find("volunteering") or _assignment(cues, context)
    # From a user, "we are going to build a shop" is an order.
    is_order = found and found[0].startswith("we") and not (cues.has("when") or cues.has("condition"))
    return None if is_order else found


def _assignment(cues: CueText, context: Context) -> Cue:
    return cues.find("assigned") if assignee(cues, context) else None


def _deferral(sentence: Sentence, context: Context) -> Cue:
    cues, is_agent = sentence.cues, context.role is Role.AGENT
    found = cues.find("postponing")
    if found is None and (not is_agent or cues.has("own_work")):
        found = cues.find("some_day")
    if found is None:
        found = cues.find("left_to_do") or (cues.find("handing_over") if is_agent else None)
    elif _lead_up(cues, found).has("past") or (is_agent and cues.has("advice")):
        return None
    if found is None or (cues.text.endswith(":") and not sentence.items):
        return None
    return None if _lead_up(cues, found, words=4).has("negation") else found


_FINDERS = ((LoopKind.DECISION, _decision), (LoopKind.COMMITMENT, _promise), (LoopKind.DEFERRAL, _deferral))


def _is_qualified(cues: CueText, cue: str) -> bool:
    """Whether the cue comes before any closing "let me know if…"."""
    return cues.has(cue) and cues.before("invitation").has(cue)


def _lead_up(cues: CueText, cue: re.Match[str], words: int = 20) -> CueText:
    """Return the last words of the clause before the cue."""
    clause = _CLAUSE_BREAK.split(cues.text[: cue.start()])[-1]
    return CueText(" ".join(clause.split()[-words:]))
