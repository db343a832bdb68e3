"""The calls in code of any language with brackets, each with its receiver and its arguments.

Routes are declared alike in a dozen languages, and in samples that would not parse. Brackets are enough.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from looseends.consequences.files.lexer import Region, Syntax, lex

_OPENING = r"(?:<[^()\n]{0,120}>)?\("
_TOKEN = re.compile(rf"(?<!\w)(\w++){_OPENING}|[()\[\]{{}},]")
_DEPTH = {",": 0, ")": -1, "]": -1, "}": -1}  # any other token opens a bracket
_CHAINED = re.compile(rf"\s*+(?:\.|::|->)\s*+\w++{_OPENING}")
_REACH = 160  # how far back a call's context goes
_LINKS = (".", "::", "->")
_LAST_NAME = re.compile(r"(?<![\w$.:])[\w$.:]+$")
_ASSIGNED = re.compile(r"(?<![\w$])([\w$]+)(?:: ?[\w.<>\[\]]+)?\s*:?=\s*(?:new |await |&)?$")
_TOP_LEVEL = re.compile(
    r"(?m)^(?:(?:export|default|async|pub(?:\(\w+\))?|public) )*+"
    r"(?:(?:def|class|fn|function|const|let|var|func(?: \([^()\n]*\))?) )?([A-Za-z_$][\w$]*)?(?<!^)"
)
_KEYWORD = re.compile(r"(\w+)\s*(?:=(?![=>])|:(?!:))\s*")
_PIECE = re.compile(r"""\s*(?:[rRf@$]{0,2}(["'`])(?:\^(?=.))?([^"'`\n]*)\1|([A-Za-z_][\w.:]*))\s*(\+|\Z)""")
_JOINING = re.compile(r"\w+\.[jJ]oin\((.*)\)")
_INTERPOLATED = re.compile(r"\$?\{(?:\w+\.)*(\w+)\}")


@dataclass(eq=False)
class Call:
    name: str
    start: int
    before: str
    """The code before the whole chain that it belongs to."""
    receiver: str
    previous: "Call | None"
    """The call on whose result it is made."""
    parent: "Call | None"
    """The call among whose arguments it stands."""
    code: str = field(repr=False)
    bounds: list[int] = field(default_factory=list)
    """The offsets of its brackets and commas."""

    def __post_init__(self) -> None:
        self.head: Call = self.previous.head if self.previous else self
        """The first call of its chain."""

    @cached_property
    def arguments(self) -> list[str]:
        spans = zip(self.bounds, self.bounds[1:], strict=False)
        texts = (self.code[start + 1 : min(end, start + 600)].strip() for start, end in spans)
        return list(filter(None, texts))

    @cached_property
    def positional(self) -> list[str]:
        return [argument for argument in self.arguments if not _KEYWORD.match(argument)]

    @property
    def is_annotation(self) -> bool:
        line = self.before.rpartition("\n")[2].strip()
        return self.previous is None and (line.endswith("@") or line in ("#[", "["))

    @property
    def assigned_to(self) -> str:
        found = _ASSIGNED.search(self.before)
        return found[1] if found else ""

    def option(self, *names: str) -> str:
        """Return the code of a keyword argument, or of a key in an argument that is a table."""
        pattern = rf"""(?:^|[\s{{,\['"])(?:{"|".join(names)})['"]?\s*(?:=>|[=:])\s*"""
        value = r"""(\[[^\]]*\]|(?:"[^"]*"|'[^']*'|`[^`]*`|[^,}\]"'`])+)"""
        options = (one for one in self.arguments if one[0] in "{[" or _KEYWORD.match(one))
        return next((found[1].strip() for one in options if (found := re.search(pattern + value, one))), "")


class Source:
    def __init__(self, text: str, syntax: Syntax) -> None:
        code, skeleton, position = [], [], 0
        for start, end, region in lex(text, syntax):
            blank = " " * (end - start)
            code += [text[position:start], blank if region is Region.COMMENT else text[start:end]]
            skeleton += [text[position:start], blank if region is Region.COMMENT else '"' * len(blank)]
            position = end
        self.code = "".join(code) + text[position:]
        self.skeleton = "".join(skeleton) + text[position:]
        """The code without what its strings say."""
        self._text = text

    def calls(self, names: re.Pattern[str]) -> list[Call]:
        """Return the calls of these names and those chained to them, in the order in which they open."""
        calls: list[Call] = []
        ended: dict[int, Call] = {}
        stack: list[tuple[Call | None, Call | None]] = [(None, None)]  # each bracket's call, and the nearest
        for token in self._tokens(names):
            (own, nearest), at = stack[-1], token.end() - 1
            if token[0][-1] in "([{":
                call = self._call(token, names, ended, nearest) if token[1] else None
                calls += [call] if call else []
                stack.append((call, call or nearest))
                continue
            if own:
                own.bounds.append(at)
            if token[0] != "," and len(stack) > 1:
                stack.pop()
                ended |= {at: own} if own else {}
        return calls

    def line_at(self, offset: int) -> int:
        return bisect_right(self._breaks, offset - 1)

    def declaration_at(self, offset: int) -> str:
        """Return the name of the top-level function, class or variable that holds the offset."""
        at = bisect_right(self._top_level, offset, key=lambda found: found[0])
        return self._top_level[at - 1][1] if at else ""

    @cached_property
    def _breaks(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self._text)]

    @cached_property
    def _top_level(self) -> list[tuple[int, str]]:
        return [(found.start(), found[1] or "") for found in _TOP_LEVEL.finditer(self.skeleton)]

    def _tokens(self, names: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the brackets and commas of each chain of calls that has one of the names, and no others."""
        opener, position = re.compile(rf"\b(?=\w++[(<])(?:{names.pattern}){_OPENING}"), 0
        while first := opener.search(self.skeleton, position):
            depth, position = 0, len(self.skeleton)
            for token in _TOKEN.finditer(self.skeleton, first.start()):
                yield token
                depth += _DEPTH.get(token[0], 1)
                if depth <= 0 and not _CHAINED.match(self.skeleton, token.end()):
                    position = token.end()
                    break

    def _call(
        self, token: re.Match[str], names: re.Pattern[str], ended: dict[int, Call], parent: Call | None
    ) -> Call | None:
        start = max(0, token.start() - _REACH)
        before = self.skeleton[start : token.start()]
        link = next((link for link in _LINKS if before.rstrip().endswith(link)), "")
        left = before.rstrip().removesuffix(link).rstrip() if link else before
        previous = ended.get(start + len(left) - 1) if link else None
        if not previous and not names.fullmatch(token[1]):
            return None
        receiver = found[0] if link and (found := _LAST_NAME.search(left)) else ""
        before = previous.before if previous else left.removesuffix(receiver)
        receiver = re.split(r"[.:]", receiver)[-1] or ("?" if link and not previous else "")
        return Call(token[1], token.start(), before, receiver, previous, parent, self.code, [token.end() - 1])


def path_in(code: str) -> str | None:
    """Return the value of strings and names that are added up, with `«name»` for each name."""
    if joining := _JOINING.fullmatch(code):
        code = joining[1].replace(",", '+"/"+')
    path, position = "", 0
    while found := _PIECE.match(code, position):
        if found[3]:
            path += f"«{re.split(r'[.:]', found[3])[-1]}»"
        else:
            is_template = found[1] == "`" or found[0].lstrip()[0] in "f$"
            path += _INTERPOLATED.sub(_name_or_parameter, found[2]) if is_template else found[2]
        if not found[4]:
            return path
        position = found.end()
    return None


def _name_or_parameter(found: re.Match[str]) -> str:
    is_escaped = found.string[: found.start()].endswith("{")
    return found[1] if is_escaped else f"«{found[1]}»"
