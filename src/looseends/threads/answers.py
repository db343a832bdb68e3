"""Closes the open questions that a message answers."""

from functools import cached_property

from looseends.model.threads import Ending, LoopKind
from looseends.model.turns import UNKNOWN_SPEAKER, Role, Turn
from looseends.threads.cue_text import CueText
from looseends.threads.items import Lifetime, OpenLoop
from looseends.threads.open_items import OpenItemIndex
from looseends.threads.sentences import cue_text_of
from looseends.threads.topics import Topic, topic_of

_ANSWER_WINDOW = 6  # turns of a group
_QUESTION_EXPIRY = 12
_SHORT_REPLY = 3  # words
_LONGEST_SMALL_TALK = 50  # characters


def close_answered(open_items: OpenItemIndex, turn: Turn, is_group: bool) -> None:
    if not open_items.has_open(LoopKind.QUESTION):
        return
    message = _Message(turn, is_group)
    asked = open_items.latest(LoopKind.QUESTION)
    if turn.role is not Role.AGENT:
        asked += (item for item in open_items.about(message.topic) if item.kind is LoopKind.QUESTION)
    is_unknown = turn.speaker == UNKNOWN_SPEAKER
    theirs = [item for item in dict.fromkeys(asked) if is_unknown or item.loop.speaker != turn.speaker]
    for item in theirs:
        may_expire = is_group or is_unknown or item.role is Role.AGENT
        if message.answers(item, is_nearest=item.last_turn == theirs[0].last_turn):
            open_items.close(item, turn.number, Ending.ANSWERED)
        elif may_expire and turn.number - item.last_turn > _QUESTION_EXPIRY:
            open_items.close(item, turn.number, Ending.SUPERSEDED)


class _Message:
    def __init__(self, turn: Turn, is_group: bool) -> None:
        self._turn = turn
        self._is_group = is_group

    @cached_property
    def _cues(self) -> CueText:
        return cue_text_of(self._turn.text[:400])

    @cached_property
    def topic(self) -> Topic:
        return topic_of(self._turn.text)

    @cached_property
    def _is_small_talk(self) -> bool:
        turn = self._turn
        if len(turn.text) > _LONGEST_SMALL_TALK or turn.calls or turn.is_interim:
            return False
        return self._cues.has("small_talk") and not self._cues.has("yes_or_no")

    def answers(self, question: OpenLoop, is_nearest: bool) -> bool:
        turn = self._turn
        if question.lifetime is Lifetime.HANDED_OVER:
            return True
        if self._is_small_talk and not self.topic.touches(question.topic):
            return False
        if turn.role is Role.AGENT:  # an agent's next turn always counts as the answer
            return True
        cues = self._cues
        only_asks = cues.text.endswith("?") and ". " not in cues.text and not cues.has("replying")
        if only_asks or (turn.role is Role.PERSON and cue_text_of(turn.text[:40]).has("not_knowing")):
            return False
        distance = turn.number - question.last_turn
        is_near = distance <= _ANSWER_WINDOW or not self._is_group
        shared = len(self.topic.things & question.topic.things)
        is_addressed = self._is_group and question.loop.speaker.lower()[:6] in cues.text
        if shared > 1 or (is_near and (shared or is_addressed)):
            return True
        if not (is_near and is_nearest) or cues.has("changing_the_subject"):
            return False
        is_short = distance <= 2 and len(cues.text.split()) <= _SHORT_REPLY
        return cues.has("replying") or (is_short and not cues.has("other_business"))
