"""Path patterns in every framework's spelling, reduced to one, and whether a request fits a route."""

import re
from functools import lru_cache
from itertools import takewhile

ANY, ID, REST, GAP = "{}", "{id}", "*", "…"
"""One segment; one that identifies a record; all that remain; and a stretch that is not known."""
Segments = tuple[str, ...]
USUAL_PREFIX = re.compile(r"api|rest|internal|v\d\w*|\{\}")
"""What an unknown stretch is taken to hold. Otherwise `/settings` would serve `/admin/settings`."""

_CATCH_ALL = re.compile(r"^\*|\*\??$|:path\}|<path:|\.\.\.|\{\*|^:\w+\+$|^\.[*+]$")
_PARAMETER = re.compile(r"[{<\[(*\\]|^:|\$\w|%[sdv]|^[A-Z][A-Z_]+$")
_ID = re.compile(r"(?:\b|_)(?i:id|pk|int|uuid)\b|[a-z]I[dD]\b|%d")
_GROUP_NAME = re.compile(r"\(\?P?<(\w+)>")
_WORD = re.compile(r"[a-z]+(?:[-_][a-z]+)*")
_BRACES = re.compile(r"\{[^{}]*\}")


@lru_cache(maxsize=4096)
def segments_of(path: str) -> Segments:
    path = _BRACES.sub(lambda found: found[0].replace("/", ""), readable(path).replace("{$}", ""))
    return tuple(_segment(text) for text in path.split("/") if text)


def readable(path: str) -> str:
    """Write the groups of a regular expression as parameters, and leave out the optional ones."""
    kept, depth, opened = "", 0, 0
    for at, character in enumerate(path):
        if character == "(":
            opened, depth = opened if depth else at, depth + 1
        elif character == ")" and depth:
            depth -= 1
            if not depth and path[at + 1 : at + 2] != "?":
                name = _GROUP_NAME.match(path, opened)
                is_rest = path[:at].endswith((".*", ".+"))
                kept += REST if is_rest else f"{{{name[1]}}}" if name else ANY
        elif not depth and not (character == "?" and kept.endswith("/")) and path[at - 1 : at + 1] != ")?":
            kept += character
    return kept.replace("\\.", ".").replace("\\-", "-")


def literals(segments: Segments) -> set[str]:
    return {segment for segment in segments if segment != ID and any(map(str.isalnum, segment))}


def fits(request: Segments, route: Segments, is_prefix: bool = False) -> bool:
    """Whether the route serves the request, or with `is_prefix`, something under it."""
    end = len(request)
    reached = {0}  # how much of the request the route's segments so far can have taken
    for segment in route:
        if not reached or (is_prefix and end in reached) or segment == REST:
            return bool(reached)
        if segment == GAP:
            first = min(reached)
            usual = first + len(list(takewhile(USUAL_PREFIX.fullmatch, request[first:])))
            reached = set(range(first, min(end, usual + 1)))
        else:
            reached = {at + 1 for at in reached if at < end and _agree(request[at], segment)}
    return end in reached


def _agree(asked: str, offered: str) -> bool:
    if offered == ID:  # `/orders/export` does not live on in `/orders/{id}`
        return not _WORD.fullmatch(asked)
    return asked == offered or ANY in (asked, offered)


def _segment(text: str) -> str:
    if GAP in text:
        return GAP
    if _CATCH_ALL.search(_BRACES.sub(ANY, text) if text.startswith("${") else text):
        return REST
    if found := _PARAMETER.search(text):
        if found.start() > 2 and _WORD.fullmatch(word := text[: found.start()]):
            return word  # as in `orders{format}`
        return ID if _ID.search(text) else ANY
    return text
