"""The places in a file that ask for a path: after a host, after a base URL, or bare."""

import re
from collections.abc import Iterator
from dataclasses import replace

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import CODE_SYNTAX, Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.references.kind import Reference
from looseends.consequences.references.kinds.routes import contexts, hosts
from looseends.consequences.references.kinds.routes.contexts import Use
from looseends.consequences.references.kinds.routes.hosts import Whose
from looseends.consequences.references.kinds.routes.losses import LostPaths
from looseends.consequences.references.kinds.routes.parts import joined
from looseends.consequences.references.kinds.routes.patterns import fits, literals, segments_of
from looseends.consequences.references.kinds.routes.sources import routes_shown
from looseends.consequences.references.kinds.routes.table import Reach
from looseends.consequences.references.lines import matches_near

_VARIABLE = r"[$#]?\{\{?[^{}\n]{1,80}\}\}?|\$\(\w++\)|\$\w++|%[sdv]"
_ADDRESS = re.compile(
    rf"(?:(?:(?:http|ws)s?://(?P<host>(?:[\w.:@\[\]-]|{_VARIABLE}|<[\w-]++>){{1,100}}+)"
    r"|(?<![\w./-])(?P<local>(?:localhost|127\.0\.0\.1|0\.0\.0\.0)?:\d++|localhost)"
    rf"|(?P<base>{_VARIABLE}))|(?<![^\s\"'`(=|^]))"
    rf"(?P<path>/(?![/*])(?:[\w/.:@~*-]|{_VARIABLE}|<[\w:-]++>|\[\w++\]){{1,200}}+)"
)
_SLASH = re.compile(r"/[^\s/]")
_ADDED_TO = re.compile(r"""(?<![\w.])([\w.]++)(?:\(\))? ?\+ ?f?["'`]$""")
_ADDED = re.compile(r"""["'`] ?\+ ?([\w.]++(?:\([^()]*\))?)(?: ?\+ ?["'`]([\w/.-]*+))?""")
_FORMATTED_WITH = re.compile(r"""[^"']*["'](?:, | % \(?)([\w.]+)""")
_QUERY = re.compile(r"(?<=[^/${])\$?\{[^{}]*\}$")  # as in `/orders${query}`
_PROGRAMS = ("py", "js", "ts", "go", "rs", "java", "rb", "c", "cpp", "cs")
_OTHER_SERVER = "this address may be another server's"
_PREFIX_IN_BASE = "the base URL may hold the new prefix"


def references_in(document: Document, project: Project, lost: LostPaths | None) -> Iterator[Reference]:
    """Given `lost`, paths that no edit can have broken are left out."""
    for match in matches_near(_SLASH, _ADDRESS, document.text):
        yield from _references(match, document, project, lost)


def if_ours(reference: Reference, project: Project) -> Reference | None:
    """Return None if the path is a route's own definition, or asks for one that its file defines."""
    occurrence, document = reference.occurrence, reference.occurrence.document
    own = routes_shown(document) if document.is_prose or document.suffix in CODE_SYNTAX else []
    lines = set() if document.is_prose else {part.line for part in own}
    is_definition = occurrence.index in lines or (
        occurrence.index - 1 in lines and not occurrence.before.strip(" \tfr\"'`")
    )
    # What a test, an example or a page defines for itself is not the project's.
    toys = [] if document.role is Role.SOURCE else [segments_of(part.path) for part in own]
    request = segments_of(reference.name)
    if is_definition or any(literals(toy) and fits(request[-len(toy) :], toy) for toy in toys):
        return None
    is_doubted = "://" not in occurrence.text and hosts.calls_another_service(document, project)
    return replace(reference, doubt=_OTHER_SERVER) if is_doubted else reference


def _references(
    match: re.Match[str], document: Document, project: Project, lost: LostPaths | None
) -> Iterator[Reference]:
    occurrence = Occurrence(document, match.start(), match.start() + len(match[0].rstrip(".:")))
    path = _continued(match["path"].rstrip(".:"), occurrence)
    if not literals(segments_of(path.rstrip("*"))):
        return
    before = document.text[max(0, match.start() - 100) : match.start()]
    added_to = _ADDED_TO.search(before)
    before = before[: added_to.start()] if added_to else before
    line, _, last = before.rpartition("\n")
    before = line.rpartition("\n")[2] + last if line.endswith(("(", "\\")) else last
    host, base = match["host"] or match["local"], match["base"] or (added_to and added_to[1])
    if base and base[0] == "%" and (argument := _FORMATTED_WITH.match(occurrence.after)):
        base = argument[1]
    if base and not host and (value := hosts.value_of(re.sub(r".*\.|\W", "", base), document)):
        host, _, prefix = (
            value.partition("://")[2].partition("/") if "://" in value else ("localhost", "", value)
        )
        path = joined(prefix, path)
    if lost and not any(lost.suspects(path.rstrip("*"))):
        return
    if host:
        uses = _after_a_host(hosts.of_host(host, project), before)
    elif base:
        uses = _after_a_base(hosts.of_variable(base, project), before)
    else:
        uses = _bare(occurrence, before)
    if _is_in_a_borrowed_service(occurrence):
        return
    for reach, doubt in uses:
        is_start = reach is Reach.START or path.endswith("*")
        detail = f" {Reach.START}" if is_start else f"{contexts.method_of(occurrence, before)} {reach}"
        yield Reference(path.rstrip("*"), occurrence, detail=detail, doubt=doubt)


def _after_a_host(whose: Whose, before: str) -> list[Use]:
    reach = Reach.START if contexts.is_base_url(before) else Reach.WHOLE
    return [] if whose is Whose.OTHERS else [Use(reach, None if whose is Whose.OURS else _OTHER_SERVER)]


def _after_a_base(whose: Whose, before: str) -> list[Use]:
    if whose is Whose.OURS:
        return [Use(Reach.END), Use(Reach.WHOLE, _PREFIX_IN_BASE)]
    return [Use(Reach.END, _OTHER_SERVER)] if whose is Whose.UNKNOWN or contexts.is_request(before) else []


def _bare(occurrence: Occurrence, before: str) -> list[Use]:
    document = occurrence.document
    is_operator = occurrence.region is Region.CODE and document.suffix in _PROGRAMS
    use = None if is_operator else contexts.use_of(occurrence, before)
    if use is None or use.reach is not Reach.WHOLE or not occurrence.is_written:
        return [use] if use else []
    # A comment is often relative to its router, and a list of endpoints to the API's base URL.
    relative = use._replace(reach=Reach.END)
    if not document.is_prose:
        return [relative]
    return [use, relative] if contexts.is_request(before) else [use]


def _continued(path: str, occurrence: Occurrence) -> str:
    """Add what is concatenated to the path, and drop a query."""
    position = 0
    while path.endswith("/") and (added := _ADDED.match(occurrence.after, position)):
        path, position = f"{path}{{{added[1]}}}{added[2] or ''}", added.end()
    return _QUERY.sub("", path)


def _is_in_a_borrowed_service(occurrence: Occurrence) -> bool:
    """The health check of a database asks the database."""
    borrowed = hosts.borrowed_services(occurrence.document)
    keys = contexts.keys_over(occurrence) if borrowed else ()
    return keys[2:3] == ("healthcheck",) and keys[1] in borrowed
