"""Builds the `ContextItem` for each kind of item: its sentence, and the keys that retrieve it."""

import re
from collections.abc import Sequence
from datetime import date, datetime

from looseends.delivery import keys, weights, wording
from looseends.model.context import (
    DECISION,
    FINDING,
    KEEP,
    LESSON,
    POSSIBLE,
    REJECTED,
    TASK,
    Citation,
    ContextItem,
)
from looseends.model.decisions import Decision, RecordedKeep, Status
from looseends.model.lessons import Lesson, TriggerKind
from looseends.model.saved_scan import SavedFinding, SavedKeep
from looseends.model.scan import KeepKind
from looseends.model.tasks import Task
from looseends.text.sentences import sentences_in

_SPOKEN = (keys.SAID, keys.RUN)
_BROUGHT_IN = (*_SPOKEN, keys.ADDED)
_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8}(?=\.jsonl?$)")


def of_task(task: Task, today: date, thread: str | None, has_aged: bool) -> ContextItem:
    """A task that has aged out of briefs is retrieved only by its own thread."""
    sentence, file = wording.task_sentence(task, today), wording.transcript_name(task)
    names = filter(None, (thread, task.transcript, file, file.rpartition(".")[0], *_SESSION_ID.findall(file)))
    threads = list(dict.fromkeys(map(keys.thread, names)))
    # What is due comes first, the soonest ahead; then the newest.
    rank = task.due.toordinal() - 1e12 if task.due else -_seconds(task.stated)
    if has_aged:
        return ContextItem(task.id, TASK, sentence, rank, extra_keys=threads)
    paths, places = weights.path_patterns([*task.paths, *weights.files_named(task.text)])
    return ContextItem(
        task.id,
        TASK,
        sentence,
        rank,
        terms=weights.terms_of(" ".join([task.text, *_areas(task.paths)])),
        triggers=_triggers([task.id, *weights.code_names(task.text)], _SPOKEN),
        paths=paths,
        extra_keys=[keys.opening(TASK), *threads, *places],
        is_low_stakes=task.due is None,
    )


def of_decision(
    decision: Decision, replaced: Sequence[Decision], retired: Sequence[str], citations: Sequence[Citation]
) -> ContextItem:
    gist = _gist(decision)
    words = " ".join([decision.title, gist, *decision.retires, decision.use or ""])
    paths, places = weights.path_patterns([*decision.concerns, *weights.files_named(decision.title)])
    setting = [decision.assignment.setting] if decision.assignment else []
    watched = filter(weights.is_distinctive, [*retired, *setting])
    return ContextItem(
        decision.id,
        DECISION,
        wording.decision_sentence(decision, wording.IN_FORCE, gist, replaced),
        -(decision.date or date.min).toordinal(),
        terms=weights.terms_of(words),
        triggers=_triggers([decision.id, *weights.code_names(words)], _SPOKEN)
        + _triggers(list(watched), _BROUGHT_IN),
        paths=paths,
        citations=citations,
        extra_keys=[keys.opening(DECISION), *places],
    )


def of_rejected(decision: Decision, names: Sequence[str], citations: Sequence[Citation]) -> ContextItem:
    """It is retrieved only when the rejected option is named, not by words in common."""
    sentence = wording.decision_sentence(decision, Status.REJECTED, with_reason=True)
    rank = -(decision.date or date.min).toordinal()
    return ContextItem(
        decision.id, REJECTED, sentence, rank, triggers=_triggers(names, _BROUGHT_IN), citations=citations
    )


def of_keep(keep: RecordedKeep, citations: Sequence[Citation] = ()) -> ContextItem:
    sentence = wording.keep_sentence(keep.subject, keep.kind, keep.reason, keep.until)
    is_distinctive = weights.is_distinctive(keep.subject)
    paths, places = weights.path_patterns([*keep.paths, *weights.files_named(keep.subject)])
    # A deferred keep is listed with the tasks.
    places.append(keys.opening(TASK if keep.kind is KeepKind.DEFERRED else KEEP))
    return ContextItem(
        keep.id,
        KEEP,
        sentence,
        terms=weights.terms_of(keep.subject, keep.reason),
        triggers=_triggers(
            [keep.subject], (*_BROUGHT_IN, keys.REMOVED) if is_distinctive else (keys.REMOVED,)
        ),
        paths=paths,
        mention=keep.subject if is_distinctive and not keep.paths else None,
        citations=citations,
        extra_keys=[*places, keys.ANY_FILE] if is_distinctive and not keep.paths else places,
    )


def of_written_keep(kept: SavedKeep) -> ContextItem:
    paths = tuple(map(_literal, kept.paths))
    keep = RecordedKeep(kept.id, kept.subject, KeepKind(kept.kind), kept.stated[2], paths, kept.until)
    return of_keep(keep, [kept.stated])


def of_finding(finding: SavedFinding, rank: int = 0) -> ContextItem:
    paths, places = weights.path_patterns(dict.fromkeys(_literal(path) for path, _, _ in finding.places))
    names = [finding.subject] if weights.is_distinctive(finding.subject) else []
    areas = " ".join(_areas([path for path, _, _ in finding.places]))
    words = {term: weight / 2 for term, weight in weights.terms_of(finding.subject).items()}
    return ContextItem(
        finding.id,
        FINDING,
        wording.finding_sentence(finding.source, finding.is_decided, finding.date, finding.statement),
        rank,
        terms=words | weights.terms_of(areas),
        triggers=_triggers([finding.id, *names], _BROUGHT_IN),
        paths=paths,
        citations=finding.places,
        subject=finding.subject,
        revival=finding.revival,
        extra_keys=[keys.opening(FINDING), *places],
        is_low_stakes=not finding.is_decided,
    )


def of_possible(finding: SavedFinding, doubt: str) -> ContextItem:
    """It has no triggers, as only the stop that finds it tells of it."""
    sentence = wording.finding_sentence(finding.source, finding.is_decided, finding.date, finding.statement)
    sentence = wording.possible_sentence(sentence, doubt)
    return ContextItem(finding.id, POSSIBLE, sentence, citations=finding.places, subject=finding.subject)


def of_lesson(lesson: Lesson) -> ContextItem:
    item = ContextItem(
        lesson.id, LESSON, wording.text_sentence(LESSON, lesson.text), is_low_stakes=lesson.is_low_stakes
    )
    kind, pattern = (lesson.trigger.kind, lesson.trigger.pattern) if lesson.trigger else (None, "")
    match kind:
        case TriggerKind.ALWAYS:
            item.extra_keys = [keys.ALWAYS]
        case TriggerKind.PATH:
            item.paths, item.extra_keys = weights.path_patterns([pattern])
        case TriggerKind.COMMAND:
            item.command, item.extra_keys = pattern, [keys.ANY_COMMAND]
        case TriggerKind.PROMPT:
            phrases = (
                [keys.stems_of(word)[0] for word in keys.words_in(part)] for part in pattern.split(",")
            )
            item.triggers = [
                [f"{keys.SAID} {stem}" for stem in reversed(stems)] for stems in phrases if stems
            ]
    return item


def _triggers(names: Sequence[str], channels: Sequence[str]) -> list[list[str]]:
    return [trigger for name in names for trigger in weights.triggers_for(name, channels)]


def _areas(paths: Sequence[str]) -> list[str]:
    """A folder such as `docs` says what kind of work an item belongs to."""
    return [
        part for part in {path.strip("/").partition("/")[0] for path in paths} if weights.is_a_topic(part)
    ]


def _gist(decision: Decision) -> str:
    """A record's title may name only the topic, so its first sentence goes with it."""
    paragraph = decision.statement.strip().partition("\n\n")[0] if decision.is_record else ""
    first = next(iter(sentences_in(" ".join(paragraph.split()))), "")
    return "" if first.rstrip(".") in decision.title else first


def _literal(path: str) -> str:
    return "/" + re.sub(r"[*?[]", r"[\g<0>]", path)


def _seconds(moment: str) -> float:
    try:
        return datetime.fromisoformat(moment).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0
