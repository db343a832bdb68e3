"""Records misses: cases where a lesson should have applied. They quote prompts, so they are private."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from looseends.delivery import context_items, keys, selection
from looseends.delivery.hook_events import TOOL, HookEvent
from looseends.errors import LooseEndsError
from looseends.evaluation.effects.counts import delivery_before
from looseends.evaluation.effects.model import Diagnosis, Firing, Miss
from looseends.git.layout import Layout
from looseends.model.events import Event, new_event
from looseends.model.lessons import Lesson, TriggerKind
from looseends.services.arguments import sentence_of
from looseends.services.context.outcomes import deliveries_in
from looseends.services.ids import resolve_prefix
from looseends.services.lessons.library import lessons_in
from looseends.services.workspace import Workspace
from looseends.store.event_log import Log
from looseends.store.redaction import redact
from looseends.store.retrieval_index import RetrievalIndex
from looseends.store.sessions import Session

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LONGEST_QUOTE = 2000  # characters of a prompt or a command that are kept


@dataclass(frozen=True)
class MissReport:
    """A miss as the user reports it."""

    note: str
    paths: Sequence[str] = ()
    """Relative to the current folder."""
    command: str = ""
    prompt: str = ""
    session: str = ""
    """A host's session id, or a transcript's path."""


def misses_in(log: Log) -> list[Miss]:
    """Return the misses, grouped by lesson, oldest first."""
    return [
        _miss(event) for item_events in log.with_types("miss").values() for event in item_events.all("miss")
    ]


def record_miss(
    workspace: Workspace, folder: Path, prefix: str, account: MissReport, warnings: list[str]
) -> Diagnosis:
    lessons = {lesson.id: lesson for lesson in lessons_in(workspace.log)}
    lesson = lessons[resolve_prefix(prefix, lessons, "lesson", "lesson list")]
    layout = workspace.layout
    logged = deliveries_in(layout)
    sessions = {row.session for row in logged}
    session = _session(account.session, folder, sessions) if account.session else None
    paths = [_from_the_root(path, folder, layout) for path in account.paths]
    firing = _firing(lesson, account, paths, folder, layout)
    event = new_event(
        "miss",
        lesson.id,
        is_private=True,
        note=sentence_of(account.note),
        paths=paths,
        command=redact(account.command)[:_LONGEST_QUOTE],  # a secret that is cut first is not recognised
        prompt=redact(account.prompt)[:_LONGEST_QUOTE],
        session=session,
    )
    miss = _miss(workspace.log.append([event])[0])
    if session and session not in sessions:
        warnings.append(f"the log has no delivery of anything to {account.session}")
    told = delivery_before(miss, logged)
    is_held = any(row.held_out for row in logged if (row.item, row.session) == (lesson.id, session))
    return Diagnosis(miss, lesson, firing, told.time if told else None, is_held)


def _firing(
    lesson: Lesson, account: MissReport, paths: Sequence[str], folder: Path, layout: Layout
) -> Firing:
    """Return whether the trigger would have fired, using the same selection code as the hook."""
    if lesson.problem or lesson.trigger is None:
        return Firing.BROKEN_TRIGGER if lesson.problem else Firing.NO_TRIGGER
    kind = lesson.trigger.kind
    if kind in (TriggerKind.ALWAYS, TriggerKind.CHECK):
        return Firing.FIRES if kind is TriggerKind.ALWAYS else Firing.BUILD_CHECK
    hook_event, index = HookEvent(TOOL), RetrievalIndex()
    hook_event.command, hook_event.prompt = account.command, account.prompt
    named = layout.files_among(keys.tokens_in(f"{account.command} {account.prompt}"), str(folder))
    hook_event.paths = [*paths, *named]
    index.update({"lesson": (None, [context_items.of_lesson(lesson)])}, {})
    picks = selection.select(index, hook_event, layout.root)
    index.close()
    given = {TriggerKind.PATH: paths, TriggerKind.COMMAND: account.command}.get(kind, account.prompt)
    return Firing.FIRES if picks else Firing.NO_MATCH if given else Firing.OCCASION_NOT_GIVEN


def _session(given: str, folder: Path, logged: Collection[str]) -> str:
    """Return the session's id in the log: a hash of the host's id, which a transcript's name may hold."""
    names = [*_UUID.findall(Path(given).name), given, Path(given).stem, str((folder / given).absolute())]
    ids = [Session("", name).id for name in names]
    return next((one for one in (given, *ids) if one in logged), ids[0])


def _from_the_root(path: str, folder: Path, layout: Layout) -> str:
    if inside := layout.relative(path, str(folder)):
        return inside
    raise LooseEndsError(f"{path!r} is not a file of this project; name a path inside it")


def _miss(event: Event) -> Miss:
    context = (event.text("command"), event.text("prompt"), event.text("session"))
    return Miss(event.item, event.recorded, event.text("note") or "", event.texts("paths"), *context)
