"""Tool actions: what a tool call does, as opposed to what it only mentions."""

import re

from looseends.model.turns import Call
from looseends.threads.topics import OUTWARD_ACTS, Topic, topic_of

EDITS = frozenset(("make", "fix", "change"))

_SOURCE_FILE = re.compile(r"\.(?:py|[jt]sx?|go|rs|java|kt|rb|c|cpp|cs|php|swift|html)\b")
_LOOKING_TOOL = re.compile(r"(?i)(?:web_?)?(?:read|view|grep|glob|search|find|fetch|list|ls$)")
_SHELL = re.compile(r"^\W*(?:ba|z)?sh\W+l?c\W+")
_COMMIT_MESSAGE = re.compile(r"""-a?m ?(?:"[^"]*+"?|'[^']*+'?)""")
_QUOTED_PATTERN = re.compile(r"""(?<= )(?:"[^" ]*+"|'[^' ]*+')""")
_COMMAND_BREAK = re.compile(r"&&|[;|\n]")
_LOOKING_COMMAND = re.compile(
    r"\W*+(?:$|(?:[ef]?grep|rg|cat|head|tail|less|ls|wc|nl|find|echo|cd|which|man|sed -n"
    r"|git (?:log|show|diff|status|grep|blame)|gh \w+ (?:view|list|status|checks|diff))\b(?!.*[^2]>))"
)
_REHEARSAL = re.compile(r"--(?:dry-?run|help)\b|\bpush -n\b")


def topic_of_call(call: Call) -> Topic:
    """Return what a call acts on. A search for "push", or a dry run of one, does not count as a push."""
    is_code = _SOURCE_FILE.search(call.detail) is not None
    topic = topic_of(f"{call.tool} {'code' if is_code else ''} {call.detail}")
    if only_looks(call):
        return Topic(topic.things - OUTWARD_ACTS, topic.verbs & {"check"})
    if topic.things.isdisjoint(OUTWARD_ACTS):
        return topic
    if call.command:
        mentioned = topic_of(call.command).things - topic_of(" ".join(_effective(call.command))).things
    else:  # editing deploy.yml deploys nothing
        tool = topic_of(call.tool)
        mentioned = topic.things - tool.things if tool.verbs & EDITS else frozenset()
    return Topic(topic.things - (OUTWARD_ACTS & mentioned), topic.verbs)


def only_looks(call: Call) -> bool:
    return _LOOKING_TOOL.match(call.tool) is not None or bool(call.command and not _effective(call.command))


def is_outward(call: Call) -> bool:
    return any(act in call.detail for act in OUTWARD_ACTS)


def carries_out(call: Topic, task: Topic) -> bool:
    """Whether the call does the task. Any edit counts as adding, fixing or changing."""
    verbs = call.verbs | EDITS if call.verbs & EDITS else call.verbs
    return task.things <= call.things and not verbs.isdisjoint(task.verbs)


def is_still_owed(step: Topic, done: Topic) -> bool:
    """Whether an announced edit or outward step, such as a push, is missing from what the calls did."""
    needs_an_edit = not step.verbs.isdisjoint(EDITS) and done.verbs.isdisjoint(EDITS | {"run"})
    return needs_an_edit or bool(step.things & OUTWARD_ACTS - done.things) or step.is_elsewhere(done)


def _effective(command: str) -> list[str]:
    """Return the parts of a command line that may change something."""
    bare = _COMMIT_MESSAGE.sub("", _SHELL.sub("", command))
    parts = _COMMAND_BREAK.split(_QUOTED_PATTERN.sub(lambda found: found[0].replace("|", " "), bare))
    return [part for part in parts if not (_LOOKING_COMMAND.match(part) or _REHEARSAL.search(part))]
