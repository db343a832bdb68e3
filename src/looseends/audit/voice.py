"""Classifies a page as instructions for an agent or as plain description."""

import re

from looseends.text.cues import Cues
from looseends.text.dates import first_date
from looseends.text.markup import layout_of, prose_lines

_CUES = Cues("audit")
# In languages that have no cues.
_ADDRESSING = re.compile(r"(?m)^[^\w\n]*(?:あなたは|你是)")
_RULE = re.compile(
    r"(?i)必须|必須|禁止|不要|不得|ないこと|すること|\b(?:siempre|nunca|sempre|toujours|jamais|immer|niemals)\b"
)
_NO_STATEMENT = re.compile(r"#+ |[ \t]*(?:\||[-*] \[[ xX]\])")
_DECORATION = re.compile(r"[*_`]|^\W*(?:\d+[.)])?\W*")
_BRIEF = 12  # statements; in a longer page, one imperative does not make it instructions
_OPENING = 1500  # characters


def addresses_an_agent(body: str) -> bool:
    opening = "\n".join(_prose(body))[:_OPENING]
    is_addressed = _CUES.found("addressing", opening) or _CUES.found("for_an_agent", opening)
    return is_addressed or _ADDRESSING.search(opening) is not None


def is_a_record(name: str) -> bool:
    """Whether the name marks a dated document or a template."""
    return _CUES.found("record", name) or first_date(name) is not None


def states_rules(name: str, body: str) -> bool:
    """Whether enough lines are rules. A short page, or one named as a rulebook, needs a smaller share."""
    lines = (_DECORATION.sub("", line) for line in _prose(body))
    statements = [line for line in lines if line.strip()]
    is_brief = len(statements) <= _BRIEF
    rules = sum(
        bool(_CUES.found("rule", line) or _RULE.search(line) or (is_brief and _CUES.found("order", line)))
        for line in statements
    )
    title = body.lstrip().partition("\n")[0]
    names = f"{name} {title}" if title.startswith("#") else name
    is_rulebook = _CUES.found("rulebook", names) and not is_a_record(names)
    if is_rulebook or is_brief:
        return rules > 0 and rules >= len(statements) / 10
    return rules >= len(statements) / 4 and not is_a_record(name)


def _prose(body: str) -> list[str]:
    lines = body.split("\n")
    return [line for line in prose_lines(lines, layout_of(lines, "md")) if not _NO_STATEMENT.match(line)]
