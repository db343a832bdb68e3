"""Confirming that a name from the prefilter was declared before a change and not after it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, islice

from looseends.consequences.declarations import Declaration
from looseends.consequences.files.document import Document
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal
from looseends.consequences.rules import Traits
from looseends.model.scan import Subject, SubjectKind, Suppression
from looseends.text import identifiers

_NOUNS = {SubjectKind.ENV: "environment variable", SubjectKind.CONFIG_KEY: "config key"}
_PARSED_KINDS = (SubjectKind.SYMBOL, SubjectKind.PARAMETER)
_BODY_LINES = 4
_CHANGES_TRIED = 6  # a declaration goes with the last uses of its name, or shortly before

Counts = Callable[[str | None, str | None, Declaration], bool]
"""Whether a declaration in the file with this path and blob is to count."""


@dataclass(frozen=True)
class RemovedDeclaration:
    event: Event
    document: Document
    """The file before the change."""
    declaration: Declaration
    owners: frozenset[str]
    """Each class or function that lost the name in this change."""


_TRAITS: Traits[RemovedDeclaration] = Traits()


@_TRAITS.trait("it was a member, and another type may have it")
def was_a_member(removed: RemovedDeclaration) -> bool:
    return removed.declaration.kind is SubjectKind.SYMBOL and bool(removed.declaration.scope)


def losses_in_source(project: Project, *terms: str) -> list[Event]:
    events = (event for term in dict.fromkeys(terms) for event in project.history.losses.get(term, ()))
    own = (
        event
        for event in events
        if role_of(path := event.edit.old_path or "") is Role.SOURCE
        and not project.tree.is_historical(path)
        and not project.tree.is_ignored(path)
    )
    return sorted(own, key=lambda event: event.change.age)


def last_removed(
    project: Project,
    events: Iterable[Event],
    name: str,
    kinds: Sequence[SubjectKind],
    counts: Counts = lambda *_: True,
) -> RemovedDeclaration | None:
    """Return the newest removal. `kinds` gives what to look for, and which to prefer within one change."""
    for _, together in islice(groupby(events, key=lambda event: event.change), _CHANGES_TRIED):
        lost = [(event, found) for event in together for found in _lost(project, event, name, kinds, counts)]
        if lost:
            event, best = min(lost, key=lambda pair: (kinds.index(pair[1].kind), pair[1].scope))
            before = project.before(event)
            owners = frozenset(found.scope for _, found in lost) - {""}
            return RemovedDeclaration(event, before, best, owners) if before else None
    return None


def removal_from(
    project: Project,
    removed: RemovedDeclaration,
    mentions: Sequence[Mention],
    suppressions: tuple[Suppression, ...] = (),
    verb: str = "removed",
) -> Removal:
    name, kind, scope, *_ = removed.declaration
    replacement = replacement_for(project, removed)
    thing = f"the {_NOUNS.get(kind, kind)} `{name}`" if kind is not SubjectKind.SYMBOL else f"`{name}`"
    if scope and kind in _PARSED_KINDS:
        thing += f" of `{scope}`"
    return Removal(
        subject=Subject(name, kind),
        cause=removed.event,
        statement=f"replaced {thing} with `{replacement}`" if replacement else f"{verb} {thing}",
        mentions=mentions,
        declaration=removed.document.evidence(removed.declaration.first),
        replacement=replacement,
        suppressions=suppressions,
        traits=_TRAITS.of(removed),
    )


def replacement_for(project: Project, removed: RemovedDeclaration) -> str | None:
    return _declared_instead(project, removed) or _written_instead(project, removed)


def _written_instead(project: Project, removed: RemovedDeclaration) -> str | None:
    """Return the new name that the commit put in the old one's place on lines that are otherwise the same."""
    name, change = removed.declaration.name.lstrip("-"), removed.event.change
    if removed.declaration.kind is SubjectKind.DEPENDENCY:
        return None
    losses = (event for event in project.history.losses.get(name, ()) if event.change is change)
    votes = Counter[str]()
    for event in islice(losses, _CHANGES_TRIED):
        before, after = project.before(event), project.after(event)
        for use in before.find(name)[:_CHANGES_TRIED] if before and after else ():
            if before and after and len(identifiers.words(use.line)) > 2:
                line = rf"(?m)^[ \t]*{re.escape(use.before.lstrip())}([\w-]+){re.escape(use.after)}$"
                votes.update({new for new in re.findall(line, after.text) if not before.find(new)})
    (new, count), *others = votes.most_common(2) or [("", 0)]
    if count < 2 or others or not project.tree.holding(new):
        return None
    return removed.declaration.name.removesuffix(name) + new


def _declared_instead(project: Project, removed: RemovedDeclaration) -> str | None:
    """Return the one new name that took the old one's place: alike in name, or the same in all but name."""
    old, before, after = removed.declaration, removed.document, project.after(removed.event)
    if after is None:
        return None
    parsed = old.kind in _PARSED_KINDS and old in project.outlines.parsed(before).declarations
    known = {found.name for found in _of_kind(project, before, old, parsed)}
    now = _of_kind(project, after, old, parsed)
    only_swap = known - {found.name for found in now} <= {old.name}
    scores = {new.name: _likeness(before, old, after, new, only_swap) for new in now if new.name not in known}
    # A shim names its successor.
    shims = (after.lines[found.first : found.last + 1] for found in now if found.name == old.name and parsed)
    for name in set(identifiers.words(" ".join(line for shim in shims for line in shim))) & scores.keys():
        scores[name] += 1
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    is_tied = len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < 0.1
    if not ranked or scores[ranked[0]] < 1 or is_tied:
        return None
    return ranked[0] if project.tree.holding(ranked[0].lstrip("-")) else None


def has_fewer_siblings(project: Project, removed: RemovedDeclaration) -> bool:
    """Whether its scope is still there with fewer of its kind, as it is not after a renaming or a move."""
    after, old = project.after(removed.event), removed.declaration
    had = len(_of_kind(project, removed.document, old, parsed=True))
    return after is not None and 0 < len(_of_kind(project, after, old, parsed=True)) < had


def _lost(
    project: Project, event: Event, name: str, kinds: Sequence[SubjectKind], counts: Counts
) -> list[Declaration]:
    def declared(path: str | None, blob: str | None) -> list[Declaration]:
        named = project.outlines.named(path, blob, name, kinds)
        return [found for found in named if counts(path, blob, found)]

    edit = event.edit
    had = declared(edit.old_path, edit.old_blob)
    remaining = {found.kind for found in declared(edit.new_path, edit.new_blob)} if had else set()
    return [found for found in had if found.kind not in remaining]


def _of_kind(project: Project, document: Document, like: Declaration, parsed: bool) -> list[Declaration]:
    if parsed:
        pool = project.outlines.parsed(document).declarations
    else:
        pool = project.outlines.conventional(document.path, document.blob, like.kind)
    return [found for found in pool if (found.kind, found.scope) == (like.kind, like.scope)]


def _likeness(
    before: Document, old: Declaration, after: Document, new: Declaration, only_swap: bool
) -> float:
    """Score from 1 upwards where the new declaration passes for the old one renamed."""
    by_name = SequenceMatcher(None, identifiers.folded(old.name), identifiers.folded(new.name)).ratio()
    old_rest, new_rest = _rest(before, old), _rest(after, new)
    by_rest = SequenceMatcher(None, old_rest, new_rest).ratio() if len(old_rest) >= 4 else 0.0
    if old.kind is SubjectKind.DEPENDENCY:
        by_rest = 0.0  # any two lines of a manifest look alike
    passes = by_name >= 0.8 or by_rest >= 0.9 or (by_name >= 0.55 and (only_swap or by_rest >= 0.7))
    return passes + (by_name + by_rest) / 2.1


def _rest(document: Document, declaration: Declaration) -> list[str]:
    lines = document.lines[declaration.first : min(declaration.last + 1, declaration.first + _BODY_LINES)]
    return identifiers.words(" ".join(lines).replace(declaration.name.lstrip("-"), ""))[:100]
