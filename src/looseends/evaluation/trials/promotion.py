"""The promotion test: four questions about a lesson, and what to do with it. It is a pure function."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from looseends.evaluation.intervals import fisher
from looseends.evaluation.trials.figures import figures_of
from looseends.evaluation.trials.model import Figures, Judgement, Outcome, Step, Tally, Trial
from looseends.model.lessons import Lesson, Rationale, TriggerKind
from looseends.text.display import counted

_FALSE_PROMOTIONS = 0.05
_MOST_INVALID = 0.2
_FEWEST_RUNS = 5  # in each arm; with fewer, the intervals are too narrow
_CONVERSATIONS_PER_OCCASION = 10  # each pays for a lesson that is always loaded


@dataclass(frozen=True)
class _Stakes:
    worth: int
    """The tokens that one avoided mistake is worth."""
    tolerance: float
    """The rate of mistakes that is too low to justify a lesson."""


_LOW, _HIGH = _Stakes(2_000, 0.2), _Stakes(20_000, 0.05)


@dataclass(frozen=True)
class Case:
    lesson: Lesson
    version: str
    trials: Sequence[Trial] = ()
    """All trials of this lesson, oldest first."""
    misses: int = 0
    unreached: str | None = None
    """Why the audit finds that it cannot reach an agent."""


def judge(case: Case, reader: str | None = None) -> Judgement:
    """Judge by that reader's trials, or else by those of the reader that was tried last."""
    evidence, look = _evidence(case, reader)
    figures = figures_of(evidence) if evidence else None
    benefit = _benefit(case.lesson, evidence, figures, look)
    occasion, gap, trigger = _occasion(case), _gap(case, evidence, figures, benefit), _trigger(case, evidence)
    if not occasion.answer:
        outcome = Outcome.NOT_ENOUGH_EVIDENCE if trigger.answer else Outcome.NEEDS_TRIGGER
    elif gap.answer is False:
        outcome = Outcome.RETIRE
    elif not trigger.answer:
        outcome = Outcome.NEEDS_TRIGGER
    elif benefit.answer is None:
        outcome = Outcome.NOT_ENOUGH_EVIDENCE
    else:
        outcome = Outcome.PROMOTE if benefit.answer else Outcome.STORE
    return Judgement(case.lesson.id, outcome, (occasion, gap, trigger, benefit), evidence)


def risk_at(look: int) -> float:
    """Return the significance level of the nth trial. The shares 1/2, 1/6, 1/12, ... sum to 1."""
    return _FALSE_PROMOTIONS / (look * (look + 1))


def _evidence(case: Case, reader: str | None) -> tuple[Trial | None, int]:
    """Return the pooled trials of this version, reader and method, and the number of the last.

    The numbering includes earlier versions, so rewording a lesson does not reset the significance level.
    """
    numbered = [
        (look, trial)
        for look, trial in enumerate(case.trials, 1)
        if trial.version == case.version and reader in (None, trial.reader)
    ]
    if not numbered:
        return None, 0
    look, last = numbered[-1]
    alike = [trial for _, trial in numbered if (trial.reader, trial.method) == (last.reader, last.method)]
    pooled = replace(
        last,
        unprompted=sum((trial.unprompted for trial in alike), Tally()),
        asked=sum((trial.asked for trial in alike), Tally()),
        delivered=sum((trial.delivered for trial in alike), Tally()),
        fired=sum(trial.fired for trial in alike),
        tokens=max(trial.tokens for trial in alike),
    )
    return pooled, look


def _occasion(case: Case) -> Step:
    if case.misses:
        return Step("occasion", True, "observed", f"it was missed {counted(case.misses, 'time')}")
    if case.lesson.evidence:
        return Step("occasion", True, "observed", "a user corrected an agent about it")
    if case.lesson.occasion:
        return Step("occasion", True, "stated", "it names a task on which it applies")
    return Step("occasion", False, "no_occasion", "it names no task, and no miss is recorded")


def _gap(case: Case, evidence: Trial | None, figures: Figures | None, benefit: Step) -> Step:
    """Ask whether the reader needs the lesson. Only passing unprompted shows that it does not."""
    enough = 1 - _stakes(case.lesson).tolerance
    if evidence and figures and figures.unprompted and _has_enough_runs(evidence.unprompted):
        if figures.unprompted.low >= enough and not benefit.answer:
            return Step("gap", False, "caught_up", "the reader does it unprompted")
        asked = figures.asked if _has_enough_runs(evidence.asked) else None
        if asked and figures.gap and figures.gap.low > 0:
            return Step("gap", True, "activation_gap", "the reader says it when asked, more than it does it")
        if figures.unprompted.high < enough and asked and asked.high < enough:
            return Step("gap", True, "knowledge_gap", "the reader falls short, asked or not")
        if figures.unprompted.high < enough or benefit.answer:
            return Step("gap", True, "falls_short", "the reader falls short unprompted")
    if case.misses:
        return Step("gap", True, "missed", "an agent went without it in real work")
    if case.lesson.because is Rationale.CANNOT_KNOW:
        return Step("gap", True, "cannot_know", "its author says that an agent cannot know it")
    if evidence:
        return Step("gap", None, "unclear", "the runs so far show neither a gap nor that there is none")
    return Step("gap", None, "untested", "no trial has measured it")


def _trigger(case: Case, evidence: Trial | None) -> Step:
    lesson = case.lesson
    if lesson.problem:
        return Step("trigger", False, "trigger_skipped", lesson.problem)
    if lesson.trigger is None:
        return Step("trigger", False, "no_trigger", "nothing brings it up")
    if case.unreached:
        return Step("trigger", False, "unreached", case.unreached)
    if lesson.trigger.kind is TriggerKind.CHECK:
        return Step("trigger", True, "build_step", "CI or a git hook runs its check")
    if evidence and not evidence.fired and evidence.delivered.share[1] >= evidence.delivered.invalid:
        return Step("trigger", False, "did_not_fire", "its trigger did not fire on its own occasion")
    return Step("trigger", True, "hook", "an installed hook delivers it")


def _benefit(lesson: Lesson, evidence: Trial | None, figures: Figures | None, look: int) -> Step:
    kind, stakes = lesson.trigger and lesson.trigger.kind, _stakes(lesson)
    if kind is TriggerKind.CHECK:
        return Step("benefit", False, "enforced", "the build holds an agent to it, with no text to deliver")
    if evidence and (_is_broken(evidence.unprompted) or _is_broken(evidence.delivered)):
        return Step("benefit", None, "runs_broke", f"over {_MOST_INVALID:.0%} of an arm's runs were invalid")
    if evidence is None or figures is None or figures.effect is None or not evidence.fired:
        return Step("benefit", None, "untested", "no trial has delivered it as it now stands")
    if not (_has_enough_runs(evidence.unprompted) and _has_enough_runs(evidence.delivered)):
        return Step("benefit", None, "unclear", "there are too few valid runs to tell")
    tokens = evidence.tokens * (_CONVERSATIONS_PER_OCCASION if kind is TriggerKind.ALWAYS else 1)
    effect, needed = figures.effect, tokens / stakes.worth
    cost = f"the {needed * 100:.1f} points that {tokens} tokens an occasion must buy"
    if effect.low > needed and fisher(evidence.delivered.share, evidence.unprompted.share) > risk_at(look):
        return Step(
            "benefit", None, "could_be_luck", f"after {counted(look, 'trial')}, luck could explain it"
        )
    if effect.low > needed:
        return Step("benefit", True, "exceeds_cost", f"its effect is above {cost}")
    if effect.high < 0:
        return Step("benefit", False, "harmful", "the reader does worse with it")
    if effect.high < needed:
        return Step("benefit", False, "below_cost", f"its effect is below {cost}")
    if effect.high < stakes.tolerance:
        return Step(
            "benefit", False, "negligible", f"its effect is under {stakes.tolerance * 100:.0f} points"
        )
    return Step("benefit", None, "unclear", f"its effect may lie on either side of {cost}")


def _has_enough_runs(tally: Tally) -> bool:
    return tally.share[1] >= _FEWEST_RUNS and not _is_broken(tally)


def _is_broken(tally: Tally) -> bool:
    """Whether too many runs were invalid. They may be the failing ones, which would bias the rest."""
    return tally.invalid > _MOST_INVALID * (tally.share[1] + tally.invalid)


def _stakes(lesson: Lesson) -> _Stakes:
    return _LOW if lesson.is_low_stakes else _HIGH
