"""Everything that is open, on one screen or in full."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date

from looseends.model.overview import Overview
from looseends.model.scan import Finding
from looseends.model.tasks import State, Task
from looseends.render import decisions, phrases
from looseends.render.terminal import Ink
from looseends.text.display import counted, excerpt, printable

_ICONS = {"commitment": "→", "deferral": "⏳", "open_question": "?"}
_ROWS_ON_ONE_SCREEN = 6  # of each section


def as_json(overview: Overview) -> dict[str, object]:
    stated = [
        asdict(loop)
        | {
            "consequences": [
                _consequence_row(one, overview.today) for one in overview.promised.get(loop.id, ())
            ]
        }
        for loop in overview.stated
    ]
    return {
        "loops": [*stated, *(_consequence_row(loop, overview.today) for loop in overview.consequences)],
        "pending": list(map(decisions.as_row, overview.pending)),
        "conflicts": list(map(decisions.as_row, overview.conflicts)),
        "snoozed": overview.snoozed,
        "warnings": overview.warnings,
    }


def as_text(overview: Overview, colour: bool, one_screen: bool) -> str:
    ink, today = Ink(colour), overview.today
    sections = {
        "Conflicts": [
            [f"! {decisions.as_line(one)}", *(f"    {why}" for why in one.conflicts)]
            for one in overview.conflicts
        ],
        "Stated": [
            list(_stated(loop, overview.promised.get(loop.id, ()), today)) for loop in overview.stated
        ],
        "Left behind": [[f"✗ {_consequence(loop, today)}"] for loop in overview.consequences],
        "Awaiting a verdict": [
            [f"◆ {decisions.as_line(one)}" + f"  ({one.path})" * bool(one.path)] for one in overview.pending
        ],
    }
    lines = []
    for title, entries in sections.items():
        shown = entries[:_ROWS_ON_ONE_SCREEN] if one_screen else entries
        lines += [ink.strong(f"{title} ({len(entries)})")] if entries else []
        lines += (f"  {printable(line)}" for entry in shown for line in entry)
        lines += (
            [f"  … and {len(entries) - len(shown)} more; see `looseends list`"] if shown != entries else []
        )
    lines = lines or ["Nothing is open."]
    snoozed = (
        [f"{counted(overview.snoozed, 'loop')} snoozed; see `looseends list --all`."]
        if overview.snoozed
        else []
    )
    return "\n".join(lines + snoozed)


def loop_line(loop: Task, today: date) -> str:
    notes = [_due(loop.due, today) if loop.due and loop.is_open else "", _state(loop)]
    notes += [loop.condition] if loop.condition and loop.condition not in loop.text else []
    aside = f"  ({'; '.join(filter(None, notes))})" if any(notes) else ""
    return printable(f"{_ICONS.get(loop.kind, '•')} {loop.id}  {excerpt(loop.text)}{aside}")


def _stated(loop: Task, promised: Sequence[Finding], today: date) -> Iterator[str]:
    yield loop_line(loop, today)
    yield from (f"    ✗ {_consequence(one, today)}" for one in promised)


def _state(loop: Task) -> str:
    if loop.state is State.SNOOZED:
        return f"snoozed until {loop.snoozed_until}"
    if loop.state is State.UNKNOWN:
        return f"unknown: {loop.conflict or (loop.proof.text if loop.proof else '')}"
    commit = f" in {loop.proof.commit[:7]}" if loop.proof and loop.proof.commit else ""
    return "" if loop.state is State.OPEN else f"{loop.state}{commit}"


def _due(due: date, today: date) -> str:
    if due < today:
        return f"due {due}, {counted((today - due).days, 'day')} late"
    return "due today" if due == today else f"due {due}"


def _consequence(loop: Finding, today: date) -> str:
    first, others = loop.current[0], len(loop.current) - 1
    return f"{loop.id}  {_summary(loop, today)}: {first.path}:{first.line}" + (
        f" and {others} more" if others else ""
    )


def _summary(loop: Finding, today: date) -> str:
    return f"{phrases.cause(loop.expected, today)}; {loop.difference}"


def _consequence_row(loop: Finding, today: date) -> dict[str, object]:
    return {
        "id": loop.id,
        "kind": "consequence",
        "text": _summary(loop, today),
        "state": State.OPEN,
    } | asdict(loop)
