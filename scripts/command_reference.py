"""Write docs/commands.md from the command line's own help.

python3 scripts/run.py python scripts/command_reference.py
"""

from pathlib import Path

import click

from looseends.cli import looseends
from looseends.cli.help import GROUPS
from looseends.model.commands import COMMANDS, DAILY, SPELLINGS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
OPENING = """\
<!-- Generated. To renew it: python3 scripts/run.py python scripts/command_reference.py -->

# Commands

This is what `--help` prints. An id may be given by any unique prefix. `NO_COLOR=1` turns colour off.

| Exit status | Meaning |
|---|---|
| 0 | Done, whatever was found |
| 1 | A limit that you set was passed, or `doctor` found a problem |
| 2 | Bad usage or input; one line on standard error says what to do |
| 130, 141 | Interrupted; or the output's reader, such as `head`, left early |

[`agent run`](jobs.md) exits as its job does."""
ALIASES = """\
## Short spellings

Each is the same command as its spelling in a group. Help and completion offer only the daily ones.

| In a group | Short |
|---|---|"""


def reference() -> str:
    root = looseends.context_class(
        looseends, info_name="looseends", terminal_width=100, **looseends.context_settings
    )
    parts = [OPENING, _help_of(root), "## Daily commands"]
    for name in DAILY:
        parts += _entry(_context(root, name), "###")
    for name in GROUPS:
        parts += _entry(group := _context(root, name), "##")
        for word in group.command.list_commands(group):
            if SPELLINGS[f"{name} {word}"].alias not in DAILY:
                parts += _entry(_context(group, word), "###")
    rows = (f"| `{one.name}` | `{one.alias}` |" for one in COMMANDS if one.alias)
    return "\n\n".join([*parts, "\n".join([ALIASES, *rows])]) + "\n"


def _context(parent: click.Context, name: str) -> click.Context:
    command = parent.command.get_command(parent, name)
    return command.context_class(command, parent, name)


def _entry(context: click.Context, level: str) -> list[str]:
    return [f"{level} {context.command_path}", _help_of(context)]


def _help_of(context: click.Context) -> str:
    return f"```text\n{context.get_help()}\n```"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
