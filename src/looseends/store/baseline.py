"""The baseline: findings that a project knows of and does not want to fail on."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.model.scan import Finding
from looseends.store.atomic import write_atomically
from looseends.text.decoding import decode

FORMAT = 1


@dataclass(frozen=True)
class Baseline:
    places: dict[str, Counter[str]] = field(default_factory=dict)
    """For each finding's id, how many of its places each file had."""

    def holds(self, finding: Finding) -> bool:
        """Whether the finding is known, and has no more places in any file than it had then."""
        return _places(finding) <= self.places.get(finding.id, Counter())


def parse_baseline(data: bytes | None, name: str) -> Baseline:
    if data is None:
        return Baseline()
    text = decode(data) or ""
    _refuse_newer(text, name)
    try:
        rows = json.loads(text)["loops"]
        places = {row["id"]: Counter({path: int(n) for path, n in row["places"].items()}) for row in rows}
        return Baseline(places)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise LooseEndsError(
            f"{name} is not a baseline; restore it, or run `looseends finding baseline`"
        ) from None


def write_baseline(root: Path, name: str, findings: Iterable[Finding]) -> None:
    file = root / name
    if not file.resolve().is_relative_to(root):
        raise LooseEndsError(f"{name} leads out of the repository through a link; choose another path")
    # A baseline with merge markers may be rewritten. A newer format, or some other file, may not.
    existing = file.read_bytes() if file.is_file() else b""
    if existing and _refuse_newer(decode(existing) or "", name) is None:
        raise LooseEndsError(
            f"{name} is not a baseline, so it was left alone; delete it or name another file"
        )
    # Sorted, one finding a line, so that the file diffs and merges well.
    ordered = sorted(findings, key=lambda finding: (finding.subject, finding.id))
    rows = [
        json.dumps({"id": one.id, "subject": one.subject, "places": dict(sorted(_places(one).items()))})
        for one in ordered
    ]
    text = f'{{"format": {FORMAT}, "loops": [' + ",".join(f"\n  {row}" for row in rows) + "\n]}\n"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, text.encode())
    except OSError as error:
        raise LooseEndsError(
            f"cannot write {name}: {error.strerror}; check the folder and the disk"
        ) from None


def _places(finding: Finding) -> Counter[str]:
    return Counter(place.path for place in finding.current)


def _refuse_newer(text: str, name: str) -> int | None:
    """Return the format that the text states, if it states one that we know."""
    stated = re.search(r'"format"\s*:\s*(\d{1,9})', text)
    if stated and int(stated[1]) > FORMAT:
        raise LooseEndsError(f"{name} has format {stated[1]}; upgrade looseends to use it")
    return int(stated[1]) if stated else None
