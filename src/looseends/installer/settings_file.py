"""Edits another program's JSON or TOML settings file."""

import json
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from looseends.errors import LooseEndsError
from looseends.installer.changes import Change, edits, text_of
from looseends.installer.json_text import BOM, JsonText, KeyPath, comments_in

_WHOLE = ""


class SettingsFile:
    """Removing our entries also removes what they leave empty, unless that existed before.

    A receipt in the private folder records the empty parts that existed. It holds no settings.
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

    def error(self, problem: str) -> LooseEndsError:
        return LooseEndsError(f"{self.name} was left alone: {problem}; correct it and try again")

    def _record_blank(self) -> None:
        if self.text is not None:
            self._was_empty[_WHOLE] = self.text

    def _restore_blank(self, least: str) -> None:
        """Restore the blank text, or delete the file. A symbolic link stays, with `least` as its text."""
        self.text = self._was_empty.pop(_WHOLE, least if self.path.is_symlink() else None)


class JsonSettings(SettingsFile):
    def __init__(
        self, root: Path, name: str, private: Path, allows_comments: bool, preamble: Mapping[str, object]
    ) -> None:
        super().__init__(root, name, private)
        self._preamble = preamble
        if "\0" in (self.text or ""):
            raise self.error("it is not UTF-8 text")
        if not allows_comments and comments_in(self.text or ""):
            raise self.error("it has a comment, which is not JSON")
        try:
            self.expect((), dict)
        except json.JSONDecodeError as error:
            raise self.error(f"it is not JSON at line {error.lineno}, column {error.colno}") from None
        except (RecursionError, ValueError):
            raise self.error("it holds more than JSON readers can take") from None

    def get(self, key_path: KeyPath) -> Any:
        return self._json.get(key_path)

    def expect(self, key_path: KeyPath, kind: type[dict[Any, Any] | list[Any]]) -> Any:
        """Return the container there, or an empty one if there is none."""
        if key_path and key_path[-1] not in self.expect(key_path[:-1], dict):
            return kind()
        if not isinstance(found := self.get(key_path), kind):
            wanted = "an object" if kind is dict else "an array"
            raise self.error(f"{'.'.join(map(str, key_path)) or 'its top level'} is not {wanted}")
        return found

    def add(self, key_path: KeyPath, value: object, key: str | None = None) -> None:
        """Append to the array there, or with a key to the object, making what is missing on the way."""
        if self._is_blank:
            self._record_blank()
            for name in self._preamble.keys() - self._json.value.keys():
                self.text = self._json.append((), self._preamble[name], name).text
        while self.get(key_path) is None:
            key_path, key, value = key_path[:-1], str(key_path[-1]), [value] if key is None else {key: value}
        if key_path and not self.get(key_path):
            self._was_empty[_label(key_path)] = self._json.source(key_path)
        self.text = self._json.append(key_path, value, key).text

    def replace(self, key_path: KeyPath, value: object) -> None:
        self.text = self._json.replace(key_path, value).text

    def remove(self, key_path: KeyPath) -> None:
        self.text = self._json.remove(key_path).text
        parent = key_path[:-1]
        if parent and not self.get(parent):
            earlier = self._was_empty.pop(_label(parent), "")
            if comments_in(self._json.source(parent)) == comments_in(earlier):
                if not earlier:
                    self.remove(parent)
                    return
                self.text = self._json.with_source(parent, earlier).text
        if self._is_blank and comments_in(self.text) == comments_in(self._was_empty.get(_WHOLE, "")):
            self._restore_blank("{}\n")

    @property
    def _json(self) -> JsonText:
        return JsonText(self.text if self.text and self.text.removeprefix(BOM).strip() else "{}\n")

    @property
    def _is_blank(self) -> bool:
        members = self._json.value.items()
        return all(key in self._preamble or (key == "hooks" and value == {}) for key, value in members)


class TomlSettings(SettingsFile):
    """Tables are appended as text, so that the rest of the file keeps its formatting."""

    def append(self, table: str) -> None:
        if not (self.text or "").strip():
            self._record_blank()
            self.text = table
        else:
            self.text = (self.text or "") + self._layouts(table)[not (self.text or "").endswith("\n")]

    def remove(self, table: str) -> None:
        text = self.text or ""
        after_a_line, at_the_very_end, at_the_start = self._layouts(table)
        if text.endswith(at_the_very_end):
            self.text = text.removesuffix(at_the_very_end)
        else:
            is_apart = f"\n{after_a_line}" in text
            self.text = text.replace(after_a_line if is_apart else at_the_start, "", 1)
        if not self.text.strip():
            self._restore_blank("")

    def _layouts(self, table: str) -> list[str]:
        newline = "\r\n" if "\r\n" in (self.text or "") else "\n"
        return [one.replace("\n", newline) for one in (f"\n{table}", f"\n\n{table.rstrip()}", table)]


def _label(key_path: KeyPath) -> str:
    return "/".join(map(str, key_path))
