"""Trying lessons on a reader, and keeping the results."""

import os
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path

from looseends.delivery import hosts
from looseends.errors import LooseEndsError
from looseends.evaluation.trials import processes
from looseends.evaluation.trials.copies import Original, original_of
from looseends.evaluation.trials.model import Arm, Tally, Trial
from looseends.evaluation.trials.runs import Bench, Run, Runner, Slot
from looseends.evaluation.trials.schedule import Notebook, shuffled, work_through
from looseends.lessons import grader
from looseends.model.events import Event, instant_of, new_event
from looseends.model.lessons import Lesson, LessonState
from looseends.services.files import files_of
from looseends.services.ids import id_for
from looseends.services.lessons.library import is_candidate
from looseends.services.workspace import Workspace
from looseends.store.event_log import Log
from looseends.store.files import locked
from looseends.store.redaction import redact
from looseends.text.display import counted

# -P keeps the copy's own modules off the import path.
_HOOK = (sys.executable, "-P", "-c", "from looseends.hook import main; main()", "claude")
_IGNORED_SETTINGS = (".claude/settings.local.json",)
_MOST_RUNS = 10**5  # more in an event is nonsense, and would keep the exact test busy


@dataclass(frozen=True)
class Request:
    reader: str
    check: str | None = None
    name: str | None = None
    hooks: bool = False
    runs: int = 20
    seed: int = 0
    timeout: float = 600
    save: Path | None = None

    @property
    def reader_name(self) -> str:
        """The folders of one machine mean nothing to a team."""
        words = (Path(word).name if Path(word).is_absolute() else word for word in self.reader.split())
        return redact(self.name or " ".join(words))

    @property
    def method(self) -> str:
        return id_for(self.check and shlex.split(self.check), self.hooks)


def version_of(lesson: Lesson) -> str:
    trigger = lesson.trigger and (str(lesson.trigger.kind), lesson.trigger.pattern)
    return id_for(lesson.text, trigger, lesson.occasion, astuple(lesson.exam))


def trials_in(log: Log) -> list[Trial]:
    """Return them oldest first."""
    events = (item_events.all("trial")[0] for item_events in log.holding("trial").values())
    return sorted(map(_trial, events), key=lambda trial: instant_of(trial.recorded))


def run_trials(
    workspace: Workspace,
    folder: Path,
    lessons: Sequence[Lesson],
    request: Request,
    on_progress: Callable[[int, int], None],
    warn: Callable[[str], None],
) -> list[Trial]:
    """Return one for each lesson. Those that have a valid run are stored."""
    for lesson in lessons:
        _check_it_can_be_tried(lesson, request)
    bench = Bench(
        processes.command_of("--reader", request.reader, folder),
        processes.command_of("--check", request.check, folder) if request.check is not None else (),
        request.timeout,
        _HOOK,
        hosts.NAMES if request.hooks else (),
    )
    if request.save:
        request.save.mkdir(parents=True, exist_ok=True)
    versions = sorted((lesson.id, version_of(lesson)) for lesson in lessons)
    name = id_for(versions, request.reader, request.reader_name, request.method)
    with workspace.log.writing(needs_a_tree=True) as site:
        lock = site.private / "trials" / f"{name}.lock"
        lock.parent.mkdir(exist_ok=True)
    saved = request.save and request.save.resolve()  # earlier prompts would give the lesson away
    paths = [
        path
        for path in _paths(workspace)
        if saved == workspace.root or (workspace.root / path).parent != saved
    ]
    with locked(lock), processes.interruptible(), original_of(workspace.root, paths) as original:
        notebook = Notebook(site.private, name)
        _run(lessons, original, bench, request, notebook, on_progress, warn)
        trials = [_summed(lesson, request, notebook) for lesson in lessons]
        _store(workspace.log, lessons, trials, notebook)
        for warning in _repetitions(lessons, notebook):
            warn(warning)
    return trials


def _run(
    lessons: Sequence[Lesson],
    original: Original,
    bench: Bench,
    request: Request,
    notebook: Notebook,
    on_progress: Callable[[int, int], None],
    warn: Callable[[str], None],
) -> None:
    runners = {lesson.id: Runner(lesson, original, bench) for lesson in lessons}
    for lesson in lessons:
        for path in original.files_with(lesson.text)[:3]:
            warn(f"the text of {lesson.id} is also in {path}, where every arm can read it")
        if Arm.DELIVERED not in runners[lesson.id].prompts:
            warn(f"no trigger brings up {lesson.id} on its occasion, so its delivered arm is not run")
    breakages: Counter[str] = Counter()

    def run(slot: Slot) -> Run:
        done = runners[slot.lesson].run(slot.arm)
        breakages.update([done.breakage] if done.breakage else [])
        if request.save:
            _save(request.save, slot, done)
        return done

    arms = sorted((id_, arm) for id_, runner in runners.items() for arm in runner.prompts)
    work_through(shuffled(arms, request.runs, request.seed), notebook, run, on_progress)
    for breakage, count in breakages.most_common(5):
        warn(f"{counted(count, 'invalid run')}: {breakage}")


def _check_it_can_be_tried(lesson: Lesson, request: Request) -> None:
    remedy = f"`looseends lesson {'adopt' if lesson.state is LessonState.CANDIDATE else 'change'} {lesson.id}"
    if lesson.state is LessonState.CONFLICT:
        raise LooseEndsError(f"{lesson.id}: {lesson.problem}")
    if not lesson.occasion:
        raise LooseEndsError(f"{lesson.id} has no occasion to try; give one with {remedy} --occasion TEXT`")
    if not (request.check or lesson.exam.must or lesson.exam.must_not):
        raise LooseEndsError(
            f"nothing grades {lesson.id}; give --check COMMAND, or run {remedy} --must REGEX`"
        )
    if problem := grader.problem_with_exam(lesson.exam):
        raise LooseEndsError(f"{lesson.id}: {problem}")


def _paths(workspace: Workspace) -> set[str]:
    """Git may ignore a host's settings, and they hold the hooks."""
    settings = (*(hosts.host_named(name).settings_file for name in hosts.NAMES), *_IGNORED_SETTINGS)
    if workspace.repository:
        return {*files_of(workspace).paths, *settings}
    return {
        os.path.relpath(Path(at, name), workspace.root)
        for at, _, names in os.walk(workspace.root)
        for name in names
    }


def _save(folder: Path, slot: Slot, run: Run) -> None:
    grade = f"invalid: {run.breakage}" if run.passed is None else "passed" if run.passed else "failed"
    text = f"{grade}\n\n--- prompt\n{run.prompt}\n\n--- answer\n{run.answer}"
    name = "".join(letter for letter in slot.lesson if letter.isalnum())  # an id can come from anybody
    (folder / f"{name}-{slot.arm}-{slot.round}.txt").write_bytes(text.encode(errors="replace"))


def _summed(lesson: Lesson, request: Request, notebook: Notebook) -> Trial:
    sizes = [result.tokens for result in notebook.of(lesson.id, Arm.DELIVERED) if result.tokens]
    unprompted, asked, delivered = (notebook.tally(lesson.id, arm) for arm in Arm)
    known_by = (lesson.id, version_of(lesson), request.reader_name)
    return Trial(*known_by, unprompted, asked, delivered, len(sizes), max(sizes, default=0), request.method)


def _store(log: Log, lessons: Sequence[Lesson], trials: Sequence[Trial], notebook: Notebook) -> None:
    """A trial is its own item, as to write on a lesson would approve it for this clone's hooks."""
    events = [
        new_event(
            "trial",
            id_for(notebook.id, lesson.id),
            is_private=is_candidate(log, lesson),
            **{key: value for key, value in asdict(trial).items() if key != "recorded"},
        )
        for lesson, trial in zip(lessons, trials, strict=True)
        if log.about([lesson.id]) and (trial.unprompted + trial.asked + trial.delivered).share[1]
    ]
    known = log.known([event.item for event in events])
    log.append([event for event in events if event.item not in known])
    notebook.discard()


def _repetitions(lessons: Sequence[Lesson], notebook: Notebook) -> Iterator[str]:
    for lesson in lessons:
        arms = [[one.answer for one in notebook.of(lesson.id, arm) if one.passed is not None] for arm in Arm]
        if max(map(len, arms)) >= 5 and all(len(set(answers)) <= 1 for answers in arms):
            yield f"no arm of {lesson.id} varied its answer; if the reader cannot, repeats prove nothing"


def _trial(event: Event) -> Trial:
    def count(holder: Event, key: str) -> int:
        return min(max(holder.number(key) or 0, 0), _MOST_RUNS)

    def tally(arm: Arm) -> Tally:
        counts = event.body.get(arm)
        holder = Event(counts if isinstance(counts, dict) else {})
        return Tally(*(count(holder, field.name) for field in fields(Tally)))

    lesson, version, reader, method = (
        event.text(key) or "" for key in ("lesson", "version", "reader", "method")
    )
    unprompted, asked, delivered = map(tally, Arm)
    fired, tokens = count(event, "fired"), count(event, "tokens")
    return Trial(lesson, version, reader, unprompted, asked, delivered, fired, tokens, method, event.recorded)
