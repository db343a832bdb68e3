"""Collects the inputs of the promotion test: a lesson's trials, its misses and its audit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from looseends.audit.lesson_chains import path_of
from looseends.audit.project import audit
from looseends.errors import LooseEndsError
from looseends.evaluation.trials.model import Judgement
from looseends.evaluation.trials.promotion import Case, judge
from looseends.evaluation.trials.runner import trials_in, version_of
from looseends.model.lessons import Lesson
from looseends.services.lessons.library import event_of
from looseends.services.workspace import Workspace
from looseends.store.event_log import Log
from looseends.store.serialization import as_bytes, finalize


def judgements(workspace: Workspace, lessons: Sequence[Lesson], reader: str | None = None) -> list[Judgement]:
    trials, by_item = trials_in(workspace.log), workspace.log.about([lesson.id for lesson in lessons])
    readers = sorted({trial.reader for trial in trials})
    if reader is not None and reader not in readers:
        raise LooseEndsError(f"no trial had the reader {reader!r}; there are: {', '.join(readers) or 'none'}")
    unreached = _unreached(workspace, lessons)
    cases = (
        Case(
            lesson,
            version_of(lesson),
            [trial for trial in trials if trial.lesson == lesson.id],
            len(by_item[lesson.id].all("miss")),
            unreached.get(path_of(lesson)),
        )
        for lesson in lessons
    )
    return [judge(case, reader) for case in cases]


def _unreached(workspace: Workspace, lessons: Sequence[Lesson]) -> dict[str, str | None]:
    """Return why each artifact would be unreached if these lessons were delivered, ignoring their size."""
    stubs = (replace(lesson, text=".") for lesson in lessons)
    events = {stub.id: as_bytes(finalize(event_of(stub), "", "")) for stub in stubs}
    with Log(None, str, only=[_UnwrittenEvents(events)]) as log:
        return {one.path: one.why for one in audit(replace(workspace, log=log)).artifacts if not one.reached}


@dataclass(frozen=True)
class _UnwrittenEvents:
    """An event source that exists only in memory."""

    events: Mapping[str, bytes]
    name: str = "supposed"
    stamp: str | None = None

    def files(self) -> Mapping[str, str]:
        return {item: item for item in self.events}

    def read(self, name: str, stamp: str) -> bytes | None:
        return self.events[name]
