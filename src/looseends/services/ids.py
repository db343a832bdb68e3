"""Ids: making them, and finding the one that a prefix means."""

import hashlib
import secrets
from collections.abc import Iterable

from looseends.errors import LooseEndsError


class UnknownIdError(LooseEndsError):
    pass


def fresh_id() -> str:
    """The same words on another occasion are another item."""
    return secrets.token_hex(6)


def id_for(*parts: object) -> str:
    """Whoever reads the same source again, anywhere, arrives at the same item."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def the_one(prefix: str, ids: Iterable[str], noun: str, where: str) -> str:
    matches = sorted({id_ for id_ in ids if prefix and id_.startswith(prefix.lower())})
    if not matches:
        raise UnknownIdError(f"no {noun} has the id {prefix!r}; take one from `looseends {where}`")
    if len(matches) > 1:
        raise LooseEndsError(f"{prefix!r} is ambiguous; give more of one id: {', '.join(matches[:5])}")
    return matches[0]
