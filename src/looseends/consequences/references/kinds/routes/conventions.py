"""Routes that no router is called for: annotated controllers, routing by file, and Ruby's blocks."""

import re
from collections.abc import Iterator

from looseends.consequences.files.document import Document
from looseends.consequences.references.kinds.routes.calls import Source, path_in
from looseends.consequences.references.kinds.routes.parts import SITE, VERBS, Part, Sort, joined

_VERBS = "|".join(VERBS)
_NAME = rf"Controller|Route|Path|RequestMapping|All|Sse|(?:Http)?(?P<verb>{_VERBS.title()})(?:Mapping)?"
_ANNOTATION = re.compile(
    rf"(?:@|(?m:^)[ \t]*#?\[)(?P<name>{_NAME})\b"
    r"""(?:\(\s*\{?\s*(?:(?:value|path)\s*[=:]\s*)?[\[{]?\s*(?P<path>"[^"\n]*"|'[^'\n]*'|[A-Z][\w.]*+))?"""
    r"|\bclass (?P<type>\w+)"
)
_ANNOTATED = re.compile(rf"[@\[](?:{_NAME})")  # far quicker to rule out
_PROPERTY = re.compile(r"\$\{[^{}]*\}")  # Spring fills it in from its settings
_GLOBAL_PREFIX = re.compile(r"\.setGlobalPrefix\(([^,)\n]*)|\bNestFactory\.create")
_CONTROLLER_PATH = re.compile(r"""(?m)^    path = ["'](/[^"'\n]*)""")
_ROUTE_FILE = re.compile(
    r"(?:^|/)(?:app(?P<next>(?:/.*)?)/(?:route|page)|routes(?P<svelte>(?:/.*)?)/\+(?:server|page)"
    r"|(?:pages|server)(?P<api>/api/.*?)(?:/index)?(?:\.(?P<verb>get|post|put|patch|delete))?)"
    r"\.(?:[jt]sx?|svelte)$"
)
_EXPORTED_HANDLER = re.compile(r"export default|export .{0,40}\b(?:GET|POST|PUT|PATCH|DELETE)\b")
_RUBY = re.compile(
    rf"""(?P<indent> *)(?P<name>{_VERBS}|match|namespace|scope|resources?)[ (]+(?:path: )?"""
    r"""(?::(?P<symbol>\w+)|["'](?P<text>[^"']*)["'])"""
)


def annotated(source: Source) -> Iterator[Part]:
    """NestJS, Spring, JAX-RS, Symfony and ASP.NET: the annotation of a class is the prefix of its methods."""
    if "@FeignClient" in source.code or "@RegisterRestClient" in source.code:
        return
    prefix, found = "", list(_ANNOTATION.finditer(source.code)) if _ANNOTATED.search(source.code) else []
    for at, one in enumerate(found):
        if one["type"]:
            continue
        path = _PROPERTY.sub("«»", path_in(one["path"] or "") or "")
        following = found[at + 1] if at + 1 < len(found) else None
        between = source.skeleton[one.end() : following.start()] if following else ""
        if following and following["type"] and not re.search(r"\)[^()@\[]*\{", between):
            prefix = path.replace("[controller]", following["type"].removesuffix("Controller").lower())
        else:
            line, method = source.line_at(one.start("name")), (one["verb"] or "").upper()
            yield Part(Sort.ROUTE, joined(prefix, path), line, SITE, method)
    may_be_nest = "NestFactory" in source.code or "setGlobalPrefix" in source.code
    for one in _GLOBAL_PREFIX.finditer(source.code) if may_be_nest else ():
        if one[1] or ".setGlobalPrefix(" not in source.code:  # so that to add one is to lose the empty one
            yield Part(Sort.PREFIX, path_in(one[1] or "") or "", source.line_at(one.start()), SITE)


def controller_paths(source: Source) -> Iterator[Part]:
    """Litestar: a controller's `path` is the prefix of its methods."""
    for found in _CONTROLLER_PATH.finditer(source.code) if "Controller" in source.code else ():
        yield Part(Sort.PREFIX, found[1], source.line_at(found.start()), source.declaration_at(found.start()))


def by_file(document: Document) -> Iterator[Part]:
    """Next.js, SvelteKit, Nuxt and Astro. A folder in parentheses or after `@` is no part of the path."""
    found = _ROUTE_FILE.search(document.path)
    if found and (found["svelte"] is not None or _EXPORTED_HANDLER.search(document.text)):
        folders = (found["next"] or found["svelte"] or found["api"] or "").split("/")
        path = joined(*(folder for folder in folders if not folder.startswith(("(", "@"))))
        yield Part(Sort.ROUTE, path, 0, "", (found["verb"] or "").upper())
        yield Part(Sort.APP, "", 0, "")


def in_ruby(source: Source, is_rails: bool) -> Iterator[Part]:
    """Rails and Sinatra. A block's extent is told by its indentation."""
    blocks: list[tuple[int, str]] = []
    for index, line in enumerate(source.code.split("\n")):
        indent = len(line) - len(line.lstrip())
        blocks = [block for block in blocks if block[0] < indent or not line.strip()]
        found = _RUBY.match(line)
        if not found or not (is_rails or line.rstrip().endswith(" do")):
            continue
        name = found["name"]
        path = joined(blocks[-1][1] if blocks else "", found["symbol"] or found["text"])
        if name in VERBS or name == "match":
            yield Part(Sort.ROUTE, path, index, SITE, name.upper() if name in VERBS else "")
        elif name.startswith("resource"):
            yield Part(Sort.RESOURCE, path, index, SITE)
        else:
            blocks.append((indent, path))
