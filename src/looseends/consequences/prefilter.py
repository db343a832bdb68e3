"""The prefilter: a cheap pass over a patch for the terms that it may have retired.

It lets too many through on purpose. A parser confirms only the few terms that the tree still mentions.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from looseends.consequences.declarations import defaults, manifests
from looseends.consequences.files.lexer import CODE_SYNTAX, Syntax, suffix_of
from looseends.consequences.files.roles import Role, role_of
from looseends.git.patches import FilePatch
from looseends.text.identifiers import terms

# A comment, a docstring's run of plain words, or a line so long that it is minified.
_NOT_CODE = re.compile(
    rb"[ \t]*+(?:#(?! *define )[ :]|/[/*]|\* |.{1000}"
    rb"|(?!(?:public|private|protected|internal|static|final|abstract|export) )(?:[A-Za-z]++,? ){5})"
)
_NAME = re.compile(rb"-{0,2}[A-Za-z_][\w.-]{1,78}\w")
_DECLARED = re.compile(rb"(?:def|fun|func|function|fn)( \w+)")
_ANCHOR = re.compile(rb"^ {0,3}(?:#|\.\. _|[=-]{3}|\(\S+\)=)|\b(?:id|name)[=:]|\{:? ?#|^[^\n.,:]{1,60}$")
# A route, a mount or a rule for keys can break references by being added.
_RESHAPES = re.compile(rb"""["'`](?:[A-Z]+ )?/\w|prefix|rename|alias|(?:json|yaml|toml|mapstructure):.""")
# A path starts with a slash, a method or a variable, or else it is a call's first argument, or a prefix.
_PATH = re.compile(
    rb"""["'`](?:(?:[A-Z]+ |\^|\$?\{[\w.]++\})?(?=/[^/])"""
    rb"""|(?:(?<=\(.)|(?<=\(r.))(?=\^?[\w-]++/)|(?<=refix[(=].))([^\s"'`]++)(?=["'`])"""
)
_WARNING_STEMS = (b"eprecat", b"removed", b"renamed", b"no longer")
UNREAD = Path(__file__).with_name("unread.gitattributes")


class Edit(NamedTuple):
    """What one change did to one file. This is the form that is cached."""

    old_path: str | None
    new_path: str | None
    old_blob: str | None
    new_blob: str | None
    lost: Sequence[str] = ()
    revalued: Sequence[str] = ()
    """Keys that had one value before and another after."""
    lost_paths: Sequence[str] = ()
    """Strings that may have been pieces of routes."""


@cache
def wants_lines(path: str) -> bool:
    is_code = CODE_SYNTAX.get(suffix_of(path)) not in (Syntax.MARKUP, Syntax.STYLES)
    return (is_code and role_of(path) is Role.SOURCE) or manifests.is_manifest(path)


def prefilter(patch: FilePatch) -> Edit:
    edit = Edit(patch.old_path, patch.new_path, patch.old_blob, patch.new_blob)
    if patch.old_path is None or not wants_lines(patch.old_path):
        return edit
    removed, added = _code(patch.removed), _code(patch.added)
    before = Counter(terms(removed))
    if any(stem in added for stem in _WARNING_STEMS):
        # A new warning about a name is a sign of its retirement, not of its survival.
        warnings = b"".join(line for line in patch.added if any(stem in line for stem in _WARNING_STEMS))
        nearby = b"".join(_DECLARED.findall(b"".join([*patch.context, *patch.added, *patch.removed])))
        before.update(terms(warnings + nearby) * 4)
    after = Counter(terms(added)) if before else before
    lost = [term.decode() for term, count in before.items() if count > after[term] and _NAME.fullmatch(term)]
    revalued = defaults.revalued_keys(removed, added)
    paths = _lost_paths(removed, added) if lost else []
    return edit._replace(lost=lost, revalued=revalued, lost_paths=paths)


def may_retire(patch: FilePatch) -> bool:
    """Whether a patch may have taken away a name, a value, a path or the target of a reference."""
    path = patch.old_path
    if path is None or path != patch.new_path or manifests.is_manifest(path):
        return path is not None
    if role_of(path) in (Role.CI, Role.CONFIG):
        return bool(patch.removed)
    if role_of(path) in (Role.DOCS, Role.AGENT):
        return any(map(_ANCHOR.search, patch.removed))
    edit = prefilter(patch)
    lines = [*patch.removed, *patch.added] if wants_lines(path) else []
    return bool(edit.lost or edit.revalued) or any(map(_RESHAPES.search, lines))


def _lost_paths(removed: bytes, added: bytes) -> list[str]:
    before = Counter(_PATH.findall(removed))
    after = Counter(_PATH.findall(added)) if before else before
    return [path.decode(errors="replace") for path in before - after]


def _code(lines: list[bytes]) -> bytes:
    return b"".join(filterfalse(_NOT_CODE.match, lines))
