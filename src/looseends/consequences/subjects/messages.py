"""Strings that are written for people: help texts, errors and log lines."""

import re

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region

_WORDS_BEFORE = re.compile(r"(?:^|[ \"'`])[A-Za-z][a-z]*[,:.]? [a-z]+[,:.]? [`'\"(\\]{0,3}\$?$")
_WORDS_AFTER = re.compile(r"(?:\(\))?[`'\")\\]{0,3}[,:.]? [a-z]+,? [a-z]+\b(?![=(])")
_A_WORD_EACH_SIDE = re.compile(r"(?:^|[ \"'`])[A-Za-z][a-z]+:? [`'\"$]?\0[`'\"]? [a-z]+\b(?![=(])")
_QUERY = re.compile(
    r"(?is)\bselect\b.{1,400}\bfrom\b|\binsert into\b|\bupdate \S+ set\b|\b(?:order|group) by\b"
)


def is_in_a_message(occurrence: Occurrence) -> bool:
    """Whether the name stands in a sentence. Such a string speaks of a thing, and does not use it."""
    document = occurrence.document
    span = document.span_at(occurrence.start)
    if span is None or span.region is not Region.STRING:
        return False
    before = document.text[max(span.start, occurrence.start - 60) : occurrence.start]
    after = document.text[occurrence.end : min(span.end, occurrence.end + 60)]
    is_interpolated = before.rfind("{") > before.rfind("}")
    in_words = (
        _WORDS_BEFORE.search(before)
        or _WORDS_AFTER.match(after)
        or _A_WORD_EACH_SIDE.search(f"{before}\0{after}")
    )
    around = document.text[max(span.start, occurrence.start - 400) : min(span.end, occurrence.end + 400)]
    return bool(in_words) and not is_interpolated and not _QUERY.search(around)
