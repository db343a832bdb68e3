"""All the parts of routes that one file holds."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from looseends.consequences.declarations.languages import BY_SUFFIX
from looseends.consequences.files.document import Document
from looseends.consequences.files.lexer import Region, Syntax
from looseends.consequences.project import Project
from looseends.consequences.references.kinds.routes import conventions
from looseends.consequences.references.kinds.routes.calls import Source
from looseends.consequences.references.kinds.routes.parts import SITE, Part, Sort, joined
from looseends.consequences.references.kinds.routes.routers import Routers

_CONSTANT = re.compile(
    r"""(?m)^[ \t]*+(?:\w++ )*?(\w++)(?:: ?&?\w++| string)?[ \t]*+(?::?=|:) ?["'`](/[\w/{}:.-]*+)["'`]"""
    r"[,;]?[ \t]*$"
)
_IMPORT = re.compile(r"import\b\s*(?:\([^()]*|(?:.*\\\n)*.*)")
_SCRIPT_SUFFIX = re.compile(r"\.[cm]?[jt]sx?$")


def parts_of(document: Document, project: Project) -> Iterator[Part]:
    source = Source(document.text.partition("#[cfg(test)]\nmod ")[0], document.syntax)
    yield from conventions.by_file(document)
    parts = list(_declared(source, document))
    made = {part.owner for part in parts if part.sort is Sort.PREFIX}
    for owner in sorted({part.owner for part in parts if part.sort is Sort.ROUTE} - made):
        if owner.isidentifier() and (target := _imported(owner, document, project)) != owner:
            yield Part(Sort.ALIAS, "", 0, owner, target=target)
    for part in parts:
        if part.owner == SITE and document.path.endswith("routes/api.php"):  # Laravel's convention
            yield part._replace(path=joined("api", part.path))
        else:
            yield part._replace(target=_imported(part.target, document, project)) if part.target else part
    for found in _CONSTANT.finditer(source.code):
        yield Part(Sort.CONSTANT, found[2], source.line_at(found.start(1)), found[1])


@lru_cache(maxsize=16)
def routes_shown(document: Document) -> list[Part]:
    """Return the routes that a file spells out for itself, be it in a test or in a sample."""
    if not document.is_prose:
        source = Source(document.text, document.syntax)
        return [part for part in _declared(source, document) if part.sort not in (Sort.APP, Sort.PREFIX)]
    samples = (document.text[start:end] for start, end, region in document.spans if region is Region.SAMPLE)
    source = Source("\n".join(samples).replace("```", ""), Syntax.JAVASCRIPT)
    return [part for part in Routers(source, "js").parts() if part.sort is Sort.ROUTE]


def _declared(source: Source, document: Document) -> Iterator[Part]:
    if document.suffix == "rb":
        yield from conventions.in_ruby(source, is_rails="config/routes" in document.path)
        return
    if document.suffix in ("ts", "js", "java", "kt", "cs", "php"):
        yield from conventions.annotated(source)
    if document.suffix == "py":
        yield from conventions.controller_paths(source)
    yield from Routers(source, "js" if document.syntax is Syntax.JAVASCRIPT else document.suffix).parts()


def _imported(target: str, document: Document, project: Project) -> str:
    """Spell a name with the module that it comes from. A quote in front marks a module's own name."""
    if target.startswith("'"):
        return _module(target[1:], document)
    first, *rest = filter(None, re.split(r"[.:]", target))
    may_be_imported = document.suffix in BY_SUFFIX and _may_import(document, first)
    imports = project.outlines.parsed(document).imports if may_be_imported else []
    found = next((one for one in imports if one.local == first), None)
    names = [_module(found.module, document), found.original] if found else [first]
    return "/".join(filter(None, [*names, *rest]))


def _may_import(document: Document, name: str) -> bool:
    """Python and Go name what they import after the keyword, which spares parsing most of their files."""
    if document.suffix not in ("py", "go"):
        return True
    return any(name in statement for statement in _IMPORT.findall(document.code))


def _module(name: str, document: Document) -> str:
    if document.suffix == "py":
        bare = name.lstrip(".")
        dots = len(name) - len(bare)
        name = "./" * bool(dots) + "../" * (dots - 1) + bare.replace(".", "/")
    name = _SCRIPT_SUFFIX.sub("", name).replace("::", "/")
    path = posixpath.normpath(posixpath.join(document.folder, name)) if name.startswith(".") else name
    return "/" * name.startswith(".") + re.sub(r"^(?:[@~#$]\w*|crate|super|self)/|^\.$|/index$", "", path)
