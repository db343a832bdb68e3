"""Taking out of an answer what is no promise: our wording, and what depends on the day or on chance."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from compatibility.matching import ANY_NUMBER, ANY_TEXT

_MAY_CHANGE = {"rule", "version"}  # the name of a rule, and of the release
# Sizes of our wording, and counts that move as a delivery grows old.
_DRIFTING = {"tokens", "too_recent", "ignored", "unobserved", "acted_on"}
_ONLY_PROSE = {"description", "title"}  # in the list of MCP tools
_WIDTH = 200


class Pinner:
    def __init__(self, inputs: object, release: Path) -> None:
        self._users_words = "\n".join(_texts(inputs))
        self._stored = "".join(file.read_text("utf-8") for file in release.rglob("*") if file.is_file())
        self._pinned_rows: set[str] = set()

    def pin(self, step: dict[str, Any], answer: dict[str, Any], again: dict[str, Any]) -> dict[str, Any]:
        """`again` is the answer in another copy of the project, which shows what is left to chance."""
        answer = dict(answer)
        if "json" in answer:
            value = self._masked(answer["json"], set(_texts(again["json"])))
            if step.get("mcp") == "tools/list":
                value = _without_prose(value)
            elif step.get("pin") == "changed":
                value = {key: self._new_rows(rows) for key, rows in value.items() if isinstance(rows, list)}
            else:
                self._pinned_rows |= set(_rows(value))
            answer["json"] = _thinned(value, by_shape=step.get("pin") == "sample")
        return {key: value for key, value in step.items() if key != "status"} | {"answer": answer}

    def _masked(self, value: Any, stable: set[str], key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._masked(one, stable, name) for name, one in value.items()}
        if isinstance(value, list):
            return [self._masked(one, stable, key) for one in value]
        if isinstance(value, str):
            return value if value in stable and self._is_data(value, key) else ANY_TEXT
        return ANY_NUMBER if key in _DRIFTING and type(value) in (int, float) else value

    def _is_data(self, text: str, key: str) -> bool:
        if text.startswith(date.today().isoformat()):
            return len(text) > 10 and text in self._stored
        return key not in _MAY_CHANGE and (len(text.split()) < 2 or text in self._users_words)

    def _new_rows(self, rows: list[Any]) -> list[Any]:
        return [row for row in rows if json.dumps(row) not in self._pinned_rows]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for one in value.values() if isinstance(value, dict) else value:
            yield from _texts(one)


def _rows(value: object) -> Iterator[str]:
    for rows in value.values() if isinstance(value, dict) else ():
        yield from map(json.dumps, rows) if isinstance(rows, list) else ()


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_prose(one) for key, one in value.items() if key not in _ONLY_PROSE}
    return [_without_prose(one) for one in value] if isinstance(value, list) else value


def _thinned(value: Any, by_shape: bool) -> Any:
    """Drop each row that repeats an earlier one or, by shape, that shows no key that those did not."""
    if isinstance(value, dict):
        return {key: _thinned(one, by_shape) for key, one in value.items()}
    if not isinstance(value, list):
        return value
    kept, seen = [], set[str]()
    for row in (_thinned(one, by_shape) for one in value):
        marks = set(_shape(row)) if by_shape else {json.dumps(row)}
        if not marks <= seen:
            kept.append(row)
            seen |= marks
    return kept


def _shape(value: object, where: str = "") -> Iterator[str]:
    if value is not None:
        yield where
    if isinstance(value, dict | list):
        for key, one in value.items() if isinstance(value, dict) else (("", one) for one in value):
            yield from _shape(one, f"{where}.{key}")


def as_text(value: object, indent: str = "") -> str:
    """JSON with as much on a line as fits, which is a third as long as with one value a line."""
    line, inner = json.dumps(value, ensure_ascii=False), f"{indent} "
    if len(line) > _WIDTH and isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else ((None, one) for one in value)
        lines: list[str] = []
        for key, one in pairs:
            part = ("" if key is None else f"{json.dumps(key)}: ") + as_text(one, inner)
            if key is not None and lines and "\n" not in lines[-1] + part and len(lines[-1] + part) < _WIDTH:
                lines[-1] += f", {part}"
            else:
                lines.append(inner + part)
        line = line[0] + "\n" + ",\n".join(lines) + f"\n{indent}{line[-1]}"
    return line if indent else f"{line}\n"
