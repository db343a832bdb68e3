"""Lessons in the store. A change is a new event that names those which it overrides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields, replace

from looseends.delivery.briefs import Brief, line_for
from looseends.delivery.context_items import of_lesson
from looseends.errors import LooseEndsError
from looseends.model.events import Event, ItemEvents, instant_of, new_event
from looseends.model.lessons import (
    ALWAYS_CAPACITY,
    Lesson,
    LessonState,
    Rationale,
    TrialSpec,
    Trigger,
    TriggerKind,
)
from looseends.services.arguments import sentence_of
from looseends.services.ids import fresh_id, resolve_prefix
from looseends.store.event_log import Log
from looseends.store.redaction import redact

_LONGEST_TEXT = 600  # characters; a hook would cut the rest
_LONGEST_COMMAND, _LONGEST_PATH = 4096, 256
_STATES = (LessonState.DELIVERED, LessonState.STORED, LessonState.RETIRED)


def lessons_in(log: Log) -> list[Lesson]:
    """Return all lessons, oldest first. Those beyond the always-loaded capacity have `problem` set."""
    by_item = sorted(
        log.with_types("lesson").values(), key=lambda one: instant_of(_versions(one)[0].recorded)
    )
    return list(_within_capacity([lesson_of(item_events) for item_events in by_item]))


def lesson_of(item_events: ItemEvents) -> Lesson:
    versions, current = _versions(item_events), item_events.heads("lesson")
    heads = [version for version in versions if version in current] or versions
    lesson = _read(heads[-1])
    is_candidate = bool(heads[-1].body.get("candidate"))
    states = {_state(head) for head in item_events.heads("state")} or {LessonState.DELIVERED}
    if len(states) > 1 or (not is_candidate and any(_read(head) != lesson for head in heads)):
        remedy = "restore`, `store` or `retire" if len(states) > 1 else "change"
        problem = f"it was changed in two ways at once; settle that with `looseends lesson {remedy}`"
        return replace(lesson, state=LessonState.CONFLICT, problem=problem)
    state = states.pop()
    if is_candidate and state is not LessonState.RETIRED:
        state = LessonState.CANDIDATE
    is_delivered = state is LessonState.DELIVERED
    return replace(lesson, state=state, is_delivered=is_delivered, problem=lesson.problem or _problem(lesson))


def find(log: Log, prefixes: Sequence[str]) -> list[Lesson]:
    lessons = {lesson.id: lesson for lesson in lessons_in(log)}
    ids = dict.fromkeys(resolve_prefix(prefix, lessons, "lesson", "lesson list --all") for prefix in prefixes)
    return [lessons[id_] for id_ in ids]


def tokens_of(lesson: Lesson) -> int:
    """Return the size of its line in a brief."""
    return Brief.size_of(line_for(of_lesson(lesson), "", 0) or "")


def always_loaded(lessons: Sequence[Lesson]) -> int:
    """Return the total tokens of the always-loaded lessons."""
    return sum(map(tokens_of, filter(_is_always_loaded, lessons)))


def add(log: Log, text: str, trigger: Trigger, details: Mapping[str, str]) -> str:
    """Store a lesson and return its id. `details` holds further fields of its event."""
    lesson = _revised(Lesson(fresh_id(), "", trigger), {**details, "text": text})
    _check(log, lesson)
    return log.append([event_of(lesson)])[0].item


def propose(log: Log, text: str, occasion: str | None) -> str:
    event = new_event(
        "lesson", fresh_id(), is_private=True, candidate=True, text=sentence_of(text), occasion=occasion
    )
    return log.append([event])[0].item


def change(log: Log, lesson: Lesson, trigger: Trigger | None, details: Mapping[str, str]) -> None:
    if is_candidate(log, lesson):
        raise LooseEndsError(f"{lesson.id} is a candidate; use `looseends lesson adopt`")
    if not (trigger or lesson.trigger):
        raise LooseEndsError(f"{lesson.id} has no trigger that this looseends knows; give it one")
    revised = _revised(replace(lesson, trigger=trigger or lesson.trigger), details)
    item_events = log.about([lesson.id])[lesson.id]
    is_delivered = any(_state(head) is LessonState.DELIVERED for head in item_events.heads("state"))
    _check(log, replace(revised, is_delivered=is_delivered or not item_events.heads("state")))
    log.append([event_of(revised, overrides=[earlier.id for earlier in item_events.all("lesson")])])


def adopt(log: Log, lesson: Lesson, trigger: Trigger, details: Mapping[str, str]) -> Lesson:
    """Turn a private candidate into a shared lesson, without its transcript references."""
    if not is_candidate(log, lesson):
        raise LooseEndsError(f"{lesson.id} is not a candidate; use `looseends lesson change`")
    adopted = _revised(replace(lesson, trigger=trigger), details)
    _check(log, adopted)
    log.append([event_of(adopted, overrides=[one.id for one in log.about([lesson.id])[lesson.id].events])])
    return adopted


def set_state(log: Log, lessons: Sequence[Lesson], state: LessonState, reason: str | None) -> None:
    by_item = log.about([lesson.id for lesson in lessons])
    candidates = {lesson.id for lesson in lessons if is_candidate(log, lesson)}
    if candidates and state is LessonState.STORED:
        raise LooseEndsError(f"{min(candidates)} is a candidate; use `looseends lesson adopt` or `retire`")
    if state is LessonState.DELIVERED:
        _check_capacity(log, [replace(one, is_delivered=one.id not in candidates) for one in lessons])
    events = []
    for item, item_events in by_item.items():
        details = {
            "state": state,
            "reason": reason,
            "overrides": [one.id for one in item_events.all("state")],
        }
        events.append(new_event("state", item, is_private=item in candidates, **details))
    log.append(events)


def is_candidate(log: Log, lesson: Lesson) -> bool:
    return bool(_versions(log.about([lesson.id])[lesson.id])[0].body.get("candidate"))


def event_of(lesson: Lesson, overrides: Sequence[str] = ()) -> Event:
    return new_event(
        "lesson",
        lesson.id,
        is_private=False,
        text=lesson.text,
        trigger=lesson.trigger and lesson.trigger.kind,
        pattern=lesson.trigger and lesson.trigger.pattern,
        occasion=lesson.occasion,
        stakes="low" if lesson.is_low_stakes else "high",
        because=lesson.because,
        overrides=list(overrides),
        **asdict(lesson.exam),
    )


def _versions(item_events: ItemEvents) -> list[Event]:
    """Return the lesson's versions. Once it is adopted, its candidate events are ignored."""
    events = item_events.all("lesson")
    return [event for event in events if not event.body.get("candidate")] or events


def _read(event: Event) -> Lesson:
    kind, because = event.text("trigger"), event.text("because")
    is_known = kind in list(TriggerKind)
    evidence = event.body.get("evidence")
    turns = [one for one in evidence if isinstance(one, dict)] if isinstance(evidence, list) else []
    return Lesson(
        event.item,
        event.text("text") or "",
        Trigger(TriggerKind(kind), event.text("pattern") or "") if kind and is_known else None,
        problem=f"this looseends knows no trigger {kind!r}; upgrade it" if kind and not is_known else None,
        is_low_stakes=event.text("stakes") in (None, "low"),
        occasion=event.text("occasion") or "",
        because=Rationale(because) if because and because in list(Rationale) else None,
        exam=TrialSpec(*(event.text(field.name) or "" for field in fields(TrialSpec))),
        evidence=tuple(f"{one.get('transcript')}, turn {one.get('turn')}" for one in turns),
    )


def _revised(lesson: Lesson, details: Mapping[str, str]) -> Lesson:
    revised = _read(Event({**event_of(lesson).body, **details}))
    return replace(revised, text=sentence_of(revised.text), occasion=revised.occasion.strip())


def _state(event: Event) -> LessonState:
    """Return the event's state. One from a newer release counts as stored, and is not delivered."""
    return next((state for state in _STATES if state == event.text("state")), LessonState.STORED)


def _problem(lesson: Lesson) -> str | None:
    """Return why the lesson cannot be used. The context item is checked, as that is what a hook runs."""
    if not lesson.text.strip():
        return "it has no text; give it some"
    if lesson.trigger is None or lesson.trigger.kind is TriggerKind.ALWAYS:
        return None
    kind, pattern = lesson.trigger.kind, lesson.trigger.pattern
    if not pattern.strip():
        return "it is empty; say what calls for the lesson"
    if kind is TriggerKind.CHECK:
        return None
    item = of_lesson(lesson)
    if kind is TriggerKind.PROMPT:
        return None if item.triggers else "it has no words; give phrases with commas between them"
    from looseends.lessons.regex_cost import problem_with

    if kind is TriggerKind.COMMAND:
        return problem_with(pattern, _LONGEST_COMMAND)
    if not item.paths or ".." in pattern.split("/") or problem_with(item.paths[0], _LONGEST_PATH):
        return (
            "it is no glob that a hook can use; write a path from the root as in .gitignore, with few stars"
        )
    return None


def _check(log: Log, lesson: Lesson) -> None:
    from looseends.lessons.grader import problem_with_patterns

    if len(lesson.text) > _LONGEST_TEXT:
        raise LooseEndsError(f"a lesson has at most {_LONGEST_TEXT} characters; give a sentence or two")
    pattern = lesson.trigger.pattern if lesson.trigger else ""
    if problem := _problem(lesson):
        raise LooseEndsError(f"the trigger {pattern[:80]!r} is refused: {problem}")
    if problem := problem_with_patterns(lesson.exam):
        raise LooseEndsError(problem)
    for one in (pattern, lesson.exam.must, lesson.exam.must_not, lesson.exam.answer):
        if redact(one) != one:
            raise LooseEndsError(f"{redact(one)!r} would be stored so, as it looks like a secret; reword it")
    _check_capacity(log, [lesson])


def _check_capacity(log: Log, changed: Sequence[Lesson]) -> None:
    """Refuse a change that exceeds the always-loaded capacity, unless it does not add to the total."""
    present = lessons_in(log)
    others = [lesson for lesson in present if all(lesson.id != one.id for one in changed)]
    wanted = always_loaded([*others, *changed])
    if wanted > max(ALWAYS_CAPACITY, always_loaded(present)):
        raise LooseEndsError(
            f"the always-loaded slot holds {ALWAYS_CAPACITY} tokens, and that would make {wanted}; "
            "choose a narrower trigger, or retire another lesson"
        )


def _is_always_loaded(lesson: Lesson) -> bool:
    return lesson.is_delivered and lesson.trigger is not None and lesson.trigger.kind is TriggerKind.ALWAYS


def _within_capacity(lessons: Sequence[Lesson]) -> Iterator[Lesson]:
    room = ALWAYS_CAPACITY
    for lesson in lessons:
        size = tokens_of(lesson) if _is_always_loaded(lesson) and not lesson.problem else 0
        if size > room:
            full = f"the always-loaded slot of {ALWAYS_CAPACITY} tokens is full; narrow or retire a lesson"
            yield replace(lesson, problem=full)
        else:
            room -= size
            yield lesson
