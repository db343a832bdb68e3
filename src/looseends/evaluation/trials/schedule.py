"""The order of a trial's runs, and the notes that let an interrupted one go on."""

import hashlib
import random
import secrets
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from looseends.errors import LooseEndsError
from looseends.evaluation.trials.model import Arm, Tally
from looseends.evaluation.trials.runs import Run, Slot
from looseends.store import delivery_log

_BROKEN_IN_A_ROW = 6


@dataclass(frozen=True)
class Result:
    """What is noted of a run. It has no remembered text, so `forget` need not reach it."""

    passed: bool | None
    tokens: int
    answer: str
    """A hash."""


def shuffled(arms: Sequence[tuple[str, Arm]], rounds: int, seed: int) -> list[Slot]:
    """Each round has every arm once, so that a reader that drifts over time favours none."""
    chance = random.Random(seed)
    return [Slot(*arm, round_) for round_ in range(1, rounds + 1) for arm in chance.sample(arms, len(arms))]


class Notebook:
    def __init__(self, private: Path, name: str) -> None:
        self._private, self._log = str(private), f"trials/{name}"
        self.id = secrets.token_hex(6)
        """It tells this sitting from an earlier one of the same trial."""
        self.results: dict[Slot, Result] = {}
        for row in delivery_log.rows_in(self._private, self._log):
            match row:
                case {
                    "id": str(id_),
                    "slot": [str(lesson), str(arm), int(round_)],
                    "result": [bool() | None as passed, int(tokens), str(answer)],
                } if arm in list(Arm):
                    self.id = id_
                    self.results[Slot(lesson, Arm(arm), round_)] = Result(passed, tokens, answer)

    def note(self, runs: Mapping[Slot, Run]) -> None:
        results = {
            slot: Result(run.passed, run.tokens, hashlib.sha256(run.answer.encode()).hexdigest()[:12])
            for slot, run in runs.items()
        }
        rows = [
            {"id": self.id, "slot": slot, "result": [one.passed, one.tokens, one.answer]}
            for slot, one in results.items()
        ]
        delivery_log.append(self._private, self._log, rows)
        self.results |= results

    def discard(self) -> None:
        shutil.rmtree(Path(self._private, self._log), ignore_errors=True)

    def of(self, lesson: str, arm: Arm) -> list[Result]:
        return [result for slot, result in self.results.items() if slot[:2] == (lesson, arm)]

    def tally(self, lesson: str, arm: Arm) -> Tally:
        grades = [result.passed for result in self.of(lesson, arm)]
        return Tally(grades.count(True), grades.count(False), grades.count(None))


def work_through(
    plan: Sequence[Slot],
    notebook: Notebook,
    run: Callable[[Slot], Run],
    on_progress: Callable[[int, int], None],
) -> None:
    """A string of broken runs means an outage. They are not noted, and so are tried again on resuming."""
    waiting = [slot for slot in plan if slot not in notebook.results]
    unnoted: dict[Slot, Run] = {}
    for done, slot in enumerate(waiting, len(plan) - len(waiting)):
        on_progress(done, len(plan))
        unnoted[slot] = last = run(slot)
        if last.passed is not None:
            notebook.note(unnoted)
            unnoted = {}
        elif len(unnoted) == _BROKEN_IN_A_ROW:
            raise LooseEndsError(
                f"{len(unnoted)} runs in a row were invalid ({last.breakage}); "
                "put that right, and the same command will go on from here"
            )
    notebook.note(unnoted)
    on_progress(len(plan), len(plan))
