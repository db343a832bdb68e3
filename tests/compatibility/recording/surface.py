"""What a release says that it offers, and whether the questions use all of it."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compatibility import hosts
from compatibility.project import Project

_COMMAND = re.compile(r"^  ([a-z][a-z-]*)  +[A-Z]", re.MULTILINE)
_OPTION = re.compile(r"^  (-[\w-]+(?:(?:, | / )-[\w-]+)*)(?: (\S+))?", re.MULTILINE)
_CHOICES = re.compile(r"[\[{]([a-z-]+(?:\|[a-z-]+)+)[\]}]")
# A server's own start uses these, or every command's help does.
_USED_ELSEWHERE = {"looseends ui", "looseends mcp", "-h", "--help"}


def commands(project: Project, command: str = "looseends") -> dict[str, dict[str, Any]]:
    """For each command, what its help says: `flags`, `options` with their choices, and its own `choices`."""
    text = project.run(f"{command} --help").out
    options = [(name, value) for names, value in _OPTION.findall(text) for name in re.split(", | / ", names)]
    found = {
        command: {
            "flags": [name for name, value in options if not value],
            "options": {name: _choices(value) for name, value in options if value},
            "choices": _choices(text.partition("\n")[0]),
        }
    }
    for name in _COMMAND.findall(text) if "COMMAND" in text and "[ARGS]" in text else ():
        found |= commands(project, f"{command} {name}")
    return found


def _choices(text: str) -> list[str]:
    return found[1].split("|") if (found := _CHOICES.search(text)) else []


def integration_steps(checkout: Path) -> list[dict[str, Any]]:
    """The command lines of the release's action and pre-commit hook, for a tree that drops `--fast-path`."""
    script = textwrap.dedent((checkout / "action.yml").read_text().rpartition("run: |\n")[2])
    entry = re.findall(r"entry: (.*)", (checkout / ".pre-commit-hooks.yaml").read_text())[0]
    runner = 'mkdir -p ../runner/looseends/bin && ln -s "$(command -v looseends)" ../runner/looseends/bin/'
    inputs = "RUNNER_TEMP=../runner GITHUB_STEP_SUMMARY=../summary.md CHECKOUT=. BASE=HEAD MAX_OPEN=0"
    return [
        {"run": entry, "mentions": ["--fast-path"]},
        {"run": runner},
        {"run": f"{inputs} bash -ec {shlex.quote(script)}", "status": 1},
        {"run": "grep -q -e --fast-path ../summary.md"},
    ]


def unused(project: Project, offered: dict[str, Any], chapters: dict[str, Any]) -> Iterator[str]:
    steps = [step for chapter in chapters.values() for step in chapter]
    lines = [f"{step['run']} " for step in steps if "run" in step]
    for command, offer in offered.items():
        calls = [line for line in lines if f"{command} " in line]
        choices = [f"{name} {choice}" for name, choices in offer["options"].items() for choice in choices]
        for words in ("", *offer["flags"], *offer["options"], *offer["choices"], *choices):
            is_used = any(f" {words}".rstrip() + " " in line for line in calls)
            if not is_used and not {command, words} & _USED_ELSEWHERE:
                yield f"{command} {words}"
    hooks = {f"{host} {event}" for host in hosts.HOOK_FILES for event in hosts.hook_commands(project, host)}
    yield from hooks - {step.get("fire") for step in steps}
    (listing,) = (step["answer"]["json"] for step in steps if step.get("mcp") == "tools/list")
    for tool in listing["tools"]:
        given = {name for step in steps if step.get("mcp") == tool["name"] for name in step["with"]}
        yield from (f"{tool['name']}({name})" for name in tool["inputSchema"]["properties"].keys() - given)
