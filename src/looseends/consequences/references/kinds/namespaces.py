r"""Full names such as `com.acme.Store` or `Acme\Store`, in languages whose files declare a namespace."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import suffix_of
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.references.kind import Definition, Kind, Reference
from looseends.model.scan import Subject, SubjectKind

_NAMESPACE = re.compile(r"(?m)^(?:<\?php )?[ \t]*(?:package|namespace) +([\w.\\]+)")
_FULL_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*+(?:(?:\.|\\{1,2})[A-Za-z_]\w*+)++")
_SEGMENT = re.compile(r"\w+")


class Namespaces(Kind):
    subject_kind, noun = SubjectKind.SYMBOL, "name"
    is_in_code = True

    def defines(self, path: str) -> bool:
        return suffix_of(path) in ("java", "kt", "php", "cs") and role_of(path) in (Role.SOURCE, Role.TEST)

    def definitions(self, document: Document) -> Iterator[Definition]:
        if namespace := _NAMESPACE.search(document.text):
            prefix = namespace[1].replace("\\", ".")
            for name, kind, owner, line, _ in self.project.outlines.parsed(document).declarations:
                if kind is SubjectKind.SYMBOL and not owner:
                    yield Definition(f"{prefix}.{name}", line, namespace[1])

    def references(self, document: Document) -> Iterator[Reference]:
        for full in _FULL_NAME.finditer(document.text):
            first, *others = _SEGMENT.finditer(document.text, *full.span())
            name = first[0]
            for segment in others if name in self._roots else ():
                name += f".{segment[0]}"
                if former := self._former_files(segment[0]):
                    holders = (
                        one.path for one in self.project.tree.holding(segment[0]) if self.defines(one.path)
                    )
                    scope = tuple(sorted({*former, *holders}))
                    yield Reference(name, Occurrence(document, full.start(), segment.end()), scope)

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or _bare(reference.name) in document.text

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [_bare(lost.name)]

    def subject(self, lost: Definition) -> Subject:
        return Subject(_bare(lost.name), self.subject_kind)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        thing = f"`{_bare(lost.name)}` of `{lost.detail}`"
        return f"replaced {thing} with `{replacement}`" if replacement else f"removed {thing}"

    def replacement(self, lost: Definition, successor: Definition) -> str:
        if successor.detail == lost.detail:
            return _bare(successor.name)
        return successor.name.replace(".", "\\") if successor.path.endswith(".php") else successor.name

    def _former_files(self, name: str) -> list[str]:
        """Return the changed files that may have declared the name."""
        losers = (event.edit.old_path or "" for event in self.project.history.losses.get(name, ()))
        paths = [*filter(self.defines, losers), *self._changed_by_stem.get(name, ())]
        return paths or (self._moved if self.project.checks_a_change else [])

    @cached_property
    def _moved(self) -> list[str]:
        return list(filter(self.defines, self.project.history.departures))

    @cached_property
    def _changed_by_stem(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in {event.edit.old_path or "" for event in self.project.history.events}:
            if self.defines(path):
                index[path.rpartition("/")[2].partition(".")[0]].append(path)
        return dict(index)

    @cached_property
    def _roots(self) -> set[str]:
        """The first segments of the project's namespaces, now and before a change that is being checked."""
        documents = [one for one in self.project.tree.documents.values() if self.defines(one.path)]
        if self.project.checks_a_change:
            documents += filter(
                None, (self.project.before(self.project.history.departures[one]) for one in self._moved)
            )
        declared = (_NAMESPACE.search(document.text[:4000]) for document in documents)
        return {re.split(r"[.\\]", found[1])[0] for found in declared if found}


KINDS = (Namespaces,)


def _bare(name: str) -> str:
    return name.rpartition(".")[2]
