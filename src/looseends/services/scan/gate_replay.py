"""Scores gates on labelled cases, and on the findings that users marked wrong."""

from datetime import date
from pathlib import Path

from looseends.consequences import replay
from looseends.consequences.gate import ABLATIONS, gate_named
from looseends.model.events import Event
from looseends.model.replay import LabelledCase, Promotion, ReplayTask, Score
from looseends.model.scan import Basis, Candidate, Expectation, Place, Subject, SubjectKind
from looseends.services.decisions.keeps import dismissals_in
from looseends.services.workspace import open_workspace
from looseends.store.replay_cases import EIGHT_TASKS, read_tasks


def replay_gates(
    cases: Path | None, current: str | None, proposed: str | None, marked_in: Path | None = None
) -> tuple[list[Score], list[Promotion]]:
    """Score every gate, and weigh the proposed one, or else each ablation, against the current one."""
    tasks = read_tasks(cases or EIGHT_TASKS) + (_marked_wrong(marked_in) if marked_in else [])
    incumbent = replay.score_gate(gate_named(current), tasks)
    challengers = ABLATIONS if proposed is None else [gate_named(proposed)]
    promotions = [replay.promotion(incumbent, replay.score_gate(gate, tasks)) for gate in challengers]
    return replay.score_all(tasks), promotions


def _marked_wrong(folder: Path) -> list[ReplayTask]:
    """Return a task for each dismissal, in which the right answer is to list nothing."""
    with open_workspace(folder) as workspace:
        dismissals = dismissals_in(workspace.log)
        return [ReplayTask(event.day("recorded") or date.min, (_case(event),)) for event in dismissals]


def _case(dismissal: Event) -> LabelledCase:
    basis = next((basis for basis in Basis if basis == dismissal.text("basis")), Basis.REMOVED_DECLARATION)
    candidate = Candidate(
        subject=Subject(dismissal.text("subject") or "", SubjectKind.SYMBOL),
        expected=Expectation(
            dismissal.text("source") or "", "", dismissal.day("observed_at") or date.min, basis
        ),
        current=Place(next(iter(dismissal.texts("paths")), ""), dismissal.number("line") or 0, ""),
        difference="it was listed, and marked wrong",
    )
    return LabelledCase(candidate, genuine=False)
