"""What the text around a bare path makes of it: a request, a probe, a proxy's rule, or a file's path."""

import re
from bisect import bisect_right
from typing import NamedTuple

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.files.structure import SUFFIXES, entries_of
from looseends.consequences.references.kinds.routes.parts import VERBS
from looseends.consequences.references.kinds.routes.table import Reach

_VERBS = "|".join(VERBS)
_OPENING = r"""\s*[fr$]?["'`]?$"""
_METHOD = re.compile(
    rf"""(?:\b|Method)({_VERBS.upper()}|(?<=Method)\w+)[`*"',| \t]+$|-X ?([A-Z]+)\b[^|;&]*$"""
    rf"|[.>]((?i:{_VERBS}))(?:<[^()]*>)?\({_OPENING}"
)
_METHOD_OPTION = re.compile(r"""["'`],\s{0,40}\{\s{0,40}method: ["'](GET|POST|PUT|PATCH|DELETE)""")
_REQUEST = re.compile(
    rf"(?i)(?:\b(?:{_VERBS}|axios|ky|got|goto|visit|useSWR|EventSource|WebSocket|sendBeacon|urlopen|uri|url)"
    rf"|(?:{_VERBS})(?:json|async|forobject|forentity|fromjsonasync|asjsonasync)"
    rf"|fetch\w*|request\w*|redirect\w*|api\w*|websocket_connect)(?:<[^()]*>)?[( ]{_OPENING}"
    rf"|(?:\b(?:href|action|hx-\w+)|url|uri|endpoint)[\"']?\s*[=:]\s*\{{?{_OPENING}"
)
_CLIENT_OBJECT = re.compile(rf"\w\.\w+(?:<[^()]*>)?\({_OPENING}|(?i:api\w*\(|request\(|url: ){_OPENING}")
_PROXY = re.compile(
    r"(?:\blocation (?:\^~ |~\*? \^)?|\b(?:handle|handle_path|reverse_proxy|ProxyPass|path_beg) \"?"
    rf"|PathPrefix\(`|(?i:base_?url|api_?(?:url|base|prefix|root))\w*[\"']?\s*[=:]{_OPENING})$"
)
_PROBE = re.compile(
    rf"(?i)(?:health|probe|liveness|readiness|metrics|prometheus)[\w./-]*[\"']?\s*[=: ]{_OPENING}"
    r"|\blocation = $|\bPath\(`$"
)
_PROBE_BLOCK = re.compile(r"(?i)http_?get|health|probe|checks?\b|metrics|endpoints")
_FILE = re.compile(
    rf"(?i)(?:\b(?:open|path|join|resolve|require|import|from|cd|workdir|copy|volume)|file\w*|dir\w*|root)"
    rf"[\"']?\s*[(=: ]{_OPENING}"
)
_FOLDERS = frozenset("app bin config data dev etc home lib mnt opt proc root run src srv tmp usr var".split())
_MAY_BE_OTHER = "nothing here says that this path is asked of the project's server"


class Use(NamedTuple):
    reach: Reach = Reach.WHOLE
    doubt: str | None = None


def _method_before(before: str) -> str:
    found = _METHOD.search(before)
    method = (found[1] or found[2] or found[3]).upper() if found else ""
    return method if method.lower() in VERBS[:5] else ""


def method_of(occurrence: Occurrence, before: str) -> str:
    option = _METHOD_OPTION.match(occurrence.document.text, occurrence.end)
    return option[1] if option else _method_before(before)


def is_request(before: str) -> bool:
    return bool(_method_before(before) or _REQUEST.search(before))


def is_base_url(before: str) -> bool:
    return bool(_PROXY.search(before)) or "proxy_pass" in before


def use_of(occurrence: Occurrence, before: str) -> Use | None:
    """Return None if the path is no route."""
    document, segments = occurrence.document, occurrence.text.strip("/").split("/")
    if _PROXY.search(before):
        is_folder = re.match(r"[^}]*\b(?:alias|root) ", document.text[occurrence.end : occurrence.end + 300])
        return None if is_folder else Use(Reach.START)
    if document.is_prose and before.endswith(("](", 'href="', "]: ")):  # a page of the docs
        return None
    if is_request(before) or _PROBE.search(before):
        has_base = document.role is Role.SOURCE and _CLIENT_OBJECT.search(before)
        return Use(Reach.END if has_base else Reach.WHOLE)
    if use := _in_settings(occurrence, before):
        return use
    if _FILE.search(before) or (segments[0] in _FOLDERS and document.is_setup):
        return None
    is_distinct = segments[0] not in _FOLDERS and (len(segments) > 1 or "health" in segments[0])
    if occurrence.is_written:
        is_quoted = occurrence.code_span == occurrence.text and document.role is Role.DOCS
        is_sure = is_distinct or (is_quoted and segments[0] not in _FOLDERS)
        return Use(doubt=None if is_sure and occurrence.region is not Region.SAMPLE else _MAY_BE_OTHER)
    is_a_test_case = document.role is Role.TEST and not before.strip(" \t([{\"'")  # a row of a table
    is_sure = is_distinct and (segments[0] == "api" or is_a_test_case)
    return Use(doubt=None if is_sure else _MAY_BE_OTHER)


def keys_over(occurrence: Occurrence) -> tuple[str, ...]:
    document = occurrence.document
    entries = (entries_of(document) or []) if document.suffix in SUFFIXES else []
    at = bisect_right(entries, occurrence.start, key=lambda entry: entry.key_at)
    return entries[at - 1].path if at else ()


def _in_settings(occurrence: Occurrence, before: str) -> Use | None:
    document, keys = occurrence.document, keys_over(occurrence)
    if keys == ("paths", occurrence.text):  # OpenAPI, whose server may have a prefix
        return Use(Reach.END)
    if keys[-2:] == ("paths", "path") or keys[-2:] in (("path", "value"), ("uri", "prefix")):
        return Use(Reach.START)  # an ingress or a gateway
    above = document.text[max(0, occurrence.start - 400) : occurrence.start]
    if document.is_setup and "proxy" in above and occurrence.precedes(r"""["']\s*:"""):
        return Use(Reach.START)  # a development server's proxy
    # Terraform, templates and samples do not parse, so the lines above stand in for the keys.
    block = " ".join(keys[-2:]) if keys else " ".join(above.split("\n")[-8:])
    is_path = re.search(rf"""\bpath["']?\s*[=:]{_OPENING}""", before)
    return Use() if is_path and _PROBE_BLOCK.search(block) else None
