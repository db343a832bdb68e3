"""Recording what a person ruled on the page, and taking it back."""

import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar

from looseends.errors import LooseEndsError
from looseends.model.decisions import Decision, Status
from looseends.model.events import ItemEvents
from looseends.model.scan import Finding, KeepKind
from looseends.model.tasks import State, Task
from looseends.services.decisions import keeps
from looseends.services.decisions.registry import Registry, registry_of
from looseends.services.decisions.verdicts import record_verdicts
from looseends.services.ids import UnknownIdError
from looseends.services.tasks import task_list
from looseends.services.workspace import Workspace, open_workspace
from looseends.web.inbox import Entry, Section
from looseends.web.project import Project

T = TypeVar("T")
Form = Mapping[str, str]


class RefusedError(LooseEndsError):
    """Nothing was recorded. The entry is the item as it stands now, on which a person may rule again."""

    def __init__(self, message: str, entry: Entry | None = None) -> None:
        super().__init__(message)
        self.entry = entry


class StaleError(RefusedError):
    pass


@dataclass(frozen=True)
class Receipt:
    outcome: str
    words: str
    item: str
    """The id that was written to, which for a finding is its keep or its dismissal."""
    undo: Callable[[Workspace], None] | None = None
    undone: str = "Undone"
    events: frozenset[str] = frozenset()
    """The ids of the item's events just after the verdict."""


class VerdictRecorder:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = threading.Lock()
        self.receipts: dict[str, Receipt] = {}

    def record(self, form: Form) -> str:
        """Return the receipt's id."""
        with self._lock, open_workspace(self._project.root) as workspace:
            receipt = self._undo(workspace, form["undo"]) if "undo" in form else self._rule(workspace, form)
            id_ = secrets.token_hex(4)
            self.receipts[id_] = replace(receipt, events=_events_of(workspace, receipt.item))
            return id_

    def _rule(self, workspace: Workspace, form: Form) -> Receipt:
        registry = registry_of(workspace)
        entry = self._entry(workspace, registry, form.get("about", ""), form.get("item", ""))
        if entry is None:
            raise StaleError("This was settled or erased after your page was loaded")
        if entry.seen != form.get("seen"):
            raise StaleError("This changed after your page was loaded", entry)
        act, reason = form.get("act", ""), " ".join(form.get("reason", "").split()) or None
        try:
            match entry.item:
                case Decision() as decision:
                    receipt = _on_a_decision(workspace, registry, decision, act, reason)
                case Task() as task:
                    receipt = _on_a_task(workspace, task, act, reason)
                case Finding() as finding:
                    receipt = _on_a_finding(workspace, finding, act, reason, form)
        except LooseEndsError as error:
            raise RefusedError(str(error), entry) from None
        self._project.settle(entry.item.id)
        return receipt

    def _entry(self, workspace: Workspace, registry: Registry, kind: str, id_: str) -> Entry | None:
        if _chosen(kind, {name: name for name in ("decision", "loop", "finding")}) == "finding":
            report = self._project.reading().report
            findings = report.loops if report else ()
            return next((Entry(Section.FINDINGS, one) for one in findings if one.id == id_), None)
        if kind == "loop":
            found = task_list.tasks_in(workspace, workspace.log.about([id_]), date.today())
            return Entry(Section.TASKS, found[0]) if found else None
        if keeps.is_dropped(workspace.log.about([id_]).get(id_, ItemEvents())):  # a proposed keep can be
            return None
        try:
            return Entry(Section.PENDING, registry.find(id_))
        except UnknownIdError:
            return None

    def _undo(self, workspace: Workspace, id_: str) -> Receipt:
        receipt = self.receipts.get(id_)
        if receipt is None or receipt.undo is None:
            raise RefusedError("That cannot be undone")
        if _events_of(workspace, receipt.item) != receipt.events:
            raise StaleError("Something else has been recorded about this since, so it was not undone")
        receipt.undo(workspace)
        self.receipts[id_] = replace(receipt, undo=None)
        return Receipt(receipt.undone, receipt.words, receipt.item)


def _on_a_decision(
    workspace: Workspace, registry: Registry, one: Decision, act: str, reason: str | None
) -> Receipt:
    statuses = {"accept": Status.ACCEPTED, "accept-privately": Status.ACCEPTED, "reject": Status.REJECTED}
    status, shares = _chosen(act, statuses), one.is_private and act == "accept"
    record_verdicts(workspace, registry, [one], status, reason, share=shares)

    def undo(workspace: Workspace) -> None:
        registry = registry_of(workspace)
        record_verdicts(workspace, registry, [registry.find(one.id)], Status.PROPOSED, "undone")

    outcome = "Accepted and shared" if shares else status.capitalize()
    if status is Status.ACCEPTED and registry_of(workspace).find(one.id).conflicts:
        outcome += ", but in conflict"
    undone = "Pending again, but still shared" if shares else "Pending again"
    # A verdict that settled a conflict cannot be undone, as no event restores a conflict.
    return Receipt(outcome, one.title, one.id, undo if one.status is Status.PROPOSED else None, undone)


def _on_a_task(workspace: Workspace, task: Task, act: str, reason: str | None) -> Receipt:
    state = _chosen(act, {"done": State.DONE, "drop": State.DROPPED})
    task_list.set_state(workspace, workspace.log.about([task.id]), state, reason)
    undo = _setting(task.id, State.OPEN) if task.is_open else None
    return Receipt(state.capitalize(), task.text, task.id, undo, "Open again")


def _on_a_finding(
    workspace: Workspace, finding: Finding, act: str, reason: str | None, form: Form
) -> Receipt:
    outcome = _chosen(act, {"keep": "Kept", "wrong": "Marked wrong"})
    if act == "wrong":
        item = keeps.dismiss(workspace, finding, (), reason)
    elif reason is None:
        raise LooseEndsError("a keep needs a reason; say why it stays")
    else:
        kind = _chosen(form.get("kind", KeepKind.PRESERVED), {str(kind): kind for kind in KeepKind})
        item = keeps.keep(workspace, finding.subject, kind, reason, (), form.get("until", "").strip() or None)
    return Receipt(outcome, f"`{finding.subject}`", item, _setting(item, State.DROPPED), "Listed again")


def _setting(item: str, state: State) -> Callable[[Workspace], None]:
    return lambda workspace: task_list.set_state(workspace, workspace.log.about([item]), state, "undone")


def _events_of(workspace: Workspace, item: str) -> frozenset[str]:
    return frozenset(event.id for event in workspace.log.about([item]).get(item, ItemEvents()).events)


def _chosen(name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise RefusedError(f"{name!r} is no choice here; use one of: {', '.join(choices)}")
    return choices[name]
