"""Defaults that changed, while docs, help strings, comments or examples still give the old value."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from looseends.consequences.declarations import manifests
from looseends.consequences.declarations.defaults import (
    UNNAMED,
    Default,
    default_given_by,
    defaults_in,
    statement_around,
)
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.history import Event
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention, Removal, doubted
from looseends.consequences.subjects.default_mentions import Claim, claims_at, claims_beside
from looseends.consequences.subjects.key_spellings import places_of, words_of
from looseends.model.scan import Subject, SubjectKind
from looseends.text.identifiers import spellings

_RECENT = 20  # changes
_MOST_USES = 20

_Declared = tuple[Document, Default]
_Places = Callable[[str], list[Occurrence]]


class _Change(NamedTuple):
    event: Event
    before: Document
    old: Default
    new: str


def find(project: Project) -> Iterator[Removal]:
    places = cache(lambda key: places_of(project, key))
    seen: set[tuple[str, str]] = set()
    told: set[Claim] = set()
    revalued = (key for event in project.history.events for key in event.edit.revalued)
    followed = set(project.negative_cache.unknown("defaults", revalued))
    fruitless = set(followed)
    events = (event for event in project.history.events if _is_worth_reading(event, places, followed))
    for change in (change for event in events for change in _changes(project, event)):
        if change.old[:2] not in seen and (today := _today(project, change)):
            seen.add(change.old[:2])
            # A flag and the parameter behind it change together, and are one finding.
            claims = [one for one in _claims(project, change, today, places) if one not in told]
            told.update(claims)
            fruitless.difference_update(change.event.edit.revalued if claims else ())
            yield _removal(change, today[1].value, claims)
    for key in fruitless:
        project.negative_cache.note("defaults", key)


def _is_worth_reading(event: Event, places: _Places, followed: set[str]) -> bool:
    """Reading both versions is slow, so an old edit is read only for keys that something describes."""
    keys, path = event.edit.revalued, event.edit.new_path or ""
    if path.endswith(".json"):
        return "schema" in path.lower() and role_of(path) is Role.CONFIG
    if not keys or manifests.is_manifest(path):
        return False
    return event.change.age <= _RECENT or UNNAMED in keys or any(map(places, followed.intersection(keys)))


def _claims(project: Project, change: _Change, today: _Declared, places: _Places) -> Iterator[Claim]:
    old, now = change.old.value, today[1].value
    declarations = [today, *_users(project, change.old.key)]
    for document, declared in declarations:
        yield from claims_at(document, statement_around(_skeleton(document), declared.offset), old, now)
    keys = dict.fromkeys(declared.key for _, declared in declarations)
    claims = [one for key in keys for place in places(key) for one in claims_beside(place, old, now)]
    doubt = _rival(project, change) if claims else None
    yield from (claim._replace(doubt=claim.doubt or doubt) for claim in claims)


def _users(project: Project, constant: str) -> Iterator[_Declared]:
    """Yield the options and fields that take their default from a constant."""
    files = _sources(project, [constant]) if constant.isupper() or "default" in constant.lower() else []
    for use in [use for file in files for use in file.find(constant)][:_MOST_USES]:
        document = use.document
        given = default_given_by(document.code, _skeleton(document), range(use.start, use.end))
        if given and not use.is_written and not use.follows(r"(?i)env\w*\W*$"):
            yield document, given


def _changes(project: Project, event: Event) -> Iterator[_Change]:
    before, after = project.before(event), project.after(event)
    if before is None or after is None or before.role is Role.FOREIGN:
        return
    old, new = _defaults(before), _defaults(after)
    for key in sorted(key for key in old.keys() & new.keys() if key.strip("_").lower() != "version"):
        had, has = ([one.value.lower() for one in side[key]] for side in (old, new))
        gone = {one.value: one for one in reversed(old[key]) if _is_fewer(one.value, has, had)}
        come = {one.value for one in new[key] if _is_fewer(one.value, had, has)}
        if len(gone) == len(come) == 1:
            yield _Change(event, before, gone.popitem()[1], come.pop())


def _is_fewer(value: str, these: list[str], those: list[str]) -> bool:
    return these.count(value.lower()) < those.count(value.lower())


def _today(project: Project, change: _Change) -> _Declared | None:
    """Return the key's default as it is now, unless the key is gone or the old value came back."""
    key, own = change.old.key, project.tree.documents.get(change.event.edit.new_path or "")
    files = [own] if own and key in _defaults(own) else _sources(project, [key])
    found = [(file, one) for file in files for one in _defaults(file).get(key, ())]
    unchanged = [pair for pair in found if pair[1].value == change.new]
    values = {one.value.lower() for _, one in found}
    return next(
        iter(unchanged or (found if len(values) == 1 and values != {change.old.value.lower()} else ())), None
    )


def _rival(project: Project, change: _Change) -> str | None:
    """Return a doubt if a like key still has the old value. One word may be short for a longer name."""
    words, old = words_of(change.old.key), change.old.value.lower()
    is_short = len(words) == 1
    holders = project.tree.holding_part(words[0]) if is_short else ()
    longer = [one for one in holders if one.role is Role.SOURCE]
    for file in longer or _sources(project, [change.old.key, *spellings(words)]):
        for key, found in _defaults(file).items() if old.rstrip("smhd") in file.text.lower() else ():
            is_alike = words[0] in words_of(key) if is_short else words_of(key) == words
            if is_alike and any(one.value.lower() == old for one in found):
                return f"`{key}` is still {change.old.value} in {file.path}"
    return None


def _sources(project: Project, names: Sequence[str]) -> list[Document]:
    holders = {one for name in names if name for one in project.tree.holding(name) if one.role is Role.SOURCE}
    return sorted(holders, key=lambda document: document.path)


@lru_cache(maxsize=256)
def _defaults(document: Document) -> dict[str, list[Default]]:
    question = f"defaults {document.syntax.name}"
    index: dict[str, list[Default]] = {}
    for row in document.recall(question, lambda: list(defaults_in(document.code, _skeleton(document)))):
        index.setdefault(row[0], []).append(Default(*row))
    return index


@lru_cache(maxsize=16)
def _skeleton(document: Document) -> str:
    """Return the code with the insides of its strings blanked, so that their brackets do not count."""
    pieces, position = [], 0
    for start, end, region in document.spans:
        if region is Region.STRING:
            pieces += [document.code[position:start], re.sub(r"[^\"']", " ", document.code[start:end])]
            position = end
    return "".join(pieces) + document.code[position:]


def _removal(change: _Change, now: str, claims: Sequence[Claim]) -> Removal:
    key, old = change.old.key, change.old.value
    return Removal(
        subject=Subject(f"{key} = {old}", SubjectKind.VALUE, key),
        cause=change.event,
        statement=f"changed `{key}` from {old} to {now}",
        mentions=[_mention(claim) for claim in claims],
        declaration=change.before.evidence(change.before.index_at(change.old.offset)),
        replacement=f"{key} = {now}",
    )


def _mention(claim: Claim) -> Mention:
    return doubted(claim.occurrence, claim.doubt) if claim.doubt else Mention(claim.occurrence)
