"""Splits a paragraph into sentences. A full stop in code, a quotation or an abbreviation ends none."""

import re
from collections.abc import Iterator
from functools import cache

from looseends.text.cues import Cues

MASK = "\ufffc"
_CUES = Cues("sentences", flags=0)
_QUOTED = re.compile(
    r"""`[^`]{1,300}+`|"[^"]{1,300}+"|“[^“”]{1,300}+”|「[^「」]{1,300}+」"""
    r"""|['‘](?<!\w.)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}['’](?![a-z])|https?://\S{0,2000}[^\s.,!)]"""
)
_BLOCK_BREAK = re.compile(r"\n[ \t]*(?:\n|(?:[-*+]|\d+[.)]|#+) )")
_ABBREVIATION_REACH = 12  # characters


def sentences_in(paragraph: str) -> list[str]:
    sentences = (paragraph[start:end].strip() for start, end in sentence_spans(masked(paragraph)))
    return [sentence for sentence in sentences if sentence]


def sentences_of_blocks(text: str) -> list[str]:
    """Split several paragraphs. A blank line, an item and a heading each start a sentence too."""
    return [sentence for block in _BLOCK_BREAK.split(text) for sentence in sentences_in(block)]


def last_sentence(text: str) -> str:
    """Return the sentence that is under way where the text ends, which may be none."""
    *_, (start, _) = sentence_spans(masked(text) + MASK)
    return text[start:]


def masked(text: str) -> str:
    """Blank out code, quotations and URLs, so that offsets still agree."""
    return _QUOTED.sub(lambda found: MASK * len(found[0]), text)


def sentence_spans(masked_text: str, is_chat: bool = False) -> Iterator[tuple[int, int]]:
    """In a chat, the space after a full stop may be missing."""
    start = 0
    for found in _ending(is_chat).finditer(masked_text):
        end = found.end()
        last_words = masked_text[max(start, end - _ABBREVIATION_REACH) : end].rstrip()
        is_abbreviated = _CUES.found("abbreviation", last_words) or (
            masked_text[end : end + 1].isdigit() and _CUES.found("before_a_number", last_words)
        )
        if not is_abbreviated:
            yield start, end
            start = end
    if start < len(masked_text):
        yield start, len(masked_text)


@cache
def _ending(is_chat: bool) -> re.Pattern[str]:
    gap = rf"\s+|{_CUES.source('run_on')}" if is_chat else r"\s+"
    return re.compile(rf"[.!?。？！][*_)]{{0,3}}(?:{gap})")
