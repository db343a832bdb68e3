"""The groups of commands, and how help is laid out."""

import re

import click

from looseends.model.commands import COMMANDS, DAILY, SPELLINGS

GROUPS = {
    "finding": ("Scan, and keep, dismiss or set aside what a scan finds", "finding wrong 76c6"),
    "task": ("Add, close, snooze and share tasks", "task snooze 3fa9 --until 2030-01-01"),
    "decision": ("Propose decisions, rule on them, and look them up", "decision list"),
    "lesson": ("Keep advice for agents, with a trigger that brings it up", "lesson list"),
    "agent": ("Brief agents, read their conversations, and see what helps", "agent brief"),
    "store": ("Search, fill, erase, export and sync the memory", "store search rollback"),
    "setup": ("Install, check and remove hooks; shell completion", "setup uninstall claude"),
}
"""The summary and an example of each."""
HIDDEN_GROUPS = {"gate": ("Work with versions of the gate", "finding replay")}
_EXAMPLE = re.compile(r"^Example: (.*)$", re.MULTILINE)


class _Formatter(click.HelpFormatter):
    """Moves a docstring's `Example:` lines to the end, unwrapped so that they can be copied."""

    _examples: tuple[str, ...] = ()

    def write_text(self, text: str) -> None:
        self._examples += tuple(_EXAMPLE.findall(text))
        super().write_text(_EXAMPLE.sub("", text).strip())

    def getvalue(self) -> str:
        section = ["\nExamples:\n", *(f"  {example}\n" for example in self._examples)]
        return super().getvalue() + "".join(section if self._examples else ())


class Context(click.Context):
    formatter_class = _Formatter


def sections_of(group: str) -> dict[str, dict[str, str]]:
    """Return the names and summaries that a group's help lists, by heading. The top level is ""."""
    if not group:
        return {
            "Commands": {name: SPELLINGS[name].summary for name in DAILY},
            "Groups of commands": {name: summary for name, (summary, _) in GROUPS.items()},
        }
    spellings = ((one.name if group in GROUPS else one.alias, one) for one in COMMANDS)
    return {
        "Commands": {name.split()[1]: one.summary for name, one in spellings if name.startswith(f"{group} ")}
    }
