"""Creates item ids, and resolves an id's prefix."""

import hashlib
import secrets
from collections.abc import Iterable

from looseends.errors import LooseEndsError


class UnknownIdError(LooseEndsError):
    pass


def fresh_id() -> str:
    """Return a random id, so that the same text added twice makes two items."""
    return secrets.token_hex(6)


def id_for(*parts: object) -> str:
    """Return an id derived from the parts, so that every clone gives one source the same id."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def resolve_prefix(prefix: str, ids: Iterable[str], noun: str, where: str) -> str:
    matches = sorted({id_ for id_ in ids if prefix and id_.startswith(prefix.lower())})
    if not matches:
        raise UnknownIdError(f"no {noun} has the id {prefix!r}; take one from `looseends {where}`")
    if len(matches) > 1:
        raise LooseEndsError(f"{prefix!r} is ambiguous; give more of one id: {', '.join(matches[:5])}")
    return matches[0]
