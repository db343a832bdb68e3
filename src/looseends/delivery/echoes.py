"""Detects sentences that only repeat what a brief said."""

import re
from collections.abc import Mapping

from looseends.delivery.weights import content_stems
from looseends.text.cues import Cues

_ID = re.compile(r"\b[0-9a-f]{12}\b")
_CONTRARY = Cues("tasks").pattern("contrary")
_MOST = 0.6


def echoed_in(sentence: str, delivered: Mapping[str, str]) -> str | None:
    """Return the id of the text that it repeats, adding no word and no negation of its own."""
    words = set(content_stems(_ID.sub("", sentence)))
    for id_, text in delivered.items():
        topic = set(content_stems(text))
        is_whole = id_ in sentence or len(words) >= max(_MOST * len(topic), 1)
        if is_whole and words <= topic and len(_CONTRARY.findall(sentence)) == len(_CONTRARY.findall(text)):
            return id_
    return None
