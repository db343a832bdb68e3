"""Where CI and a forge's settings keep patterns of paths."""

import posixpath
import re
from collections.abc import Iterator

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.structure import located
from looseends.consequences.references.key_paths import Entries

# For each name of a file, the keys whose values are patterns from the repository's root.
_KEYS = {
    r"workflows/[^/]+": ("on.*.paths|paths-ignore",),
    r"gitlab-ci[^/]*|\.gitlab/.+|^\.?ci/.+": ("**.changes|exists", "**.changes|exists.paths"),
    r"azure-pipelines[^/]*": ("trigger|pr.paths.include|exclude",),
    r"\.drone|\.woodpecker(?:/[^/]+)?": ("**.when.path", "**.when.path.include|exclude"),
    r"\.github/dependabot": ("updates.directory|directories",),
    r"\.github/[^/]*(?:labeler|filters)[^/]*": (
        *("*", "*.any|all", "*.added|modified|deleted"),
        "**.any-glob-to-any-file|any-glob-to-all-files|all-globs-to-any-file|all-globs-to-all-files",
    ),
    r"codecov": ("ignore", "**.paths"),
    r"codeql[^/]*": ("paths|paths-ignore",),
}
_FILTER_ACTIONS = r"paths-filter|changed-files"
_FILTER_INPUTS = ("filters", "files", "files_ignore", "files_yaml")
_FILTER_LINE = r"(?m)^[ \t]*+(?:- (?:[\w|]+: )?)?[\"']?([^\s\"':#|>]+)[\"']?[ \t]*$"


def patterns_in(document: Document) -> Iterator[tuple[Occurrence, str]]:
    """Yield each pattern as it stands, and as .gitignore would write it at the repository's root."""
    if document.name in ("CODEOWNERS", ".gitattributes"):
        base = document.folder if document.name == ".gitattributes" else ""
        for found in re.finditer(r"(?m)^[ \t]*([^\s#\[^]\S*)", document.text):
            is_anchored = "/" in found[1].rstrip("/")
            if is_anchored or document.name == "CODEOWNERS":  # attributes by name alone are stock
                pattern = posixpath.join("/", base, found[1].lstrip("/")) if is_anchored else found[1]
                yield Occurrence(document, *found.span(1)), pattern
    elif document.suffix in ("yml", "yaml"):
        for written in _in_yaml(document):
            if path := written.text.removeprefix("!").removeprefix("./").lstrip("/"):
                yield written, f"/{path}"


def _in_yaml(document: Document) -> Iterator[Occurrence]:
    keys = next(
        (keys for name, keys in _KEYS.items() if re.search(rf"(?:{name})\.ya?ml$", document.path)), ()
    )
    if not keys:
        return
    file = Entries(document)
    yield from (entry.value_in(document) for entry in file.values(*keys))
    for uses in file.values("**.steps.uses"):
        inputs = (file.at(*uses.keys[:-1], "with", name) for name in _FILTER_INPUTS)
        for entry in filter(None, inputs) if re.search(_FILTER_ACTIONS, str(uses.value)) else ():
            # The filters are YAML within a string, which keeps no places.
            position = entry.value_at
            for pattern in re.findall(_FILTER_LINE, entry.value or ""):
                written = located(document, pattern, position)
                position = written.end
                yield written
