"""Code that still loads a package which its manifest has just stopped requiring."""

import re
from collections.abc import Iterator

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.subjects.removed_declarations import RemovedDeclaration, losses_in_source
from looseends.text import identifiers

_SETTLING = 30  # commits; an import that lasted longer must be working
_IMPORT = (
    r"""^(?:import|from|(?:pub )?use|extern crate) $|^(?:import|export|\}).*\bfrom ["']$"""
    r"""|^(?:import|require) ["']$|^(?:(?:const|let|var|import) .*= ?)?require\(["']$"""
)
_TOOL_SETTINGS = re.compile(r"rc(?:\.\w+)?$|\.config\.[cm]?[jt]s$")
# Packages on npm that have the name of one of Node's own modules.
_IN_NODE = frozenset(
    "assert buffer console constants crypto domain events fs http https os path process punycode querystring "
    "readline stream string_decoder timers tty url util vm zlib".split()
)


def broken_imports(project: Project, removed: RemovedDeclaration) -> list[Occurrence]:
    """Cargo and npm give code only what it requires.

    Elsewhere a package is often dropped because another brings it along, so its imports are
    leftovers only if the same change took it out of the source, and they are outside the source.
    """
    name, change = removed.declaration.name, removed.event.change
    if change.age > _SETTLING or _has_another_provider(project, name):
        return []
    imports = [one for one in _uses(project, removed) if one.follows(_IMPORT) or _is_configured(one, name)]
    if removed.document.name in ("Cargo.toml", "package.json"):
        return imports
    gave_it_up = any(event.change is change for event in losses_in_source(project, name, _module(name)))
    return imports if gave_it_up and all(one.role is not Role.SOURCE for one in imports) else []


def _uses(project: Project, removed: RemovedDeclaration) -> Iterator[Occurrence]:
    """Yield where the package's own code, outside comments and multi-line strings, has the whole name."""
    name = removed.declaration.name
    for spelling in dict.fromkeys((name, _module(name))):
        for one in project.occurrences(spelling):
            span = one.document.span_at(one.start)
            is_quoted_code = span and span.region is Region.STRING and span.start < one.start - 1
            is_inside = one.path.startswith(removed.document.folder) and not one.document.is_prose
            if is_inside and not (one.is_written or is_quoted_code or one.precedes(r"-|\.[cm]?js\b")):
                yield one


def _is_configured(occurrence: Occurrence, name: str) -> bool:
    """Whether a tool's settings name it as a parser, a preset or a plugin."""
    is_settings = occurrence.role is Role.CONFIG and _TOOL_SETTINGS.search(occurrence.document.name)
    is_loaded = occurrence.follows(r"(?i)(?:parser|presets?|plugins?|extends|loader|require)\W{1,8}$")
    return bool(is_settings and is_loaded and identifiers.is_distinctive(name))


def _has_another_provider(project: Project, name: str) -> bool:
    module = _module(name)
    is_local = any(
        f"{one}{end}" in project.tree.by_name for one in (name, module) for end in ("", ".rs", ".py")
    )
    is_typed = identifiers.folded(f"@types/{name}") in project.identity.dependencies
    return is_local or is_typed or name in _IN_NODE or project.identity.is_foreign(module)


def _module(name: str) -> str:
    return name.lower().replace("-", "_")
