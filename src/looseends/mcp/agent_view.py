"""The memory as an agent may see it: without items that exist only on an untrusted branch."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.model.decisions import Decision, Status
from looseends.model.lessons import LessonState
from looseends.model.scan import Expectation, Finding, Rejection, Report, with_parts
from looseends.model.tasks import State
from looseends.services import items
from looseends.services.context.in_force import InForce
from looseends.services.decisions.keeps import IN_FORCE
from looseends.services.ids import resolve_prefix
from looseends.services.items import Summary, Trace
from looseends.services.scan.scanner import scan
from looseends.services.workspace import Workspace, open_workspace
from looseends.store.event_log import AGENT_REQUEST

_ACTIVE = (Status.ACCEPTED, State.OPEN, State.UNKNOWN, IN_FORCE, LessonState.DELIVERED)


@contextmanager
def open_view(folder: Path, on: date | None = None) -> Iterator["AgentView"]:
    """Each call opens the project anew, so the server never answers from an earlier state."""
    with open_workspace(folder, access=AGENT_REQUEST) as workspace:
        yield AgentView(workspace, on or date.today())


class AgentView:
    def __init__(self, workspace: Workspace, today: date) -> None:
        self.workspace = workspace
        self.today = today
        self._in_force = InForce(workspace, today)
        self.registry = self._in_force.registry

    def search(self, query: str) -> list[Trace]:
        """Sort what is open or in force first, and newer decisions before older, as the answer may be cut."""
        found = list(map(self._as_of_today, items.search(self.workspace, self.registry, query)))
        decided = [one for one in reversed(found) if isinstance(one.item, Decision)]
        others = [one for one in found if not isinstance(one.item, Decision)]
        return sorted(decided + others, key=lambda one: items.summary_of(one.item).state not in _ACTIVE)

    def trace(self, prefix: str) -> Trace | None:
        found = {one.id: one for one in items.traces(self.workspace, self.registry, prefix)}
        return (
            self._as_of_today(found[resolve_prefix(prefix, found, "item", "list --all")]) if found else None
        )

    def scan(self, base: str | None = None, explain: bool = False) -> Report:
        report = scan(self.workspace.root, base=base, explain=explain)
        return replace(
            report,
            loops=tuple(finding for finding in report.loops if self._is_trusted(finding.expected)),
            baselined=tuple(finding for finding in report.baselined if self._is_trusted(finding.expected)),
            possible=tuple(one for one in report.possible or () if self._is_trusted(one.expected)),
            rejected=tuple(one for one in report.rejected or () if self._is_trusted(one.expected)),
        )

    def finding(self, wanted: str) -> tuple[list[Finding], list[Rejection]]:
        """Return what is listed and what is withheld, for an id, a prefix of one or a subject."""
        if wanted and self.workspace.repository and self.workspace.repository.head():
            report = self.scan(explain=True)
            listed, withheld = [*with_parts(report.loops), *report.baselined], report.rejected or ()
            for found in (listed, withheld):
                ids = {one.id for one in found if one.subject == wanted}
                if not ids and any(one.id.startswith(wanted.lower()) for one in found):
                    ids = {resolve_prefix(wanted, (one.id for one in found), "finding", "scan")}
                if ids:
                    return [one for one in listed if one.id in ids], [
                        one for one in withheld if one.id in ids
                    ]
        raise LooseEndsError(f"nothing has the id or subject {wanted!r}; take one from `search` or `scan`")

    def _as_of_today(self, trace: Trace) -> Trace:
        """A keep may have run out, which its events alone do not show."""
        one = trace.item
        if not isinstance(one, Summary) or (one.kind, one.state) != ("keep", IN_FORCE):
            return trace
        has_ended = all(keep.id != one.id for keep in self._in_force.keeps)
        return trace._replace(item=one._replace(state="ended")) if has_ended else trace

    def _is_trusted(self, expected: Expectation | None) -> bool:
        return expected is None or not expected.is_decided or expected.source in self._in_force.sources
