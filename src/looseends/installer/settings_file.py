"""Another program's settings file, while we add to it or take from it."""

import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from looseends.errors import LooseEndsError
from looseends.installer.changes import Change, edits, text_of
from looseends.installer.json_text import BOM, JsonText, Route, comments_in

_WHOLE = ""


class SettingsFile:
    """What is empty once our entries are gone goes too, unless it was there before they came.

    Only a private receipt can tell which. It holds the empty parts that we filled, and so no setting.
    """

    def __init__(self, root: Path, name: str, private: Path) -> None:
        self.name = name
        self.path = root / name
        self._before = self.text = text_of(self.path)
        self._receipt = private / "receipts" / f"{zlib.crc32(bytes(self.path)):08x}.json"
        self._receipt_before = text_of(self._receipt)
        self._was_empty: dict[str, str] = {}
        if "looseends" in (self.text or ""):
            with suppress(ValueError, TypeError):
                self._was_empty = {k: str(v) for k, v in dict(json.loads(self._receipt_before or "")).items()}

    def changes(self) -> list[Change]:
        return edits(self.path, self._before, self.text)

    def receipts(self) -> list[Change]:
        receipt = json.dumps(self._was_empty) if self._was_empty else None
        return edits(self._receipt, self._receipt_before, receipt) if self.changes() else []

    def fault(self, problem: str) -> LooseEndsError:
        return LooseEndsError(f"{self.name} was left alone: {problem}; correct it and try again")

    def _fill_the_blank(self) -> None:
        if self.text is not None:
            self._was_empty[_WHOLE] = self.text

    def _leave_blank(self, least: str) -> None:
        """A link is the user's, so it and its file stay."""
        self.text = self._was_empty.pop(_WHOLE, least if self.path.is_symlink() else None)


class JsonSettings(SettingsFile):
    def __init__(
        self, root: Path, name: str, private: Path, allows_comments: bool, preamble: Mapping[str, object]
    ) -> None:
        super().__init__(root, name, private)
        self._preamble = preamble
        if "\0" in (self.text or ""):
            raise self.fault("it is not UTF-8 text")
        if not allows_comments and comments_in(self.text or ""):
            raise self.fault("it has a comment, which is not JSON")
        try:
            self.expect((), dict)
        except json.JSONDecodeError as error:
            raise self.fault(f"it is not JSON at line {error.lineno}, column {error.colno}") from None
        except (RecursionError, ValueError):
            raise self.fault("it holds more than JSON readers can take") from None

    def get(self, route: Route) -> Any:
        return self._json.get(route)

    def expect(self, route: Route, kind: type[dict[Any, Any] | list[Any]]) -> Any:
        """Return the container there, or an empty one if there is none."""
        if route and route[-1] not in self.expect(route[:-1], dict):
            return kind()
        if not isinstance(found := self.get(route), kind):
            wanted = "an object" if kind is dict else "an array"
            raise self.fault(f"{'.'.join(map(str, route)) or 'its top level'} is not {wanted}")
        return found

    def add(self, route: Route, value: object, key: str | None = None) -> None:
        """Append to the array there, or with a key to the object, making what is missing on the way."""
        if self._is_blank:
            self._fill_the_blank()
            for name in self._preamble.keys() - self._json.value.keys():
                self.text = self._json.append((), self._preamble[name], name).text
        while self.get(route) is None:
            route, key, value = route[:-1], str(route[-1]), [value] if key is None else {key: value}
        if route and not self.get(route):
            self._was_empty[_label(route)] = self._json.source(route)
        self.text = self._json.append(route, value, key).text

    def replace(self, route: Route, value: object) -> None:
        self.text = self._json.replace(route, value).text

    def remove(self, route: Route) -> None:
        self.text = self._json.remove(route).text
        parent = route[:-1]
        if parent and not self.get(parent):
            earlier = self._was_empty.pop(_label(parent), "")
            if comments_in(self._json.source(parent)) == comments_in(earlier):
                if not earlier:
                    return self.remove(parent)
                self.text = self._json.with_source(parent, earlier).text
        if self._is_blank and comments_in(self.text) == comments_in(self._was_empty.get(_WHOLE, "")):
            self._leave_blank("{}\n")
        return None

    @property
    def _json(self) -> JsonText:
        return JsonText(self.text if self.text and self.text.removeprefix(BOM).strip() else "{}\n")

    @property
    def _is_blank(self) -> bool:
        members = self._json.value.items()
        return all(key in self._preamble or (key == "hooks" and value == {}) for key, value in members)


class TomlSettings(SettingsFile):
    """Adding is appending, so that no TOML writer has to keep the rest as it was."""

    def append(self, table: str) -> None:
        if not (self.text or "").strip():
            self._fill_the_blank()
            self.text = table
        else:
            self.text = (self.text or "") + self._spellings(table)[not (self.text or "").endswith("\n")]

    def remove(self, table: str) -> None:
        text = self.text or ""
        after_a_line, at_the_very_end, at_the_start = self._spellings(table)
        if text.endswith(at_the_very_end):
            self.text = text.removesuffix(at_the_very_end)
        else:
            is_apart = f"\n{after_a_line}" in text
            self.text = text.replace(after_a_line if is_apart else at_the_start, "", 1)
        if not self.text.strip():
            self._leave_blank("")

    def _spellings(self, table: str) -> list[str]:
        newline = "\r\n" if "\r\n" in (self.text or "") else "\n"
        return [one.replace("\n", newline) for one in (f"\n{table}", f"\n\n{table.rstrip()}", table)]


def _label(route: Route) -> str:
    return "/".join(map(str, route))
