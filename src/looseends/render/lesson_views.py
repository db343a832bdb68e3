"""Lessons, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from looseends.model.lessons import ALWAYS_CAPACITY, Lesson, Trigger, TriggerKind
from looseends.text.display import excerpt, printable


def as_row(lesson: Lesson) -> dict[str, object]:
    return {
        "id": lesson.id,
        "text": lesson.text,
        "state": lesson.state,
        "trigger": lesson.trigger and asdict(lesson.trigger),
        "problem": lesson.problem,
        "occasion": lesson.occasion or None,
        "stakes": _stakes(lesson),
        "because": lesson.because,
        **{name: value or None for name, value in asdict(lesson.exam).items()},
        "evidence": lesson.evidence,
    }


def as_table(lessons: Sequence[Lesson], always_loaded: int) -> str:
    if not lessons:
        return "No lessons. To add one: looseends lesson add TEXT --on-path GLOB"
    lines = [line for lesson in lessons for line in _entry(lesson)]
    return "\n".join([*lines, "", f"Always loaded: {always_loaded} of {ALWAYS_CAPACITY} tokens."])


def as_page(lesson: Lesson) -> str:
    facts = as_row(lesson) | {"trigger": when(lesson.trigger), "evidence": "; ".join(lesson.evidence)}
    lines = [f"{lesson.id}  {lesson.state}  {lesson.text}"]
    lines += (
        f"  {name.replace('_', ' ') + ':':18}{' '.join(str(value).splitlines())}"
        for name, value in facts.items()
        if value and name not in ("id", "state", "text")
    )
    return "\n".join(map(printable, lines))


def when(trigger: Trigger | None) -> str:
    if trigger is None:
        return "no trigger"
    return "always" if trigger.kind is TriggerKind.ALWAYS else f"on {trigger.kind} {trigger.pattern}"


def _entry(lesson: Lesson) -> Iterator[str]:
    state = "skipped" if lesson.is_delivered and lesson.problem else lesson.state
    yield printable(f"{lesson.id}  {state:9}  {excerpt(lesson.text)}")
    if lesson.trigger:
        yield f"{'':25}{excerpt(when(lesson.trigger))}{'' if lesson.is_low_stakes else ' (high stakes)'}"
    yield from (printable(f"{'':25}said in {turn}") for turn in lesson.evidence[:3])


def _stakes(lesson: Lesson) -> str:
    return "low" if lesson.is_low_stakes else "high"
