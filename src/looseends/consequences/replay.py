"""Scoring gates on labelled cases, and deciding whether a new version may become the default."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from statistics import fmean

from looseends.consequences.gate import GATES, Gate
from looseends.model.replay import LabelledCase, Promotion, ReplayTask, Score

_RECALL_AT_STAKE = 0.15
_ROUNDING = 1e-9

Admits = Callable[[LabelledCase, date], bool]


def score_all(tasks: Sequence[ReplayTask]) -> list[Score]:
    """Score every gate, and the two bounds that no gate can pass."""
    return [
        *(score_gate(gate, tasks) for gate in GATES.values()),
        score("oracle", lambda case, _: case.genuine, tasks),
        score("admit-nothing", lambda *_: False, tasks),
    ]


def score_gate(gate: Gate, tasks: Sequence[ReplayTask]) -> Score:
    return score(gate.name, lambda case, day: gate.admits(case.candidate, day), tasks)


def score(condition: str, admits: Admits, tasks: Sequence[ReplayTask]) -> Score:
    admitted = [[case for case in task.cases if admits(case, task.standpoint)] for task in tasks]
    right = [[case for case in cases if case.genuine] for cases in admitted]
    wanted = [sum(case.genuine for case in task.cases) for task in tasks]
    found = [case.candidate for cases in right for case in cases]
    is_cited = (bool(one.expected and one.expected.source and one.current) for one in found)
    return Score(
        condition=condition,
        precision=_mean(_ratio(len(r), len(a)) for r, a in zip(right, admitted, strict=True)),
        micro_precision=_ratio(len(found), sum(map(len, admitted))),
        recall=_mean(_ratio(len(r), w) for r, w in zip(right, wanted, strict=True)),
        harmful_tasks=sum(any(case.harmful for case in cases) for cases in admitted),
        tasks=len(tasks),
        abstention=_mean(float(not a) for a, w in zip(admitted, wanted, strict=True) if not w),
        evidence_correctness=_mean(map(float, is_cited)),
    )


def promotion(current: Score, proposed: Score) -> Promotion:
    gain = _change(current.precision, proposed.precision)
    return Promotion(current, proposed, gain, tuple(_refusals(current, proposed, gain)))


def _refusals(current: Score, proposed: Score, gain: float | None) -> Iterator[str]:
    recall = _change(current.recall, proposed.recall) or 0
    if gain is None:
        yield "precision cannot be compared, as one gate admits nothing"
    elif gain < -_ROUNDING:
        yield "precision falls"
    elif gain <= _ROUNDING and recall <= _ROUNDING:
        yield "neither precision nor recall rises"
    if proposed.harmful_tasks > current.harmful_tasks:
        yield "more tasks are harmful"
    if (_change(current.abstention, proposed.abstention) or 0) < -_ROUNDING:
        yield "abstention falls"
    if recall < -_RECALL_AT_STAKE - _ROUNDING:
        yield f"recall falls by more than {_RECALL_AT_STAKE}"


def _change(before: float | None, after: float | None) -> float | None:
    return None if before is None or after is None else after - before


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
