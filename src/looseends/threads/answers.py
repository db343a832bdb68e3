"""Whether a message answers a question that is still open."""

from functools import cached_property

from looseends.model.threads import Ending, LoopKind
from looseends.model.turns import UNKNOWN_SPEAKER, Role, Turn
from looseends.threads.cue_text import CueText
from looseends.threads.items import Item, Lifetime
from looseends.threads.open_items import OpenItemIndex
from looseends.threads.sentences import wording_of
from looseends.threads.topics import Topic, topic_of

_WITHIN_EARSHOT = 6  # turns of a group
_SCROLLED_AWAY = 12
_SHORT_REPLY = 3  # words
_PASSING_REMARK = 50  # characters


def settle_questions(open_items: OpenItemIndex, turn: Turn, is_group: bool) -> None:
    if not open_items.has_open(LoopKind.QUESTION):
        return
    message = _Message(turn, is_group)
    asked = open_items.latest(LoopKind.QUESTION)
    if turn.role is not Role.AGENT:
        asked += (item for item in open_items.about(message.topic) if item.kind is LoopKind.QUESTION)
    theirs = [
        item
        for item in dict.fromkeys(asked)
        if item.loop.speaker != turn.speaker or turn.speaker == UNKNOWN_SPEAKER
    ]
    for item in theirs:
        if message.answers(item, is_nearest=item.last_turn == theirs[0].last_turn):
            open_items.close(item, turn.number, Ending.ANSWERED)
        elif turn.number - item.last_turn > _SCROLLED_AWAY and (
            is_group or item.role is Role.AGENT or turn.speaker == UNKNOWN_SPEAKER
        ):
            open_items.close(item, turn.number, Ending.SUPERSEDED)


class _Message:
    def __init__(self, turn: Turn, is_group: bool) -> None:
        self._turn = turn
        self._is_group = is_group

    @cached_property
    def _wording(self) -> CueText:
        return wording_of(self._turn.text[:400])

    @cached_property
    def topic(self) -> Topic:
        return topic_of(self._turn.text)

    @cached_property
    def _is_small_talk(self) -> bool:
        turn = self._turn
        if len(turn.text) > _PASSING_REMARK or turn.calls or turn.is_interim:
            return False
        return self._wording.has("small_talk") and not self._wording.has("yes_or_no")

    def answers(self, question: Item, is_nearest: bool) -> bool:
        turn = self._turn
        if question.lifetime is Lifetime.HANDED_OVER:
            return True
        if self._is_small_talk and not self.topic.touches(question.topic):
            return False
        if turn.role is Role.AGENT:  # it takes up what it is asked
            return True
        wording = self._wording
        only_asks = wording.text.endswith("?") and ". " not in wording.text and not wording.has("replying")
        if only_asks or (turn.role is Role.PERSON and wording_of(turn.text[:40]).has("not_knowing")):
            return False
        distance = turn.number - question.last_turn
        is_near = distance <= _WITHIN_EARSHOT or not self._is_group
        shared = len(self.topic.things & question.topic.things)
        is_addressed = self._is_group and question.loop.speaker.lower()[:6] in wording.text
        if shared > 1 or (is_near and (shared or is_addressed)):
            return True
        if not (is_near and is_nearest) or wording.has("changing_the_subject"):
            return False
        is_short = distance <= 2 and len(wording.text.split()) <= _SHORT_REPLY
        return wording.has("replying") or (is_short and not wording.has("other_business"))
