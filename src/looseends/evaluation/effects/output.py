"""Renders the effects report, and the diagnosis of a miss, as text or JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from looseends.delivery.wording import kind_name
from looseends.evaluation.effects.model import (
    WINDOW_HOURS,
    Counts,
    Demotion,
    DemotionReason,
    Diagnosis,
    Effects,
    Estimate,
    Firing,
    Outcome,
)
from looseends.model.context import FINDING, LESSON, TASK
from looseends.render.terminal import Ink
from looseends.text.display import counted, excerpt, printable

_ROWS_SHOWN = 12  # of the items, without --all
_COLUMNS = ("delivered", "acted on", "ignored", "can't tell", "missed", "tokens")
_QUESTIONS = {
    Outcome.CLOSED: f"Tasks and findings closed within {WINDOW_HOURS} hours",
    Outcome.MISSED: "Lessons missed in the conversation",
}
_WHEN_IGNORED = {
    TASK: "do it, snooze it or drop it",
    FINDING: "fix it, or record a keep",
    LESSON: "reword it, or make it a build check",
}


def as_json(effects: Effects) -> dict[str, object]:
    return asdict(effects) | {"only_observed": effects.is_only_observed}


def as_text(effects: Effects, colour: bool, everything: bool) -> str:
    if not effects.items:
        return "Nothing has been delivered yet. To set up an agent's hooks: looseends install HOST"
    ink = Ink(colour)
    shown = effects.items if everything else effects.items[:_ROWS_SHOWN]
    width = max(len("trigger"), *(len(one.trigger) for one in effects.triggers))
    triggers = [(one.trigger.ljust(width), one.counts, "") for one in effects.triggers]
    items = [(one.trigger.ljust(width), one.counts, _named(one.item, one.kind, one.text)) for one in shown]
    hidden = len(effects.items) - len(shown)
    blocks = [
        [ink.strong(summary(effects))],
        [*_table(ink, "trigger".ljust(width), "", triggers)],
        [*_table(ink, "trigger".ljust(width), "item", items)]
        + [f"… and {hidden} more. To see them: looseends agent effects --all"] * bool(hidden),
        [line for one in effects.demotions for line in _demotion(ink, one)],
        [*map(finding, effects.estimates), caveat(effects)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def summary(effects: Effects) -> str:
    since = f" since {printable(effects.since)}" if effects.since else ""
    deliveries = "1 delivery" if effects.total.delivered == 1 else f"{effects.total.delivered} deliveries"
    held = f"; {effects.total.held_out} held out" if effects.total.held_out else ""
    cost = counted(effects.total.tokens, "token")
    return f"{deliveries} in {counted(effects.conversations, 'conversation')}{since}, for {cost}{held}."


def caveat(effects: Effects) -> str:
    if not effects.is_only_observed:
        return "Only the holdout's figures are causal. The counts in the tables are only observed."
    observed = "These figures are only observed: what was acted on might have been done anyway."
    if effects.holdout:
        return f"{observed}\nThe holdout needs draws on both sides that are over {WINDOW_HOURS} hours old."
    return f"{observed}\nFor a causal estimate, set `holdout = 0.2` under [hooks] in looseends.toml."


def finding(estimate: Estimate) -> str:
    told, held = (f"{arm.outcomes} of {arm.draws}" for arm in (estimate.delivered, estimate.held_out))
    question = f"{_QUESTIONS[estimate.outcome]}: {told} when delivered, {held} when held out."
    if estimate.difference is None or estimate.low is None or estimate.high is None:
        return question
    points = f"{estimate.difference * 100:+.0f} points"
    interval = f"95% interval {estimate.low * 100:+.1f} to {estimate.high * 100:+.1f}"
    doubt = "" if estimate.shows_an_effect else " That may be chance."
    return f"{question}\n  Effect of delivery: {points} ({interval}).{doubt}"


def advice(demotion: Demotion) -> str:
    among = counted(demotion.conversations, "conversation")
    match demotion.reason:
        case DemotionReason.NEVER_FIRES:
            return f"it fired in none of {among}; fix its trigger, or only store it"
        case DemotionReason.FIRES_EVERYWHERE:
            return f"it fired in {demotion.times} of {among}; narrow its trigger, or always load it"
        case DemotionReason.OFTEN_IGNORED:
            return f"it was ignored in {demotion.times} of {among}; {_WHEN_IGNORED[demotion.kind]}"


def miss_as_json(found: Diagnosis) -> dict[str, object]:
    return asdict(found.miss) | {
        "would_fire": found.would_fire,
        "reason": found.firing,
        "is_delivered": found.lesson.is_delivered,
        "told_at": found.told_at,
        "held_out": found.was_held_out,
    }


def miss_as_text(found: Diagnosis) -> str:
    lines = [f"missed {found.lesson.id}  {excerpt(found.lesson.text, limit=100)}", _firing(found)]
    if found.lesson.trigger and not found.lesson.is_delivered:
        lines.append("The lesson is not being delivered; see `looseends lesson list`.")
    if found.told_at:
        lines.append(f"That conversation had been told it at {found.told_at}, so this counts as ignored.")
    elif found.was_held_out:
        lines.append("It was held out of that conversation.")
    return "\n".join(map(printable, lines))


def _firing(found: Diagnosis) -> str:
    trigger = found.lesson.trigger
    kind, pattern = (trigger.kind.value, trigger.pattern) if trigger else ("", "")
    its = f"Its trigger ({kind}: {pattern})" if pattern else f"Its trigger ({kind})"
    return {
        Firing.FIRES: f"{its} would have fired.",
        Firing.NO_MATCH: f"{its} would not have fired. Consider widening it.",
        Firing.NO_TRIGGER: "It has no trigger, so nothing could have brought it up.",
        Firing.BROKEN_TRIGGER: f"Its trigger is skipped: {found.lesson.problem}.",
        Firing.OCCASION_NOT_GIVEN: f"{its} cannot be tried, as no --{kind} was given.",
        Firing.BUILD_CHECK: f"{its} is a build step, which looseends does not run.",
    }[found.firing]


def _table(ink: Ink, first: str, last: str, rows: Sequence[tuple[str, Counts, str]]) -> Iterator[str]:
    yield ink.frame("  ".join([first, *_COLUMNS, last]).rstrip())
    for label, one, remark in rows:
        cells = (one.delivered, one.acted_on, one.ignored, one.too_recent + one.unobserved, one.missed)
        figures = (f"{cell:{len(title)}}" for cell, title in zip((*cells, one.tokens), _COLUMNS, strict=True))
        yield printable("  ".join([label, *figures, remark]).rstrip())


def _demotion(ink: Ink, demotion: Demotion) -> Iterator[str]:
    yield f"{ink.alarm(f'demote[{demotion.reason}]')} {_named(demotion.item, demotion.kind, demotion.text)}"
    yield printable(f"  On {demotion.trigger}: {advice(demotion)}.")


def _named(item: str, kind: str, text: str) -> str:
    return printable(f"{item[:12]} {kind_name(kind)}: {excerpt(text, limit=40) or '(gone)'}")
