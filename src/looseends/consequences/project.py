"""`Project`: the tree, history, keeps and decisions that the finders read."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from looseends.consequences.declarations.outline import Outlines
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.tree import Tree
from looseends.consequences.gate import Gate
from looseends.consequences.history import Change, Event, History, ProgressCallback
from looseends.consequences.identity import Identity
from looseends.consequences.ignores import Ignores
from looseends.consequences.keeps.rule import KeepRule
from looseends.consequences.negative_cache import NegativeCache
from looseends.consequences.packages import Packages
from looseends.model.decisions import Rulings
from looseends.model.scan import Evidence, Suppression

if TYPE_CHECKING:
    from looseends.model.retirements import Retirement

T = TypeVar("T")
_LONGEST_BRANCH = 30  # commits


@dataclass(frozen=True, kw_only=True)
class Project:
    """All that a finder may consult."""

    tree: Tree
    history: History
    identity: Identity
    keeps: list[KeepRule]
    negative_cache: NegativeCache
    on_progress: ProgressCallback = lambda *_: None
    gate: Gate
    thorough: bool = False
    """Also check what is already suppressed, for possible findings, `--explain` or a more lenient gate."""
    checks_a_change: bool = False
    """The history is that of one turn, commit or branch."""
    rulings: Rulings
    retirements: Sequence["Retirement"]
    unparsed: set[str] = field(default_factory=set)
    """The files that the change left unreadable. The finders add to it."""
    decided_before_base: Collection[str]
    """Under `--base`, the ids of the decisions for which only new lines count."""

    @cached_property
    def outlines(self) -> Outlines:
        return Outlines(self.tree, self.tree.cache)

    @cached_property
    def ignores(self) -> Ignores:
        return Ignores(self.tree)

    @cached_property
    def packages(self) -> Packages:
        return Packages(self.identity)

    def is_fresh(self, change: Change | None) -> bool:
        """Whether the change may be untested, so that code which uses a name is no proof that it exists."""
        return change is not None and change.age <= (_LONGEST_BRANCH if self.checks_a_change else 0)

    def rules_out(self, suppressions: Iterable[Suppression]) -> bool:
        """Whether the scan may drop what has these against it, as nothing else could make that sure."""
        return not self.thorough and any(map(self.gate.is_never_sure, suppressions))

    def record_at(self, document: Document, or_note: bool) -> Evidence | None:
        """Return the evidence that a file is a decision record, an index of them, or an ingested note."""
        is_record = self._decision_files.get(document.path)
        is_index = document.folder in self._record_folders
        applies = is_record or (or_note and (is_index or is_record is not None))
        if applies and not self.tree.is_declared_live(document.path):
            return Evidence("it records decisions", document.path)
        return None

    @cached_property
    def _decision_files(self) -> dict[str, bool]:
        return {found.path: found.is_record for found in self.rulings.decisions if found.path}

    @cached_property
    def _record_folders(self) -> set[str]:
        """The folders in which most pages are records."""
        shares = Counter[str]()
        for document in self.tree.documents.values():
            if document.is_prose and document.folder not in ("", "doc", "docs"):
                shares[document.folder] += 1 if self._decision_files.get(document.path) else -1
        return {folder for folder, share in shares.items() if share > 0}

    def tracked(self, step: str, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, and report progress before each."""
        for done, item in enumerate(items):
            self.on_progress(step, done, len(items))
            yield item

    def documents(self) -> Iterator[Document]:
        """Yield the files in which to look for mentions."""
        return filter(self.searches, self.tree.documents.values())

    def searches(self, document: Document) -> bool:
        is_current = self.thorough or not document.historical
        return is_current and self.tree.is_listable(document) and not document.is_garbled

    def occurrences(self, name: str) -> list[Occurrence]:
        documents = filter(self.searches, self.tree.holding(name))
        return [occurrence for document in documents for occurrence in document.find(name)]

    def before(self, event: Event) -> Document | None:
        return self.tree.version(event.edit.old_path, event.edit.old_blob)

    def after(self, event: Event) -> Document | None:
        return self.tree.version(event.edit.new_path, event.edit.new_blob)
