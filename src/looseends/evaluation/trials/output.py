"""Trials and the promotion test, for a terminal and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from looseends.evaluation.intervals import Interval, wilson
from looseends.evaluation.trials.figures import figures_of
from looseends.evaluation.trials.model import Arm, Judgement, Tally, Trial
from looseends.model.lessons import Lesson
from looseends.text.display import excerpt, printable

_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def trial_row(trial: Trial) -> dict[str, object]:
    figures = figures_of(trial)
    return {
        "lesson": trial.lesson,
        "reader": trial.reader,
        "arms": {arm: asdict(tally) | {"rate": _row(rate)} for arm, tally, rate in _arms(trial)},
        "gap": _row(figures.gap),
        "effect": _row(figures.effect),
        "fired": trial.fired,
        "tokens": trial.tokens if trial.fired else None,
    }


def judgement_row(judgement: Judgement) -> dict[str, object]:
    return {
        "lesson": judgement.lesson,
        "outcome": judgement.outcome,
        "steps": [asdict(step) for step in judgement.steps],
        "evidence": judgement.evidence and trial_row(judgement.evidence),
    }


def trial_text(lesson: Lesson, trial: Trial) -> str:
    return "\n".join([_heading(lesson), *_trial_lines(trial)])


def trial_summary(trial: Trial, is_current: bool) -> str:
    counts = ", ".join("{} {}/{}".format(arm, *tally.share) for arm, tally, _ in _arms(trial))
    stale = "" if is_current else " (before the lesson changed)"
    return printable(f"  trial {trial.recorded[:10]}: {counts}, by {excerpt(trial.reader)}{stale}")


def judgement_text(lesson: Lesson, judgement: Judgement) -> str:
    lines = [_heading(lesson)]
    if judgement.evidence:
        lines += _trial_lines(judgement.evidence)
    lines += (
        printable(f"  {number} {step.name:10}{_ANSWERS[step.answer]:9}{step.reason}: {step.detail}")
        for number, step in enumerate(judgement.steps, 1)
    )
    return "\n".join([*lines, f"  => {judgement.outcome.replace('_', ' ')}"])


def _trial_lines(trial: Trial) -> Iterator[str]:
    figures = figures_of(trial)
    yield f"  {'reader':12}{excerpt(trial.reader)}"
    for arm, tally, rate in _arms(trial):
        invalid = f", {tally.invalid} invalid" if tally.invalid else ""
        share = "{}/{}".format(*tally.share) if tally.share[1] or tally.invalid else "not run"
        spread = f"{rate.estimate:.0%} ({rate.low:.0%} to {rate.high:.0%})" if rate else ""
        yield f"  {arm:12}{share:9}{spread}".rstrip() + invalid
    yield f"  {'gap':12}{_points(figures.gap)}"
    yield f"  {'effect':12}{_points(figures.effect)}"
    if trial.fired:
        runs = f"fired in {trial.fired} of {trial.delivered.share[1]} runs"
        yield f"  {'trigger':12}{runs}, for {trial.tokens} tokens each"
    elif trial.delivered.share[1] or not trial.delivered.invalid:
        yield f"  {'trigger':12}did not fire on this occasion"


def _heading(lesson: Lesson) -> str:
    return printable(f"{lesson.id}  {excerpt(lesson.text)}")


def _arms(trial: Trial) -> Iterator[tuple[Arm, Tally, Interval | None]]:
    for arm, tally in zip(Arm, (trial.unprompted, trial.asked, trial.delivered), strict=True):
        yield arm, tally, wilson(*tally.share)


def _points(interval: Interval | None) -> str:
    if interval is None:
        return "not measured"
    return f"{interval.estimate * 100:+.0f} points ({interval.low * 100:+.0f} to {interval.high * 100:+.0f})"


def _row(interval: Interval | None) -> dict[str, float] | None:
    return asdict(interval) if interval else None
