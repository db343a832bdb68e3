"""The minimum versions that manifests declare."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.declarations import manifests


class Runtime(NamedTuple):
    name: str
    spoken: str
    """A pattern for how people write its name."""
    minimum: re.Pattern[str]


RUNTIMES = (
    Runtime(
        "Python",
        r"c?python",
        re.compile(
            r"(?:python_requires|requires-python|^python)\s*=\s*[\"']?\s*(?:>=|\^|~=)\s*(\d\.\d+)", re.M
        ),
    ),
    Runtime("Node.js", r"node(?:\.?js)?", re.compile(r"\"node\":\s*\"(?:>=|\^)\s*v?(\d+)")),
    Runtime("Rust", r"rustc?|msrv", re.compile(r"rust-version\s*=\s*\"(\d\.\d+)")),
    Runtime("Go", r"go(?:lang)?", re.compile(r"^go (\d\.\d+)", re.M)),
    Runtime("Ruby", r"ruby", re.compile(r"required_ruby_version\s*=\D{1,40}(\d\.\d+)")),
    Runtime("PHP", r"php", re.compile(r"\"php\":\s*\"(?:>=|\^)\s*(\d\.\d+)")),
    Runtime(
        "Java", r"java|jdk", re.compile(r"<(?:maven\.compiler\.(?:release|source)|java\.version)>([\d.]+)<")
    ),
)


class Assignment(NamedTuple):
    key: str
    value: str
    offset: int


def assignments(path: str, code: str) -> Iterator[Assignment]:
    if manifests.is_manifest(path):
        for runtime in RUNTIMES:
            yield from (Assignment(runtime.name, m[1], m.start(1)) for m in runtime.minimum.finditer(code))


def revalued_keys(path: str, removed: bytes, added: bytes) -> list[str]:
    if not removed or not added:
        return []
    before = {found[:2] for found in assignments(path, removed.decode(errors="replace"))}
    if not before:
        return []
    after = {found[:2] for found in assignments(path, added.decode(errors="replace"))}
    return sorted({key for key, _ in before - after} & {key for key, _ in after - before})
