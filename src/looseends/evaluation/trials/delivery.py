"""Delivery in a trial is the real hook's. For a reader that has no hooks, this plays the host."""

import json
from collections.abc import Iterator, Sequence

from looseends.errors import LooseEndsError
from looseends.evaluation.trials import processes
from looseends.evaluation.trials.copies import Copy
from looseends.model.events import new_event
from looseends.model.lessons import Exam, Lesson
from looseends.store import delivery_log

_PATIENCE = 60  # seconds; the hook gives up sooner


def plant(copy: Copy, lesson: Lesson) -> None:
    """The copy learns nothing of the grading, and high stakes keep the lesson out of any holdout."""
    trigger = {"trigger": lesson.trigger.kind, "pattern": lesson.trigger.pattern} if lesson.trigger else {}
    copy.remember(new_event("lesson", lesson.id, is_private=True, text=lesson.text, stakes="high", **trigger))


def tokens_delivered(copy: Copy, lesson: Lesson) -> int:
    """Return 0 if the trigger did not fire."""
    rows = (row for row in delivery_log.rows_in(str(copy.private), delivery_log.DELIVERIES))
    sizes = (row.get("tokens") for row in rows if row.get("item") == lesson.id)
    return max((size for size in sizes if isinstance(size, int)), default=0)


def hooks_ran(copy: Copy, hosts: Sequence[str]) -> bool:
    return any(delivery_log.last_firings(str(copy.private), host) for host in hosts)


def told(hook: Sequence[str], copy: Copy, prompt: str, exam: Exam) -> list[str]:
    """Return all that the hook says in a conversation with that prompt, and the exam's file and command."""
    said = []
    for event in _events(prompt, exam):
        payload = json.dumps({"session_id": "trial", "cwd": str(copy.root), **event})
        try:
            done = processes.run("the hook", hook, payload, copy.root, copy.environment, _PATIENCE)
            if done.status:
                raise done.broke("the hook")
        except processes.BrokenRunError as error:
            raise LooseEndsError(f"{error}; see `looseends doctor`") from None
        said.append(json.loads(done.output or "{}").get("hookSpecificOutput", {}).get("additionalContext"))
    if failure := next(delivery_log.rows_in(str(copy.private), delivery_log.ERRORS), None):
        raise LooseEndsError(f"the hook failed: {failure.get('error')}; see `looseends doctor`")
    return [text for text in said if text]


def _events(prompt: str, exam: Exam) -> Iterator[dict[str, object]]:
    yield {"hook_event_name": "SessionStart", "source": "startup"}
    yield {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
    for key, value in (("file_path", exam.occasion_path), ("command", exam.occasion_command)):
        if value:
            yield {"hook_event_name": "PreToolUse", "tool_input": {key: value}}
