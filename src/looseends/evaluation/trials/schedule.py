"""Orders a trial's runs, and checkpoints them so that an interrupted trial can resume."""

import hashlib
import random
import secrets
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from looseends.errors import LooseEndsError
from looseends.evaluation.trials.model import Arm, Tally
from looseends.evaluation.trials.runs import Run, Slot
from looseends.store import delivery_log

_BROKEN_IN_A_ROW = 6


class Result(NamedTuple):
    """A run's saved result. It holds no text, so `forget` can skip it."""

    passed: bool | None
    tokens: int
    answer_hash: str


def shuffled(arms: Sequence[tuple[str, Arm]], rounds: int, seed: int) -> list[Slot]:
    """Return the order of runs. Each round has every arm once, so that drift over time favours none."""
    rng = random.Random(seed)
    return [Slot(*arm, round_) for round_ in range(1, rounds + 1) for arm in rng.sample(arms, len(arms))]


class Checkpoint:
    def __init__(self, private: Path, name: str) -> None:
        self._private, self._log = str(private), f"trials/{name}"
        self.id = secrets.token_hex(6)
        """Distinguishes this execution of a trial from earlier ones."""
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

    def record(self, runs: Mapping[Slot, Run]) -> None:
        for slot, run in runs.items():
            digest = hashlib.sha256(run.answer.encode()).hexdigest()[:12]
            self.results[slot] = Result(run.passed, run.tokens, digest)
        rows = [{"id": self.id, "slot": slot, "result": self.results[slot]} for slot in runs]
        delivery_log.append(self._private, self._log, rows)

    def discard(self) -> None:
        shutil.rmtree(Path(self._private, self._log), ignore_errors=True)

    def of(self, lesson: str, arm: Arm) -> list[Result]:
        return [result for slot, result in self.results.items() if slot[:2] == (lesson, arm)]

    def tally(self, lesson: str, arm: Arm) -> Tally:
        grades = [result.passed for result in self.of(lesson, arm)]
        return Tally(grades.count(True), grades.count(False), grades.count(None))


def run_plan(
    plan: Sequence[Slot],
    checkpoint: Checkpoint,
    run: Callable[[Slot], Run],
    on_progress: Callable[[int, int], None],
) -> None:
    """Do the remaining runs. Consecutive invalid runs mean an outage, and are retried on resuming."""
    waiting = [slot for slot in plan if slot not in checkpoint.results]
    unrecorded: dict[Slot, Run] = {}
    for done, slot in enumerate(waiting, len(plan) - len(waiting)):
        on_progress(done, len(plan))
        unrecorded[slot] = last = run(slot)
        if last.passed is not None:
            checkpoint.record(unrecorded)
            unrecorded = {}
        elif len(unrecorded) == _BROKEN_IN_A_ROW:
            raise LooseEndsError(
                f"{len(unrecorded)} runs in a row were invalid ({last.error}); "
                "put that right, and the same command will go on from here"
            )
    checkpoint.record(unrecorded)
    on_progress(len(plan), len(plan))
