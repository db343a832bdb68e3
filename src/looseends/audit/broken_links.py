"""Finds broken links and imports. Targets that may be samples, or exist elsewhere, are skipped."""

import posixpath
import re
from collections.abc import Iterator

from looseends.audit.graph import imported, path_in
from looseends.audit.hosts import HOSTS
from looseends.audit.model import BrokenLink, ReferenceKind
from looseends.audit.references import Reference
from looseends.audit.routes import HISTORIES
from looseends.audit.survey import Survey, is_archived, is_vendored
from looseends.audit.tree import MARKDOWN, Tree, is_outside, join, stem_of

_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//|~|www\.|[\w-]+\.(?:com|org|io|dev|net|ai)(?:/|$)")
_PLACEHOLDER = re.compile(r"[<>{}$*|…]|\.\.\.|(?i:\bpath/to\b|xxx|nnn|yyyy|\b(?:foo|bar|file|filename)\.)")
# A template's links start from where it will be copied to.
_TEMPLATE = re.compile(r"(?i)(?:^|[/_.-])(?:templates?|examples?|samples?|assets)[/_.-]")
# The line says that the file may be absent, or is only an example.
_HEDGE = re.compile(
    r"(?i)\b(?:if|when) (?:\S+ ){0,2}(?:exists?|present)\b|\(optional\)|\bgit-?ignored\b"
    r"|(?:\bexample\**:|\be\.g\.|\bfor example)\W*\["
)
_FILE = re.compile(r"[^./]\.[A-Za-z]\w{0,7}$")
_IMPORTABLE = (*MARKDOWN, ".txt", ".rst")  # `@scope/package.js` and `@app.route` are no imports


def broken_links_in(survey: Survey, ignored: set[str]) -> Iterator[BrokenLink]:
    importing = {route.chain[-1] for route in survey.all_routes() if route.expands_imports}
    for source in filter(_is_maintained, (survey.artifacts.keys() - ignored) | importing):
        lines = enumerate(survey.tree.text(source).split("\n"), 1)
        hedged = {number for number, line in lines if ("[" in line or "@" in line) and _HEDGE.search(line)}
        for reference in survey.graph.references(source):
            is_import = reference.footing is ReferenceKind.IMPORT and source in importing
            must_resolve = (
                is_import or reference.footing is ReferenceKind.LINK
            ) and reference.line not in hedged
            if must_resolve and _is_broken(survey, source, reference):
                suggestion = _namesake(survey.tree, reference)
                yield BrokenLink(source, reference.line, reference.target, is_import, suggestion)
    yield from _dangling(survey)


def _is_maintained(source: str) -> bool:
    """Whether it is a page whose links ought to work here and today."""
    is_dated = is_archived(source) or stem_of(source).lower() in HISTORIES or "/plans/" in f"/{source}"
    is_for_elsewhere = is_vendored(source) or _TEMPLATE.search(source)
    return source.endswith((*MARKDOWN, "rules")) and not (is_dated or is_for_elsewhere)


def _is_broken(survey: Survey, source: str, reference: Reference) -> bool:
    tree, path = survey.tree, path_in(reference.target)
    if not path or _ELSEWHERE.match(path) or _PLACEHOLDER.search(path):
        return False
    if reference.footing is ReferenceKind.IMPORT:
        is_file = path.endswith(_IMPORTABLE) or (path.startswith(("./", "../")) and _FILE.search(path))
        place = join(posixpath.dirname(source), path)
        return bool(is_file) and not imported(tree, source, path) and not tree.may_have(place)
    if not _FILE.search(path) and not (path.endswith("/") and path[0] != "/"):  # a page of a site, or a word
        return False
    if path[0] == "/" and not tree.has(path.split("/")[1]):  # a site's root, or somebody's machine
        return False
    own, *others = (join(base, path.lstrip("/")) for base in survey.graph.bases_of(source))
    places = [own, *(place for place in others if not is_outside(place))]
    pages = [re.sub(r"(?:\.html)?$", ".md", place, count=1) for place in places]
    return not (tree.may_have(own) or tree.may_have(places[-1]) or any(map(tree.has, places + pages)))


def _namesake(tree: Tree, reference: Reference) -> str | None:
    found = tree.ending(posixpath.basename(path_in(reference.target)))
    return found[0] if len(found) == 1 else None


def _dangling(survey: Survey) -> Iterator[BrokenLink]:
    markers = [f"/{marker}/" for host in HOSTS for marker in (*host.folders, *host.files)]
    for link, target in survey.tree.links.items():
        if any(marker in f"/{link}/" for marker in markers) and not is_vendored(link):
            if survey.tree.real(link) is None:
                survey.tree.warnings.add(
                    f"{link} is a link that leaves the project or goes round, so it was not followed"
                )
            elif not survey.tree.may_have(link):
                yield BrokenLink(link, 1, target)
