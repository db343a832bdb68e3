"""Parses which names a sentence retires, and which it adopts.

Only a plain order about a named thing counts. A description ("the old polling loop"), a wish and an
order for one corner of the project all set no expectation that a scan could check.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.text.cues import Cues
from looseends.text.environments import ENVIRONMENTS


class Swap(NamedTuple):
    old: str
    new: str | None = None
    environment: str | None = None
    is_gradual: bool = False
    """The thing is only deprecated, and goes on working."""


_WORD = r"(?:--|[@.])?[A-Za-z_][A-Za-z0-9_@./+-]*(?:\(\))?"
_NAME = re.compile(rf"`(?P<code>{_WORD})`|\"?(?P<bare>[A-Z]\w*(?: [A-Z]\w*){{1,2}}|{_WORD})\"?")
_CUES = Cues("replacements", parts={"word": lambda _: _WORD})


def is_hedged(sentence: str) -> bool:
    without_reason = _CUES.pattern("reason").split(sentence, maxsplit=1)[0]
    return _CUES.found("hedge", re.sub(r"`[^`]*`", "it", without_reason))


def swaps_in(sentence: str) -> list[Swap]:
    sentence = _CUES.pattern("reason").split(sentence, maxsplit=1)[0]
    if is_hedged(sentence):
        return []
    swaps: dict[str, Swap] = {}
    for swap in (*_with_phrases(sentence), *_with_names(sentence)):
        swaps.setdefault(swap.old, swap)
    return list(swaps.values())


def taken_up_in(sentence: str) -> Iterator[str]:
    for found in _CUES.pattern("takes_up").finditer(sentence):
        if not _CUES.found("denial", sentence[: found.start()]):
            yield from filter(None, [_first_name(found["new"] or found["back"])])
    if not _CUES.found("named_hedge", sentence):
        yield from (found["new"].strip("`") for found in _CUES.pattern("named_takes_up").finditer(sentence))


def _with_phrases(sentence: str) -> Iterator[Swap]:
    """Yield swaps from the forms whose groups hold a noun phrase, from which the names must be picked."""
    for found in filter(None, (form.search(sentence) for form in _CUES.forms("forms"))):
        parts = found.groupdict()
        old, after_old = _cut(parts["old"])
        after_new = _cut(parts.get("new") or "")[1]
        places = [*_places(after_old), *_places(after_new), *_places(parts.get("scope") or "")]
        if _CUES.found("denial", sentence[: found.start()]) or set(places) - ENVIRONMENTS.keys():
            continue
        new = _first_name(parts.get("new") or "")
        # "Switch the log level from debug to info" gives a value, and retires no `debug`.
        names = (name for name in _names(old) if name != new and not (parts.get("object") and name.islower()))
        environment = ENVIRONMENTS[places[0]] if places else None
        is_gradual = _CUES.found("gradual", found[0])
        yield from (Swap(name, new, environment, is_gradual) for name in names)


def _with_names(sentence: str) -> Iterator[Swap]:
    for found in filter(None, (form.search(sentence) for form in _CUES.forms("named_forms"))):
        before, after = sentence[: found.start()], sentence[found.end() :]
        place = _CUES.pattern("named_place").search(before)
        environment = ENVIRONMENTS.get(place[1]) if place else None
        is_checkable = not place or environment or place[1] in _CUES.words("whole_project")
        if is_checkable and not _CUES.found("named_hedge", before + after):
            new = found.groupdict().get("new")
            yield Swap(found["old"].strip("`").removesuffix("()"), new and new.strip("`"), environment)


def _cut(text: str) -> tuple[str, str]:
    """Split a noun phrase from what follows it."""
    head, *rest = _CUES.pattern("preposition").split(text, maxsplit=1)
    if re.search(r"(?i)\b(?:support|dependency)$", head) and re.match(r"(?:for|on) ", "".join(rest)):
        return _cut(rest[0].partition(" ")[2])
    return head, "".join(rest)


def _places(text: str) -> Iterator[str]:
    """Yield the part of the project to which the words after a name confine the order."""
    clause = re.split(r", | and ", text, maxsplit=1)[0]
    place = None if re.match(r"entirely|everywhere|across", clause) else _CUES.pattern("place").search(clause)
    if place is None or _CUES.pattern("everywhere").match(place["where"]):
        return
    where = re.sub(r"^(?:the|our) | environment$", "", place["where"].lower())
    # "For storage" says what the thing is for, and not where it goes.
    is_a_role = place[0].lower().split()[0] == "for" and not re.search(r"`|\btests?\b|\bnew\b|\bci\b", where)
    if where in ENVIRONMENTS or not is_a_role:
        yield where


def _names(phrase: str) -> list[str]:
    """Return the names in "the `a` and `b` flags", up to where another clause begins."""
    items = re.split(r",? and |, | [+/] ", phrase)
    has_article = re.match(r"(?i)(?:the|our) ", phrase) is not None
    names = []
    for index, item in enumerate(items):
        item = _CUES.pattern("lead_in").sub("", item, count=1)
        head = _CUES.pattern("head").search(item)
        found = _NAME.fullmatch(item[: head.start()] if head else item)
        if index and item[:1].islower() and (found is None or item.isalpha()):
            break
        if found is None:
            return []  # "Foo and Bar handlers" retires neither Foo nor Bar
        name = (found["code"] or found["bare"]).removesuffix("()")
        is_plain = found["bare"] and re.fullmatch(r"[A-Z]?[a-z-]+(?: [A-Z][a-z]+)*|[A-Z]{1,4}s?", name)
        # A product's name takes no article: "the Environment" is a word, and "Redis" is a name.
        is_a_word = is_plain and (has_article or head) and not (head and head["product"])
        is_a_word = is_a_word or (found["bare"] and re.fullmatch(r"[a-z]{3,}(?:ing|ity|tion|ness)s?", name))
        if not is_a_word and len(name) > 1 and name.lower() not in _CUES.words("no_name"):
            names.append(name)
    return names


def _first_name(text: str) -> str | None:
    phrase = _cut(text)[0]
    named = re.search(rf"`({_WORD})`$", phrase) or re.match(rf"(?!(?i:an?|the) )({_WORD}) v?\d", phrase)
    return next(iter(_names(phrase)), named[1].removesuffix("()") if named else None)
