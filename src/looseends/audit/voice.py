"""Whether a page tells its reader how to work, or only tells of something."""

import re

_NOT_PROSE = re.compile(
    r"^[ \t]*(```|~~~).*?^[ \t]*\1|^(?:#+ |[ \t]*(?:\||[-*] \[[ xX]\]))[^\n]*", re.DOTALL | re.MULTILINE
)
_DECORATION = re.compile(r"[*_`]|^\W*(?:\d+[.)])?\W*")
_TO_AN_AGENT = re.compile(
    r"(?im)^[^\w\n]*(?:you are (?:an?|the|my|our) |your (?:role|job|task|mission) is |act as an? )"
    r"|^[^\w\n]*(?:あなたは|你是|당신은)|\$ARGUMENTS\b"
    r"|\bthis (?:file|document) (?:provides|gives) (?:guidance|instructions) (?:to|for) (?:claude|ai|agents)"
)
# A standing rule. The steps of a task ("Add", "Install", "Open") are as common in plans and guides.
_RULE = re.compile(
    r"(?i)(?:^|[.:;] )(?:use|keep|prefer|avoid|follow|ensure|make sure|remember|do not|don['’]t|only|no)\b "
    r"|\b(?:always|never|must|shall|should(?:n['’]t)?|forbidden|not allowed)\b"
    r"|必须|必須|禁止|不要|不得|ないこと|すること|반드시|금지|\b(?:siempre|nunca|sempre|toujours|jamais|immer|niemals)\b"
)
_ORDER = re.compile(
    r"(?i)(?:^|[.,:;] )(?:add|ask|be|bump|call|check|commit|deploy|document|format|give|handle|leave|log|make"
    r"|name|pass|pin|put|read|rebase|retry|return|review|run|set|sign|squash|store|tag|test|treat|update"
    r"|validate|verify|wrap|write) "
)
_RULEBOOK = re.compile(
    r"(?i)(?<![a-z])(?:rules?|conventions?|standards|guidelines|instructions|style|policy|principles)(?![a-z])"
)
_RECORD = re.compile(
    r"(?i)(?<![a-z])(?:plan|roadmap|summary|report|analysis|checklist|log|todo|example|template|old|original)(?![a-z])"
    r"|\d{4}-\d\d-\d\d"
)
_BRIEF = 12  # statements; a longer page is a document, in which a stray order proves nothing
_OPENING = 1500  # characters


def addresses_an_agent(body: str) -> bool:
    return _TO_AN_AGENT.search(_NOT_PROSE.sub("", body)[:_OPENING]) is not None


def is_a_record(name: str) -> bool:
    """Whether its name says that it was written for its day, or only to be copied."""
    return _RECORD.search(name) is not None


def states_rules(name: str, body: str) -> bool:
    """The more that a page's name or brevity says it is a note of rules, the fewer of its lines need be."""
    lines = (_DECORATION.sub("", line) for line in _NOT_PROSE.sub("", body).split("\n"))
    statements = [line for line in lines if line.strip()]
    is_brief = len(statements) <= _BRIEF
    rules = sum(bool(_RULE.search(line) or (is_brief and _ORDER.search(line))) for line in statements)
    title = body.lstrip().partition("\n")[0]
    names = f"{name} {title}" if title.startswith("#") else name
    is_rulebook = _RULEBOOK.search(names) and not is_a_record(names)
    if is_rulebook or is_brief:
        return rules > 0 and rules >= len(statements) / 10
    return rules >= len(statements) / 4 and not is_a_record(name)
