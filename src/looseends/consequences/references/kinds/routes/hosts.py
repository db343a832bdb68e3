"""Whether what stands in front of a path, a host or a variable, leads to this project."""

import re
from enum import Enum, auto
from functools import lru_cache

from looseends.consequences.files.document import Document
from looseends.consequences.files.structure import entries_of
from looseends.consequences.project import Project
from looseends.text.identifiers import parts

_LOCAL = re.compile(
    r"[\w-]*|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|.*\b(?:example(?:\.\w+)?|local(?:host)?|internal|svc|test)"
    r"|(?:\w+\.)?(?:your|my)[\w.-]*"
)
_ADDRESS_WORDS = frozenset("url uri host origin endpoint server backend api base prefix addr address".split())
_PLAIN_WORDS = _ADDRESS_WORDS | frozenset(
    """self this settings config cfg env process import meta vite next public react app window location test
    ts srv s c live service str v1 v2 http port root path get vars secrets inputs local staging prod
    production deploy site web internal""".split()
)
_FOLDER_WORDS = frozenset("dir dirname directory folder file home tmp pwd cwd".split())
_ADDRESS_CONSTANT = re.compile(
    r"""(?i)(?:base|api)_?(?:url|base)\w*["']?[^=:\n]{0,12}[=:] *["'`]https://([\w.-]+)"""
)


class Whose(Enum):
    OURS = auto()
    UNKNOWN = auto()
    OTHERS = auto()


def of_host(authority: str, project: Project) -> Whose:
    host = re.sub(r":[^:\]]*$", "", authority.rpartition("@")[2])
    if any(mark in host for mark in "{$<%"):
        return Whose.OURS if of_variable(host, project) is Whose.OURS else Whose.UNKNOWN
    if host in _borrowed_services(project):
        return Whose.OTHERS
    if _LOCAL.fullmatch(host):
        return Whose.OURS
    labels = host.split(".")[:-1]
    is_docs = not {"docs", "readthedocs", "github"}.isdisjoint(labels)
    return Whose.OURS if project.identity.is_named_among(labels) and not is_docs else Whose.OTHERS


def of_variable(name: str, project: Project) -> Whose:
    """`BASE_URL` is ours, `STRIPE_URL` may not be, and `BASE_DIR` is no address."""
    words = set(parts(name))
    if words & _FOLDER_WORDS or not words & _ADDRESS_WORDS:
        return Whose.OTHERS
    is_plain = words <= _PLAIN_WORDS or project.identity.is_named_among(list(words))
    return Whose.OURS if is_plain else Whose.UNKNOWN


@lru_cache(maxsize=64)
def value_of(name: str, document: Document) -> str | None:
    """Return the one URL or path that a file assigns to a variable."""
    assignment = rf"""\b{re.escape(name)}(?:: \w+)? ?[:?]?= ?["'`]?((?:https?://|/)[\w.:/-]*)["'`]?;?$"""
    values = set(re.findall(assignment, document.text, re.MULTILINE))
    return values.pop() if len(values) == 1 else None


def calls_another_service(document: Document, project: Project) -> bool:
    hosts = () if document.is_prose else _ADDRESS_CONSTANT.findall(document.text)
    return any(of_host(host, project) is Whose.OTHERS for host in hosts)


def borrowed_services(document: Document) -> set[str]:
    """Return the services that a compose file only pulls, if it builds others."""
    entries = (entries_of(document) or []) if "compose" in document.name else []
    keys = [entry.keys[1:] for entry in entries if entry.keys[0] == "services" and len(entry.keys) == 3]
    built = {service for service, key in keys if key == "build"}
    return {service for service, key in keys if key == "image" and built} - built


def _borrowed_services(project: Project) -> set[str]:
    names = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
    documents = filter(None, map(project.tree.documents.get, names))
    return {service for document in documents for service in borrowed_services(document)}
