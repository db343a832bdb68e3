"""The kinds of reference. To add one, write its module and list it here."""

import importlib
import re
from collections.abc import Callable, Iterator

from looseends.consequences.project import Project
from looseends.consequences.references.kind import Kind

_CODE = r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|rb|php|cs|swift|[ch](?:pp)?|cc)$"
_YAML = r"\.ya?ml$"
_PYTHON = r"(?:pyproject\.toml|setup\.cfg|setup\.py)"
_GONE = r"^-"

# A stop has no time to import them all. Each is loaded only if a changed path matches its pattern.
_MODULES = {
    "docs.anchors": r"\.(?:mdx?|markdown|rst)$",
    "docs.navigation": _GONE,
    "ci.path_patterns": _GONE,
    "ci.jobs": r"(?:workflows/.*|action)\.ya?ml$",
    "ci.inputs": r"(?:workflows/.*|action)\.ya?ml$",
    "ci.gitlab": _YAML,
    "ci.pipelines": r"(?:circleci|azure-pipelines|buildkite|drone|woodpecker|cloudbuild).*\.ya?ml$",
    "containers.compose": r"compose.*\.ya?ml$",
    "containers.dockerfiles": r"(?i)(?:docker|container)file[^/]*$",
    "packages.extras": rf"{_PYTHON}$",
    "packages.cargo_features": r"Cargo\.toml$",
    "packages.npm_exports": r"package\.json$",
    "packages.entry_points": rf"(?:{_PYTHON}|package\.json|Cargo\.toml)$",
    "packages.scripts": r"(?i)(?:(?:package|composer)\.json|makefile|\.mk|just(?:file)?"
    r"|taskfile.*|noxfile\.py)$",
    "packages.minimum_versions": r"(?:\.toml|setup\.(?:cfg|py)|(?:package|composer)\.json|go\.mod"
    r"|\.gemspec|pom\.xml|\.gradle(?:\.kts)?)$",
    "routes": _CODE,
    "settings_keys": rf"{_CODE}|[sS]chema.*\.json$",
    "code.qualified_names": _CODE,
    "code.imports": r"\.(?:py|m?[jt]sx?)$",
    "code.members": _CODE,
    "code.arguments": r"\.(?:py|kt|php|cs|rb|swift)$",
    "code.packaged_names": r"\.(?:java|kt|cs|php)$",
}


def kinds_for(project: Project, is_wanted: Callable[[str], bool]) -> Iterator[Kind]:
    """`is_wanted` takes a module's full name."""
    history = project.history
    listing = "\n".join([*history.by_old_path, *(f"-{path}" for path in history.departures)])
    for name, definers in _MODULES.items():
        if is_wanted(module := f"{__name__}.{name}") and re.search(definers, listing, re.MULTILINE):
            yield from (kind(project) for kind in importlib.import_module(module).KINDS)
