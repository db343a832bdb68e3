"""The kinds of reference. To add one, write its module and list it here."""

import importlib
import re
from collections.abc import Iterator

from looseends.consequences.project import Project
from looseends.consequences.references.kind import Kind

_CODE = r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|rb|php|cs|swift|[ch](?:pp)?|cc)$"
_YAML = r"\.ya?ml$"
_GONE = r"^-"

# A stop has no time to import them all. Each is loaded only if a changed path matches its pattern.
_MODULES = {
    "anchors": r"\.(?:mdx?|markdown|rst)$",
    "navigation": _GONE,
    "path_patterns": _GONE,
    "ci_jobs": r"(?:workflows/.*|action)\.ya?ml$",
    "ci_inputs": r"(?:workflows/.*|action)\.ya?ml$",
    "gitlab_ci": _YAML,
    "pipelines": r"(?:circleci|azure-pipelines|buildkite|drone|woodpecker|cloudbuild).*\.ya?ml$",
    "compose": r"compose.*\.ya?ml$",
    "dockerfiles": r"(?i)(?:docker|container)file[^/]*$",
    "python_packaging": r"(?:pyproject\.toml|setup\.cfg|setup\.py)$",
    "cargo_features": r"Cargo\.toml$",
    "npm_packages": r"package\.json$",
    "entry_points": r"(?:pyproject\.toml|setup\.cfg|setup\.py|package\.json|Cargo\.toml)$",
    "scripts": r"(?i)(?:(?:package|composer)\.json|makefile|\.mk|just(?:file)?|taskfile.*|noxfile\.py)$",
    "minimum_versions": r"(?:\.toml|setup\.(?:cfg|py)|(?:package|composer)\.json|go\.mod|\.gemspec|pom\.xml"
    r"|\.gradle(?:\.kts)?)$",
    "routes": _CODE,
    "settings_keys": rf"{_CODE}|[sS]chema.*\.json$",
    "qualified_names": _CODE,
    "arguments": r"\.(?:py|kt|php|cs|rb|swift)$",
    "packaged_names": r"\.(?:java|kt|cs|php)$",
}


def kinds_for(project: Project) -> Iterator[Kind]:
    history = project.history
    edited = {event.edit.old_path or "" for event in history.events}
    listing = "\n".join([*edited, *(f"-{path}" for path in history.departures)])
    for name, definers in _MODULES.items():
        if re.search(definers, listing, re.MULTILINE):
            yield from (kind(project) for kind in importlib.import_module(f"{__name__}.{name}").KINDS)
