"""The keys that code gives a literal value: constants, fields, parameters, options and fallbacks.

A value either follows its key, as in `port: int = 80`, or follows the word "default" somewhere in the key's
statement, as in `port: z.number().default(80)`. These read alike in every language, so no grammar is needed.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from looseends.consequences.declarations.literals import LITERAL, value_of

UNNAMED = "default"
"""Stands for a key that is not on the line of its value, and so is not in a patch."""

_VALUE = rf"(?P<value>{LITERAL})(?=[ \t]*+(?:[,;)}}\]\r\n]|//|#|$))"
_KEY = r"[\"'](?P<key>[\w.-]{3,})[\"']"
_TEXT = r"(?:\"[^\"\n]*+\"|'[^'\n]*+'|`[^`]{0,300}+`)"
# Each pattern starts with a literal, which makes it many times quicker over a whole history.
_ASSIGNED = (rf"=(?<![=!<>+*/|&%:-]=)>? ?{_VALUE}", rf":[ \t]*+{_VALUE}")
_NAMED = (
    # Read or registered with a fallback: getenv("PORT", 80), flag.IntP("port", "p", 80, ...).
    rf"\(\s*+(?:&[\w.]+,\s*+)?{_KEY},\s*+(?:\"\w?\",\s*+(?=[^,\n]++,))?{_VALUE}",
    rf"\({_KEY}\)+(?:\.\w+\([^()\n]*+(?:\(\))?\))*?\s*+"
    rf"(?:or |\|\| |\?\? |\?: |\.unwrap_or\w*\((?:\|_?\| )?){_VALUE}",
    rf"\.(?P<key>\w{{3,}}+)(?:, 10)?\)* (?:\|\|=?|\?\?=?) {_VALUE}",
    r"\$\{(?P<key>[\w.-]{3,}+):[-=]?(?P<value>[\w./:-]{1,60})\}",
    # commander gives the value after the help, and serde in a function.
    rf"option\(\s*+[\"'](?:-\w,? )?(?P<key>--[\w-]++)[^\"'\n]*+[\"'],\s*+{_TEXT},\s*+(?:\w+,\s*+)?{_VALUE}",
    rf"fn (?P<key>\w++)\(\) -> [^{{\n]{{1,40}}\{{\s*+{_VALUE}",
)
_MARKED = (
    rf"efault(?:_?[vV]alue(?:_t)?|Val)?[\"']?(?: ?[=:][ \t]*+|\()(?P<value>{LITERAL})(?![\w.(]| ?[*+/-])",
    rf"Value:[ \t]*+{_VALUE}",
    rf"\((?:(?<=Field\()|(?<=Option\()|(?<=Argument\())\s*+(?![\"']-){_VALUE}",
    rf"\] = {_VALUE}",
)
_TAKES_A_FALLBACK = (
    r"(?i)(?:env\w*|get\w*|fetch|config|default|(?:int\d*|var|string|bool|duration|float\d*)p?)$"
)
_BEFORE_VALUE = (
    r"(?:^|[(,{;])[ \t]*+(?P<modifiers>(?:[\w<>?.]++ (?![ =:])){0,5}?)(?:\w++\.){0,3}[$@]?[\"']?"
    r"(?P<key>[A-Za-z_]\w{2,}+)[\"']?(?P<type>\??: [\w&'|.<>\[\] ]{1,40}| (?:u?int\d*|string|time\.\w+))? *$"
)
_SIGNATURE = r"\b(?:def|fun|func|function|constructor|const|let)\b|=>"
_ARGUMENT = r"(?i)(?:(?:default(?:_?val(?:ue)?(?:_t)?)?|value|[\"'] {7}[\"']) ?[=:]\s*)?"
_NEXT_OPTION = (".option(", ".requiredOption(", ".addOption(", ".positional(", ".arg(")
_NOT_KEYS = ("default", "default_value", "default_value_t", "defaultValue", "envDefault", "Value", "else")
_REACH = 1500  # how far a statement may start before its default, or end after it
_compiled = cache(re.compile)


class Default(NamedTuple):
    key: str
    value: str
    offset: int
    """Where the value starts."""


def defaults_in(code: str, skeleton: str) -> Iterator[Default]:
    """`code` has its comments blanked, and `skeleton` its strings too."""
    found = {one.offset: one for one in _beside_their_keys(code)}
    for marked in _marked(code):
        if key := _owner(code, skeleton, marked.start("value")):
            found[marked.start("value")] = Default(key, value_of(marked["value"]), marked.start("value"))
    return iter(found.values())


def default_given_by(code: str, skeleton: str, name: range) -> Default | None:
    """Return the default that a use of a constant gives to another key, as `default=IDLE_SECONDS` does."""
    start, end = max(0, name.start - _REACH), name.stop + _REACH
    code, skeleton = (
        f"{one[start : name.start]}{'0' * len(name)}{one[name.stop : end]}" for one in (code, skeleton)
    )
    found = (one for one in defaults_in(code, skeleton) if name.start - start - one.offset in (0, 1))
    return next((one._replace(offset=start + one.offset) for one in found), None)


def revalued_keys(removed: bytes, added: bytes) -> list[str]:
    before = _values(removed) if removed and added else set()
    after = _values(added) if before else set()
    return sorted({key for key, _ in before - after} & {key for key, _ in after - before})


def statement_around(skeleton: str, offset: int) -> range:
    """Return the offsets of the entry, parameter or call that gives the default at `offset`."""
    start = _item_start(skeleton, offset)
    opener = _opener(skeleton, start)
    if opener is not None and re.fullmatch(_ARGUMENT, skeleton[start:offset]):
        start = _item_start(skeleton, opener)
        call = (
            _opener(skeleton, start) if skeleton[start] == "{" else None
        )  # as in `option("a", {default: 1})`
        start = start if call is None else _item_start(skeleton, call)
    depth, end = 0, start
    for end in range(start, min(len(skeleton), offset + _REACH)):
        depth += (skeleton[end] in "([{") - (skeleton[end] in ")]}")
        if end > offset and (depth < 0 or (not depth and _ends_item(skeleton, end))):
            break
    return range(start, end)


def _values(lines: bytes) -> set[tuple[str, str]]:
    code = lines.decode(errors="replace")
    named = {found[:2] for found in _beside_their_keys(code)}
    return named | {(UNNAMED, value_of(marked["value"])) for marked in _marked(code)}


def _marked(code: str) -> Iterator[re.Match[str]]:
    return (found for source in _MARKED for found in _compiled(source).finditer(code))


def _beside_their_keys(code: str) -> Iterator[Default]:
    for source in _ASSIGNED:
        for found in _compiled(source).finditer(code):
            before = code[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
            named = _compiled(_BEFORE_VALUE).search(before)
            if named and named["key"] not in _NOT_KEYS:
                is_argument = named.start() and found[0][0] == "=" and not named["type"]
                if not is_argument or named["modifiers"] or _compiled(_SIGNATURE).search(before):
                    yield Default(named["key"], value_of(found["value"]), found.start("value"))
    for source in _NAMED:
        for found in _compiled(source).finditer(code):
            callee = code[max(0, found.start() - 20) : found.start()]
            if source is not _NAMED[0] or _compiled(_TAKES_A_FALLBACK).search(callee):
                value = found["value"] if found[0][0] == "$" else value_of(found["value"])
                yield Default(found["key"], value, found.start("value"))


def _owner(code: str, skeleton: str, offset: int) -> str | None:
    """Return the key of the statement that a default stands in: its flag, or else its name."""
    statement = statement_around(skeleton, offset)
    whole, head = code[statement.start : statement.stop], code[statement.start : offset + 1]
    if flag := re.search(r"[\"'](?:-\w,? )?(--[\w-]+)[\"' /=]", whole):
        return flag[1]
    if re.match(r"#?\[|@|(?:arg|clap|structopt)\(", head):  # an attribute of the field that follows
        following = re.compile(r"(\w+)\s*[:;=]").search(skeleton, statement.stop, statement.stop + 200)
        return following[1] if following else None
    for source in (
        r"\bName:\s*\"([\w.-]+)\"",
        r"\b(?:ya?ml|toml|mapstructure|koanf|json|env|envconfig):\"([\w.-]+)",
        r"(?s).*(?:option|Option|new|with_name|long|add_argument|config|env(?:\.\w+)?)\(\s*[\"']([\w.-]{2,})[\"']",
        r"^(?:[a-z]+ )*[\"']?([\w-]+)[\"']?(?:\??:| +[=\w*\[])",
    ):
        if (named := re.search(source, whole if "(?s)" not in source else head)) and named[
            1
        ] not in _NOT_KEYS:
            return named[1]
    return None


def _item_start(skeleton: str, offset: int) -> int:
    """Return where the item starts that holds the offset, among those that commas or lines part."""
    start = _back(skeleton, offset, stop_at_items=True) + 1
    return offset - len(skeleton[start:offset].lstrip())


def _opener(skeleton: str, offset: int) -> int | None:
    at = _back(skeleton, offset, stop_at_items=False)
    return at if at >= 0 and skeleton[at] in "([{" else None


def _back(skeleton: str, offset: int, stop_at_items: bool) -> int:
    depth = 0
    for at in range(offset - 1, max(-1, offset - _REACH), -1):
        depth += (skeleton[at] in ")]}") - (skeleton[at] in "([{")
        if depth < 0 or (stop_at_items and not depth and _ends_item(skeleton, at)):
            return at
    return max(-1, offset - _REACH)


def _ends_item(skeleton: str, at: int) -> bool:
    """A chain of calls is one item, unless each link declares an option of its own."""
    is_chained = skeleton[at] == "\n" and skeleton[at : at + 100].lstrip().startswith(".")
    return (skeleton[at] in ",;\n" and not is_chained) or skeleton.startswith(_NEXT_OPTION, at)
