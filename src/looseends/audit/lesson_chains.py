"""Audits lessons, which reach an agent through our hooks or through a build step."""

from collections.abc import Iterator, Sequence

from looseends.audit import builds, globs
from looseends.audit.artifacts import delivered
from looseends.audit.model import Artifact, ArtifactKind, DeadGlob, Evidence, LoadTrigger, ReferenceKind
from looseends.audit.survey import Survey
from looseends.model.lessons import Lesson, TriggerKind


def path_of(lesson: Lesson) -> str:
    return f"lesson:{lesson.id}"


def artifact_of(survey: Survey, lesson: Lesson) -> Artifact:
    path, trigger = path_of(lesson), lesson.trigger

    def unreached(why: str) -> Artifact:
        evidence = Evidence.LESSON if lesson.is_delivered else None
        return Artifact(
            path, ArtifactKind.LESSON, False, why=why, is_complaint=bool(evidence), evidence=evidence
        )

    if lesson.problem:
        return unreached(f"its trigger is skipped: {lesson.problem}")
    if trigger is None:
        return unreached("it has no trigger")
    if not lesson.is_delivered:
        return unreached("it is stored without being delivered")
    if trigger.kind is TriggerKind.CHECK:
        if step := builds.running(trigger.pattern, survey.steps):
            chain = (*step.chain, path)
            return Artifact(path, ArtifactKind.LESSON, True, LoadTrigger.BUILD, chain, ReferenceKind.LOADED)
        return unreached(f"neither CI nor a git hook runs `{trigger.pattern}`")
    if any(dead_globs(survey, [lesson])):
        return unreached("its glob matches no file")
    if not survey.our_hooks:
        return unreached("no hook delivers it; run `looseends install HOST`")
    return delivered(survey, path, ArtifactKind.LESSON)


def dead_globs(survey: Survey, lessons: Sequence[Lesson]) -> Iterator[DeadGlob]:
    for lesson in with_trigger(TriggerKind.PATH, lessons):
        if lesson.trigger and not globs.can_fire(survey.tree, lesson.trigger.pattern):
            yield DeadGlob(path_of(lesson), None, lesson.trigger.pattern, Evidence.LESSON)


def with_trigger(kind: TriggerKind, lessons: Sequence[Lesson]) -> list[Lesson]:
    """Return the delivered lessons that have this kind of trigger."""
    active = (one for one in lessons if one.is_delivered and not one.problem)
    return [one for one in active if one.trigger and one.trigger.kind is kind]
