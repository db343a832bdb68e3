"""Editing JSON as text, so that every character outside the edit stays as its author left it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]
"""The keys and indexes that lead from the root to a value."""

BOM = "\ufeff"
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def comments_in(text: str) -> list[str]:
    return [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


@dataclass(frozen=True)
class JsonText:
    text: str

    @cached_property
    def value(self) -> Any:
        return json.loads(self._uncommented)

    def get(self, key_path: KeyPath) -> Any:
        """Return the value at the path, or None if there is none."""
        value = self.value
        for key in key_path:
            try:
                value = value[key]
            except (LookupError, TypeError):
                return None
        return value

    def source(self, key_path: KeyPath) -> str:
        member = self._find(key_path)
        return self.text[member.value_start : member.end]

    def with_source(self, key_path: KeyPath, source: str) -> "JsonText":
        member = self._find(key_path)
        return self._spliced(member.value_start, member.end, source)

    def replace(self, key_path: KeyPath, value: object) -> "JsonText":
        member = self._find(key_path)
        margin = self._margin(member.start) if "\n" in self.source(key_path) else None
        return self.with_source(key_path, self._serialized(value, margin))

    def append(self, key_path: KeyPath, value: object, key: str | None = None) -> "JsonText":
        """Add a last member to an array, or with a key to an object, laid out like its neighbours."""
        container = self._find(key_path)
        members = list(self._members(container))
        closer = container.end - 1
        at = len(self.text[:closer].rstrip())  # after any comment, which is about what came before
        label = "" if key is None else f"{json.dumps(key)}: "
        is_open = "\n" in self.text[at:closer]
        if members and not is_open:
            return self._spliced(members[-1].end, members[-1].end, f", {label}{json.dumps(value)}")
        outer = self._margin(container.start)
        margin = self._margin(members[-1].start) if members else outer + self._indent
        addition = f"{self._newline}{margin}{label}{self._serialized(value, margin)}"
        if members:
            return self._spliced(at, at, addition)._spliced(members[-1].end, members[-1].end, ",")
        return self._spliced(at, closer, addition + self._newline + outer)

    def remove(self, key_path: KeyPath) -> "JsonText":
        """Undo `append`. Comments around the member stay."""
        member = self._find(key_path)
        members = list(self._members(self._find(key_path[:-1])))
        place = members.index(member)
        if place + 1 < len(members):
            comma, following = self._uncommented.index(",", member.end), members[place + 1].start
            if self.text[member.end : following].strip() == ",":
                return self._spliced(member.start, following, "")
            return self._spliced(comma, comma + 1, "")._cut(member)
        if place == 0:
            return self._cut(member)
        comma = self._uncommented.rindex(",", 0, member.start)
        return self._cut(member)._spliced(comma, comma + 1, "")

    def _cut(self, member: _Member) -> "JsonText":
        """Remove a member and the space before it, unless that would pull what follows into a comment."""
        start = len(self.text[: member.start].rstrip())
        follows_a_comment = self._uncommented[start - 1].isspace()
        ends_its_line = self.text[member.end :].lstrip(" \t").startswith(("\r", "\n"))
        if follows_a_comment and not ends_its_line:
            start = member.start
        return self._spliced(start, member.end, "")

    def _find(self, key_path: KeyPath) -> _Member:
        """Return the member at the path. Of duplicate keys the last wins, as it does for the hosts."""
        start = len(self._uncommented) - len(self._uncommented.lstrip())
        found = _Member("", start, start, len(self._uncommented.rstrip()))
        for key in key_path:
            found = {member.key: member for member in self._members(found)}[key]
        return found

    def _members(self, container: _Member) -> Iterator[_Member]:
        at, index = self._past_gap(container.value_start + 1), 0
        while at < container.end - 1:
            key, value_start = index, at
            if self._uncommented[container.value_start] == "{":
                key, key_end = _DECODER.raw_decode(self._uncommented, at)
                value_start = self._past_gap(key_end)
            _, end = _DECODER.raw_decode(self._uncommented, value_start)
            yield _Member(key, at, value_start, end)
            at, index = self._past_gap(end), index + 1

    def _past_gap(self, at: int) -> int:
        gap = _GAP.match(self._uncommented, at)
        return gap.end() if gap else at

    def _spliced(self, start: int, end: int, text: str) -> "JsonText":
        return JsonText(self.text[:start] + text + self.text[end:])

    def _serialized(self, value: object, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value)
        return json.dumps(value, indent=self._indent).replace("\n", self._newline + margin)

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    @cached_property
    def _uncommented(self) -> str:
        """The text with spaces for its comments, so that positions in both are the same."""

        def blanked(match: re.Match[str]) -> str:
            return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]

        bare = _STRING_OR_COMMENT.sub(blanked, self.text)
        return f" {bare[1:]}" if bare.startswith(BOM) else bare

    @property
    def _indent(self) -> str:
        found = re.search(r'\n([ \t]+)"', self.text)
        return found[1] if found else "  "

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"
