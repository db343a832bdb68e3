"""Turns a transcript into events for the log, all of them private."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from pathlib import Path

from looseends.model.events import Event, ItemEvents, new_event
from looseends.model.tasks import CLOSED, State, Task
from looseends.model.threads import FollowUp, Ledger, LoopKind, ThreadLoop
from looseends.services.ids import id_for
from looseends.services.lessons.candidates import events_of_corrections
from looseends.services.tasks.task_list import change, head_of
from looseends.services.workspace import Workspace
from looseends.text.dates import deadline_in, moment_of
from looseends.text.display import counted
from looseends.threads import follow_up
from looseends.threads.tasks.status import task_in


def events_of_transcript(
    workspace: Workspace, file: Path, warnings: list[str], among: Collection[str] | None = None
) -> list[Event]:
    """Return the events that are new since the last read. `among` limits which stored tasks it can close."""
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()[:32]
        size = stream.tell()
    place = id_for("transcript", str(file))
    readings = workspace.log.about([place]).get(place, ItemEvents()).heads("reading")
    if any(reading.text("digest") == digest for reading in readings):
        return []
    stored = workspace.log.with_types("loop", "claim") if among is None else workspace.log.about(among)
    since = max((reading.number("turns") or 0 for reading in readings), default=0)
    last_thread = readings[-1].text("thread") if readings else None
    read = follow_up(file, _earlier_tasks(stored, file, last_thread), since)
    thread = _thread_of(file, read)
    is_overwritten = last_thread not in (None, thread)
    if is_overwritten:  # as by a job that writes each night's conversation to the same file
        read = follow_up(file, _earlier_tasks(stored, file, thread), 0)
    if read.ledger.skipped_rows:
        warnings.append(f"skipped {counted(read.ledger.skipped_rows, 'unreadable row')} in {file}")
    extent = {"digest": digest, "turns": read.turn_after_last, "thread": thread, "size": size}
    mark = new_event("reading", place, is_private=True, overrides=[one.id for one in readings], **extent)
    is_new = is_overwritten or not readings
    known_bytes = 0 if is_new or among is None else readings[-1].number("size") or 0
    corrections = events_of_corrections(workspace.log, file, place, known_bytes)
    return [*_Changes(workspace, file, read, stored, is_new).events(), *corrections, mark]


def loops_in_transcript(file: Path) -> dict[str, ThreadLoop]:
    """Return its loops, open and closed, by the ids that the store gives them."""
    read = follow_up(file, {}, 0)
    return _by_item(_thread_of(file, read), read.ledger)


def _thread_of(file: Path, read: FollowUp) -> str:
    """Return the thread's id: from its first turn, so that copies match, or without a time, from its path."""
    opening = read.opening
    if moment_of(opening.timestamp) is None:
        return id_for(str(file))
    return id_for(opening.timestamp, opening.speaker, opening.text[:40])


def _by_item(thread: str, ledger: Ledger) -> dict[str, ThreadLoop]:
    return {id_for(thread, loop.id): loop for loop in (*ledger.open_loops, *ledger.closed_loops)}


def _earlier_tasks(stored: Mapping[str, ItemEvents], file: Path, thread: str | None) -> dict[str, str]:
    def is_its_own(task: Task) -> bool:
        its_thread = stored[task.id].all("loop")[0].text("thread")
        return task.transcript == str(file) and thread in (None, its_thread)

    tasks = (task_in(item_events, date.today()) for item_events in stored.values())
    waiting = (task for task in tasks if task and task.state not in CLOSED)
    return {task.id: task.text for task in waiting if task.kind != LoopKind.QUESTION and not is_its_own(task)}


class _Changes:
    def __init__(
        self, workspace: Workspace, file: Path, read: FollowUp, stored: Mapping[str, ItemEvents], is_new: bool
    ) -> None:
        self._is_new = is_new
        self._workspace, self._file, self._read, self._stored = workspace, str(file), read, dict(stored)
        self._thread = _thread_of(file, read)

    def events(self) -> Iterator[Event]:
        loops = _by_item(self._thread, self._read.ledger)
        known = self._workspace.log.known(loops)
        self._stored |= self._workspace.log.about(known - self._stored.keys())
        head = head_of(self._workspace)
        for item, loop in loops.items():
            if item not in known and loop.closed_by_turn is None:
                yield self._opened(item, loop, head)
            if item in self._stored or (item not in known and loop.closed_by_turn is None):
                yield from self._brought_up_to_date(item, loop)
        yield from self._carried_out_at_once(loops)
        yield from self._closed_from_other_threads(loops)

    def _opened(self, item: str, loop: ThreadLoop, head: str | None) -> Event:
        moment = moment_of(loop.timestamp)
        day = moment.date() if moment else None
        fields: dict[str, object] = {"text": loop.quote, "transcript": self._file, "turn": loop.turn}
        fields["thread"] = self._thread
        if loop.kind is LoopKind.DECISION:
            return new_event("claim", item, is_private=True, applied=day, **fields)
        fields |= {"kind": loop.kind, "owner": loop.owner, "condition": loop.condition, "after": head}
        due = deadline_in(loop.when, day) if loop.when and day else None
        return new_event("loop", item, is_private=True, said=moment and moment.isoformat(), due=due, **fields)

    def _brought_up_to_date(self, item: str, loop: ThreadLoop) -> Iterator[Event]:
        item_events, gap = self._stored.get(item, ItemEvents()), self._read.last_gap
        if loop.kind is LoopKind.DECISION:
            if loop.closed_how and not item_events.all("verdict"):
                reason = f"reversed in turn {loop.closed_by_turn} of the same thread"
                fields = {"status": "withdrawn", "reason": reason, "inferred": True}
                yield new_event("verdict", item, is_private=True, **fields)
        elif loop.closed_how:
            reason = f"{loop.closed_how} later in the same thread ({loop.closed_proof})"
            yield from self._infer(item, loop.closed_how.state, reason, loop.closed_by_turn)
        elif gap is not None and gap > loop.turn:
            reason = "a later row of its transcript could not be read"
            yield from self._infer(item, State.UNKNOWN, reason, gap)
        elif any(head.text("state") == State.UNKNOWN for head in item_events.heads("state")):
            yield from self._infer(item, State.OPEN, "its transcript has now been read in full", None)

    def _carried_out_at_once(self, loops: Mapping[str, ThreadLoop]) -> Iterator[Event]:
        """Drop the stored tasks that the longer transcript shows to have been narration, or rewound."""
        for item, item_events in self._stored.items():
            stated = item_events.first("loop")
            is_ours = stated and stated.text("thread") == self._thread and item not in loops
            if stated and is_ours and (stated.number("turn") or 0) < self._read.turn_after_last - 1:
                yield from self._infer(item, State.DROPPED, "its thread went straight on from it", None)

    def _closed_from_other_threads(self, own: Mapping[str, ThreadLoop]) -> Iterator[Event]:
        for item, (turn, how, evidence) in self._read.closed.items():
            if item not in own and self._is_later_than(self._stored[item]):
                yield from self._infer(item, how.state, evidence[:500], turn, may_follow_a_person=True)

    def _is_later_than(self, item_events: ItemEvents) -> bool:
        """Whether this transcript follows the task. Assume so if it has grown, or a time is missing."""
        stated = item_events.all("loop")[0]
        said = moment_of(stated.text("said") if stated.text("transcript") else stated.recorded)
        began = moment_of(self._read.opening.timestamp)
        return not self._is_new or said is None or began is None or began >= said

    def _infer(
        self, item: str, state: State, reason: str, turn: int | None, may_follow_a_person: bool = False
    ) -> Iterator[Event]:
        """Yield a state event, unless it would repeat the state, reopen a task or override a person."""
        item_events = self._stored.get(item, ItemEvents())
        heads = item_events.heads("state")
        states = {head.text("state") for head in heads}
        is_settled = not states.isdisjoint((state, *CLOSED))
        is_ruled = any(not one.body.get("inferred") and one.text("state") != State.SNOOZED for one in heads)
        is_snoozed = state in (State.OPEN, State.UNKNOWN) and State.SNOOZED in states
        if not (is_settled or is_snoozed or (is_ruled and not may_follow_a_person)):
            where = {"transcript": self._file, "turn": turn}
            yield change(item, item_events, state, reason=reason, **where, inferred=True)
