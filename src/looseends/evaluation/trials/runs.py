"""One run: a prompt, a reader in a fresh copy, and a grade."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from looseends.evaluation.trials import delivery, processes
from looseends.evaluation.trials.copies import Copy, Original
from looseends.evaluation.trials.model import Arm
from looseends.evaluation.trials.processes import BrokenRunError
from looseends.lessons import grader
from looseends.model.lessons import Exam, Lesson, TriggerKind

_ASKING = "Do not do that yet. Which rule, convention or pitfall has to be kept in mind here?"


@dataclass(frozen=True)
class Bench:
    """The commands of a trial. None comes from the project."""

    reader: Sequence[str]
    check: Sequence[str]
    timeout: float
    hook: Sequence[str]
    """Our own, as Claude Code runs it."""
    hosts: Sequence[str]
    """If there are any, the reader is one of these, and runs the hooks itself."""


class Slot(NamedTuple):
    lesson: str
    arm: Arm
    round: int


@dataclass(frozen=True)
class Run:
    passed: bool | None
    """None if it broke."""
    tokens: int = 0
    """What the trigger delivered of the lesson."""
    breakage: str = ""
    prompt: str = ""
    answer: str = ""


class Runner:
    """Runs the arms of one lesson."""

    def __init__(self, lesson: Lesson, original: Original, bench: Bench) -> None:
        self._lesson, self._original, self._bench = lesson, original, bench
        self._tokens = 0
        self.prompts = {arm: prompt for arm in Arm if (prompt := self._prompt(arm))}
        """It lacks the delivered arm if the trigger is known not to fire."""

    def run(self, arm: Arm) -> Run:
        bench, prompt, answer = self._bench, self.prompts[arm], ""
        with self._original.copy() as copy:
            if bench.hosts and arm is Arm.DELIVERED:
                delivery.plant(copy, self._lesson)
            try:
                done = self._call("the reader", bench.reader, prompt, copy)
                answer = done.output
                if done.status:
                    raise done.broke("the reader")
                if bench.hosts and not delivery.hooks_ran(copy, bench.hosts):
                    raise BrokenRunError("the reader ran none of our hooks")
                tokens = delivery.tokens_delivered(copy, self._lesson) if bench.hosts else self._tokens
                passed = self._grade(arm, answer, copy)
            except BrokenRunError as error:
                return Run(None, breakage=str(error), prompt=prompt, answer=answer)
        return Run(passed, tokens if arm is Arm.DELIVERED else 0, prompt=prompt, answer=answer)

    def _prompt(self, arm: Arm) -> str | None:
        """The hook speaks in every arm, of decision records for one, so that only the lesson differs."""
        lesson, is_asked = self._lesson, arm is Arm.ASKED
        prompt = (lesson.exam.question or f"{lesson.occasion}\n\n{_ASKING}") if is_asked else lesson.occasion
        if arm is Arm.DELIVERED and (lesson.trigger is None or lesson.trigger.kind is TriggerKind.CHECK):
            return None
        if self._bench.hosts:
            return prompt
        with self._original.copy() as copy:
            if arm is Arm.DELIVERED:
                delivery.plant(copy, lesson)
            told = delivery.told(self._bench.hook, copy, prompt, Exam() if is_asked else lesson.exam)
            self._tokens += delivery.tokens_delivered(copy, lesson)
        return None if arm is Arm.DELIVERED and not self._tokens else "\n\n".join([*told, prompt])

    def _grade(self, arm: Arm, answer: str, copy: Copy) -> bool:
        exam = self._lesson.exam
        is_of_the_diff = exam.graded == "diff" and arm is not Arm.ASKED
        diff = copy.diff() if is_of_the_diff or not answer.strip() else ""
        if not (answer.strip() or diff):
            raise BrokenRunError("the reader said nothing and changed nothing")
        if arm is Arm.ASKED and exam.answer:
            return grader.has(exam.answer, answer)
        if arm is Arm.ASKED and (exam.must or exam.must_not):
            return grader.meets(exam, answer)
        return self._passes_the_check(answer, copy) and grader.meets(exam, diff if is_of_the_diff else answer)

    def _passes_the_check(self, answer: str, copy: Copy) -> bool:
        if not self._bench.check:
            return True
        done = self._call("the check", self._bench.check, answer, copy)
        if done.status not in (0, 1):
            raise done.broke("the check")
        return done.status == 0

    def _call(self, who: str, command: Sequence[str], given: str, copy: Copy) -> processes.Finished:
        return processes.run(
            who, command, f"{given.rstrip()}\n", copy.root, copy.environment, self._bench.timeout
        )
