"""Finds the references that resolve to nothing today, and the change before which each still did."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import chain, islice

from looseends.consequences.files.document import Document
from looseends.consequences.history import Change, Event
from looseends.consequences.negative_cache import fingerprint
from looseends.consequences.project import Project
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference, UnreadableError
from looseends.consequences.references.kinds import kinds_for
from looseends.consequences.removal import Mention, Removal, doubted
from looseends.text.identifiers import words

_FEW_EDITS = 40  # up to here, it is quicker to ask what the edits lost than to resolve every reference
_LARGEST_CHANGE = 300  # edits
_VERSIONS_TRIED = 300  # for one reference; one that never resolved would otherwise cost the whole history
_VERSIONS_TRIED_IN_CODE = 12
_ALIKE = 0.6

_Cause = tuple[Event, Definition]


def find(project: Project) -> Iterator[Removal]:
    known = project.negative_cache
    is_unchanged = known.since is not None and not any(change.edits for change in known.since)
    for kind in kinds_for(
        project, lambda module: not is_unchanged or any(key.startswith(module) for key in known.watched)
    ):
        yield from _Resolver(project, kind).removals()


class _Resolver:
    def __init__(self, project: Project, kind: Kind) -> None:
        self._project, self._kind = project, kind
        self._counts = cache(self._may_hold_definitions)
        history = project.history
        paths = filter(self._counts, history.departures if kind.is_of_files else history.by_old_path)
        edits = (
            [history.departures[path]] if kind.is_of_files else history.by_old_path[path] for path in paths
        )
        self._events = sorted(chain.from_iterable(edits), key=lambda event: event.change.age)
        self._name = f"{type(kind).__module__}.{type(kind).__name__}"
        self._is_small = len(self._events) <= (_LARGEST_CHANGE if project.checks_a_change else _FEW_EDITS)
        self._defined_in = cache(self._read)
        self._defined_now = cache(self._current)

    def removals(self) -> Iterator[Removal]:
        causes: dict[tuple[object, ...], _Cause | None] = {}
        broken: dict[object, list[tuple[_Cause, Reference]]] = defaultdict(list)
        for reference in (
            found for document in self._documents() for found in self._kind.references(document)
        ):
            key = (reference.name, reference.scope, reference.detail)
            if key not in causes:
                causes[key] = self._cause(reference)
            if (cause := causes[key]) and not cause[1].is_wildcard:
                broken[self._kind.subject(cause[1])].append((cause, reference))
        self._watch({reference.occurrence.path for group in broken.values() for _, reference in group})
        for group in broken.values():
            event, lost = min((cause for cause, _ in group), key=lambda cause: cause[0].change.age)
            yield self._removal(event, lost, [reference for _, reference in group])

    def _may_hold_definitions(self, path: str) -> bool:
        return bool(path) and self._kind.defines(path) and not self._project.tree.is_ignored(path)

    def _documents(self) -> Iterable[Document]:
        """Return the files in which a reference may be broken, ruling out as many as is cheap."""
        project, known = self._project, self._project.negative_cache
        paths: Iterable[str] = project.tree.documents if self._events else ()
        if self._events and known.since is not None:
            paths = sorted({*known.watched.get(self._name, ()), *self._affected_by(known.since)})
        elif self._is_small:
            paths = sorted(self._naming(one for event in self._events for one in self._difference(event)[0]))
        documents = filter(project.searches, filter(None, map(project.tree.documents.get, paths)))
        return (one for one in documents if any(mark in one.text for mark in self._kind.marks))

    def _naming(self, definitions: Iterable[Definition]) -> set[str]:
        terms = {term for definition in definitions for term in self._kind.search_terms(definition)}
        return {document.path for term in terms for document in self._project.tree.holding(term)}

    def _affected_by(self, changes: Sequence[Change]) -> set[str]:
        """Return the files that the changes wrote, and those that may name what they took away or added."""
        events = [Event(change, edit) for change in changes for edit in change.edits]
        own = (one for one in events if self._counts(one.edit.old_path or one.edit.new_path or ""))
        changed = (definition for event in own for side in self._difference(event) for definition in side)
        return self._naming(changed) | {path for _, edit in events for path in edit[:2] if path}

    def _watch(self, with_broken_references: set[str]) -> None:
        """Note what the next scan must read. By then, the uncommitted change may have been undone."""
        known = self._project.negative_cache
        known.watched.pop(self._name, None)
        pending = self._project.history.changes[:1] if known.is_enabled and self._events else ()
        if paths := with_broken_references | self._affected_by(pending):
            known.watched[self._name] = sorted(paths)

    def _cause(self, reference: Reference) -> _Cause | None:
        suspects = self._suspects(reference)
        now = self._defined_now(reference.scope) if suspects else None
        if now is None or self._kind.resolve(reference, now):
            return None
        if self._kind.is_of_files:
            lost = self._kind.resolve(reference, self._departed)
            return lost and (self._project.history.departures[lost.path], lost)
        versions = [event.edit.old_blob for event in suspects]
        key = fingerprint(type(self._kind).__name__, reference.name, reference.detail, versions, now.all)
        found = self._project.tree.cache.recall(
            f"cause {key}", lambda: self._search(reference, suspects, now)
        )
        return (suspects[found[0]], Definition(*found[1])) if found else None

    def _suspects(self, reference: Reference) -> list[Event]:
        """Return the edits that may have broken the reference, newest first."""
        scope, limit = reference.scope, _VERSIONS_TRIED
        if self._kind.is_of_files:
            return self._events
        if self._kind.is_in_code and not self._is_small:
            losses = self._project.history.losses
            terms = {*words(reference.name), *reference.name.replace("/", " ").split()}
            lost = (event for term in terms for event in losses.get(term, ()))
            moved = (self._project.history.departures.get(path) for path in scope or ())
            events = [one for one in (*lost, *moved) if one and self._counts(one.edit.old_path or "")]
            limit = _VERSIONS_TRIED_IN_CODE
        else:
            events = (
                self._events if scope is None else [e for path in scope for e in self._by_path.get(path, ())]
            )
        unique = {
            (event.change.age, event.edit.old_path or ""): event
            for event in events
            if scope is None or event.edit.old_path in scope or event.edit.new_path in scope
        }
        return [unique[key] for key in islice(sorted(unique), limit)]

    def _search(self, reference: Reference, suspects: Sequence[Event], now: Definitions) -> list[object]:
        """Return the position of the newest edit before which the reference resolved, and to what."""
        for position, event in enumerate(suspects):
            before = self._project.before(event)
            if before is None or not self._kind.may_define(before, reference):
                continue
            old = self._defined_in(before.path, before.blob) or []
            others = [one for one in now.all if one.path not in (before.path, event.edit.new_path)]
            if old and (found := self._kind.resolve(reference, Definitions([*old, *others]))):
                return [position, found]
        return self._search_whole_changes(reference, suspects, now) if reference.scope is None else []

    def _search_whole_changes(
        self, reference: Reference, suspects: Sequence[Event], now: Definitions
    ) -> list[object]:
        """A reference may have needed two files as they were, such as a router and what mounts it."""
        for change in dict.fromkeys(event.change for event in suspects):
            edits = [edit for edit in change.edits if self._counts(edit.old_path or edit.new_path or "")]
            if not 1 < len(edits) <= _FEW_EDITS:
                continue
            edited = {path for edit in edits for path in (edit.old_path, edit.new_path)}
            versions = [(edit.old_path, edit.old_blob) for edit in edits if edit.old_path and edit.old_blob]
            old = [one for version in versions for one in self._defined_in(*version) or ()]
            others = [one for one in now.all if one.path not in edited]
            if found := self._kind.resolve(reference, Definitions([*old, *others])):
                own = [at for at, event in enumerate(suspects) if event.change is change]
                return [next((at for at in own if suspects[at].edit.old_path == found.path), own[0]), found]
        return []

    @cached_property
    def _departed(self) -> Definitions:
        return Definitions([_file(event.edit.old_path or "") for event in self._events])

    @cached_property
    def _by_path(self) -> dict[str, list[Event]]:
        index = defaultdict(list)
        for event in self._events:
            for path in {event.edit.old_path, event.edit.new_path} - {None}:
                index[str(path)].append(event)
        return index

    def _current(self, scope: tuple[str, ...] | None) -> Definitions | None:
        """Return None if a file of the scope cannot be read."""
        tree = self._project.tree
        if self._kind.is_of_files:
            return Definitions([_file(path) for path in tree.files])
        paths = filter(self._counts, tree.documents) if scope is None else scope
        files = [
            self._defined_in(path, tree.snapshot.blobs[path]) for path in paths if path in tree.snapshot.blobs
        ]
        if None in files or not tree.snapshot.unread.isdisjoint(scope or ()):
            return None
        return Definitions([definition for file in files for definition in file or ()])

    def _read(self, path: str, blob: str) -> list[Definition] | None:
        if self._kind.is_of_files:
            return [_file(path)]
        document = self._project.tree.version(path, blob)
        if document is None or not self._kind.may_define(document):
            return None if document is None else []

        def rows() -> list[Definition] | bool:
            try:
                return list(self._kind.definitions(document))
            except UnreadableError:
                return False

        stored = document.recall(f"{type(self._kind).__name__} {path!a}", rows)
        return None if stored is False else [Definition(*row)._replace(path=path) for row in stored]

    def _difference(self, event: Event) -> tuple[list[Definition], list[Definition]]:
        """Return the definitions that an edit took out of its file, and those that it put in."""
        edit = event.edit
        before, after = (
            self._defined_in(path, blob) if path and blob else []
            for path, blob in ((edit.old_path, edit.old_blob), (edit.new_path, edit.new_blob))
        )
        is_current = self._project.tree.snapshot.blobs.get(edit.new_path or "") == edit.new_blob
        if before and after is None and is_current and self._project.checks_a_change:
            self._project.unparsed.add(edit.new_path or "")
        old, new = before or [], after or []
        had, has = ({(one.name, one.detail, one.path) for one in side} for side in (old, new))
        lost = [one for one in old if (one.name, one.detail, one.path) not in has]
        return lost, [one for one in new if (one.name, one.detail, one.path) not in had]

    def _removal(self, event: Event, lost: Definition, references: Sequence[Reference]) -> Removal:
        kind, before = self._kind, self._project.before(event)
        successor = _successor(lost, *self._difference(event))
        now = self._defined_now((successor.path,)) if successor else None
        is_there = successor and now and now.named(successor.name)
        replacement = (successor and is_there and kind.replacement(lost, successor)) or None
        return Removal(
            subject=kind.subject(lost),
            cause=event,
            statement=kind.statement(lost, replacement),
            mentions=[_mention(kind, reference) for reference in references],
            declaration=before.evidence(lost.line)
            if before and before.path == lost.path and not kind.is_of_files
            else None,
            replacement=replacement,
        )


def _file(path: str) -> Definition:
    return Definition(path, 0, path=path)


def _mention(kind: Kind, reference: Reference) -> Mention:
    if reference.doubt:
        return doubted(reference.occurrence, reference.doubt, resolved=True)
    return Mention(reference.occurrence, broken=kind.is_link, resolved=True)


def _successor(
    lost: Definition, gone: Sequence[Definition], gained: Sequence[Definition]
) -> Definition | None:
    """Return the new definition on the same line, or else the only one with a like name."""
    taken = {one.name for one in gone if one.name != lost.name}
    gained = [one for one in gained if one.name not in taken]
    in_place = [one for one in gained if one.line == lost.line] if len(gone) == len(gained) else []
    alike = [one for one in gained if SequenceMatcher(None, lost.name, one.name).ratio() >= _ALIKE]
    candidates = in_place or alike
    return candidates[0] if len({one.name for one in candidates}) == 1 else None
