"""Reading the command lines of Docker, Compose and their like."""

import re
from itertools import pairwise
from typing import NamedTuple

from looseends.consequences.files.document import Occurrence

_CONTINUED_LINES = 40
_SEPARATOR = r"\|\|?|&&|;|`|</?code>"
_VARIABLE = r"\$[({]?(\w+)[)}]?|\{\{ ?\.?(\w+) ?\}\}"
_FILE_OPTIONS = ("-f", "--file", "--dockerfile")
_TAKES_A_VALUE = """-f --file -p --project-name --project-directory --profile --env-file --progress --ansi
    -e --env -u --user -w --workdir -v --volume --publish -l --label --name --entrypoint --index --tail -n
    --since --until --timeout --wait-timeout --pull --build-arg -s --signal --format""".split()
_TAKES_ONE_SERVICE = ("exec", "run", "port", "attach")
_TAKES_SERVICES = """up down logs build start stop restart pull push ps rm kill create pause unpause top watch
    wait images stats scale cp""".split()


class ComposeCommand(NamedTuple):
    files: list[str]
    is_wrapped: bool
    """It runs through a variable or a script, which may add files of its own."""


def words_around(occurrence: Occurrence) -> tuple[list[str], list[str]]:
    """Return the words of a command before and after an occurrence, with the file's variables filled in."""
    lines, first, last = occurrence.document.lines, occurrence.index, occurrence.index
    while first > max(0, occurrence.index - _CONTINUED_LINES) and lines[first - 1].rstrip().endswith("\\"):
        first -= 1
    while last < min(len(lines) - 1, first + _CONTINUED_LINES) and lines[last].rstrip().endswith("\\"):
        last += 1
    before = " ".join([*lines[first : occurrence.index], occurrence.before])
    after = " ".join([occurrence.after, *lines[occurrence.index + 1 : last + 1]])
    text = occurrence.document.text
    return _words(re.split(_SEPARATOR, before)[-1], text), _words(re.split(_SEPARATOR, after)[0], text)


def files_among(words: list[str]) -> list[str]:
    split = [part for word in words for part in word.split("=", 1)]
    return [value for option, value in pairwise(split) if option in _FILE_OPTIONS]


def compose_command_on(name: Occurrence) -> ComposeCommand | None:
    """Return the Compose command, if the name stands where that takes a service."""
    if name.follows(r"[\w./:=$@-]$") or name.precedes(r"[/@-]|\.\w"):
        return None
    words = words_around(name)[0]
    verbs = [at for at, word in enumerate(words) if word in _TAKES_ONE_SERVICE or word in _TAKES_SERVICES]
    for at in verbs:
        program, arguments = _operands(words[:at])[-1:], words[at + 1 :]
        if not program or not re.search(r"(?i)(?<![a-z])compose(?![a-z])", program[0]):
            continue
        is_prose = name.is_running_text and not name.code_span
        takes_one = words[at] in _TAKES_ONE_SERVICE or is_prose
        # After `logs` and `rm`, -f and -v are switches.
        switches = ("-f", "-v", "-s") if words[at] in _TAKES_SERVICES else ()
        operands = _operands([word for word in arguments if word not in switches] + [name.text])
        if operands[-1:] != [name.text] or (takes_one and len(operands) > 1) or "#" in operands:
            return None
        is_plain = program[0] in ("compose", "docker-compose", "podman-compose")
        return ComposeCommand(
            files_among(words[:at]), not is_plain or any("$" in word for word in words[:at])
        )
    return None


def _operands(words: list[str]) -> list[str]:
    """Leave out the options with their values, and the variables that may stand for more of them."""
    return [
        word
        for previous, word in pairwise(["", *words])
        if not word.startswith("-")
        and previous not in _TAKES_A_VALUE
        and (not word.startswith("$") or "compose" in word.lower())
    ]


def _words(command: str, file_text: str) -> list[str]:
    def value(variable: re.Match[str]) -> str:
        name = variable[1] or variable[2]
        assigned = re.search(rf"(?m)^[ \t]*(?:export )?{name}[ \t]*(?:[:?]?=|: )(.{{1,200}})", file_text)
        return assigned[1] if assigned else f"${name}"

    filled = re.sub(_VARIABLE, value, command, count=10)
    return [word for raw in filled.split() if (word := raw.strip("\"',[]()@\\").rpartition('["')[2])]
