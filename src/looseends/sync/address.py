"""Where a PostgreSQL server is. The password is split off here, and goes nowhere but to the server."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from looseends.errors import LooseEndsError

_SECRET_KEY = re.compile(r"password|secret|scram_\w+_key")
# libpq takes a password with a bare @, / or ? for a piece of the host or the database, and then prints it.
_PLAIN_URL = re.compile(r"postgres(?:ql)?://(?:[^@/?]*@)?[^@/?]*(?:/[^@?]*(?:\?.*)?|\?[^@]*)?")
_MISPLACED_SECRET = re.compile(r"(?i)password\s*=|://")


@dataclass(frozen=True)
class Address:
    public: str
    """A keyword string that is safe to keep and to show."""
    secrets: Mapping[str, str] = field(repr=False)


def parse_address(text: str) -> Address:
    """Take a URL or a keyword string. No error quotes it, as the password could be anywhere in it."""
    text = text.strip()
    if re.match(r"postgres(?:ql)?://", text) and not _PLAIN_URL.fullmatch(text):
        raise LooseEndsError("the server's URL is ambiguous; in a password, write @ / ? as %40 %2F %3F")
    try:
        settings = {key: str(value) for key, value in conninfo_to_dict(text).items()}
    except (ProgrammingError, UnicodeError):
        raise _unreadable() from None
    secrets = {key: settings.pop(key) for key in list(settings) if _SECRET_KEY.search(key)}
    is_a_port = re.fullmatch(r"[\d,]*", settings.get("port", ""))
    if not text or not is_a_port or any(map(_MISPLACED_SECRET.search, settings.values())):
        raise _unreadable()
    return Address(make_conninfo("", **dict(sorted(settings.items()))) or "postgresql://", secrets)


def _unreadable() -> LooseEndsError:
    return LooseEndsError(
        "the server's address cannot be read; write postgresql://USER@HOST:PORT/DATABASE, "
        "and percent-encode any marks in a password"
    )
