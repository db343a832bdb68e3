"""The command line: parse, call, render."""

import gc
import importlib
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

import click
from click.shell_completion import CompletionItem

from looseends.cli.completion import VARIABLE, answer, offer_paths
from looseends.cli.help import GROUPS, HIDDEN_GROUPS, Context, sections_of
from looseends.errors import LooseEndsError
from looseends.model.commands import COMMANDS, SPELLINGS
from looseends.text.display import printable
from looseends.version import VERSION

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


class _LazyGroup(click.Group):
    """Imports only the command that is asked for, and lists no hidden spelling."""

    prefix = ""
    """Its name, or "" at the top level."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._summaries())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        spelling = f"{self.prefix} {cmd_name}" if self.prefix else cmd_name
        if described := (GROUPS | HIDDEN_GROUPS).get(spelling):
            text = "{}.\n\nExample: looseends {}".format(*described)
            group = _LazyGroup(spelling, help=text, no_args_is_help=False)  # an error is one line
            group.prefix = spelling
            return _configured(group)
        if " " in cmd_name or spelling not in SPELLINGS:
            return None
        module, attribute = SPELLINGS[spelling].target.split(":")
        return _configured(getattr(importlib.import_module(f"{__name__}.{module}"), attribute))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if ctx.resilient_parsing or self.get_command(ctx, args[0]):
            return super().resolve_command(ctx, args)
        from difflib import get_close_matches

        # At the top level, a near miss of a hidden spelling suggests the listed one.
        meant = {} if self.prefix else {one.alias: one.usual_name for one in COMMANDS if one.alias}
        meant |= {name: name for name in self._summaries()}
        nearest = get_close_matches(args[0].lower(), meant, n=1)
        guess = f" Did you mean {meant[nearest[0]]!r}?" if nearest else ""
        raise click.UsageError(f"No such command {args[0]!r}.{guess}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self._summaries()))
        for title, summaries in sections_of(self.prefix).items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = (CompletionItem(name, help=summary) for name, summary in self._summaries().items())
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(name for name in names if name.value.startswith(incomplete)), *options]

    def _summaries(self) -> dict[str, str]:
        return {name: text for section in sections_of(self.prefix).values() for name, text in section.items()}


def _configured(command: click.Command) -> click.Command:
    """Give it the help layout and the path completion that all commands share."""
    command.context_class = Context
    offer_paths(command)
    return command


@_configured
@click.group(
    cls=_LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option("-C", "folders", metavar="DIR", multiple=True, help="Run as if started in DIR.")
@click.option("--json", "as_json", is_flag=True, help="With no command: print one JSON object.")
@click.version_option(VERSION, prog_name="looseends", message="%(prog)s %(version)s")
@click.pass_context
def looseends(context: click.Context, folders: tuple[str, ...], as_json: bool) -> None:
    """A project's memory of its unfinished business. With no command, it shows what is open.

    Example: looseends demo            # see what it finds
    Example: looseends scan            # what did this repository's history leave behind?
    Example: looseends install claude  # have an agent hear of it
    Example: looseends task --help     # a group's commands, or a command's options
    """
    context.obj = Path(*folders).absolute()
    if context.invoked_subcommand is None:
        from looseends.cli.overview import show

        show(context.obj, as_json, one_screen=True)
    elif as_json:
        raise click.UsageError("Put --json after the command.", context)


def main() -> NoReturn:
    if instruction := os.environ.get(VARIABLE):
        sys.exit(answer(looseends, instruction))
    _run(looseends, "looseends")


def open_loops() -> NoReturn:
    """Stand in for the open_loops.py script."""
    from looseends.cli.thread import thread

    _run(_configured(thread), "open-loops")


def _run(command: click.Command, program: str) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe or a file in its old code page.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    gc.set_threshold(1_000_000)  # a scan makes millions of objects and next to no garbage
    try:
        status = _status_of(command, program)
    except BrokenPipeError:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for stream in filter(None, (sys.stdout, sys.stderr)):
            os.dup2(nowhere, stream.fileno())  # or the last flush would print an error
        status = _PIPE_CLOSED
    gc.freeze()  # or the interpreter would inspect each object on its way out
    sys.exit(status)


def _status_of(command: click.Command, program: str) -> int:
    """`command.main` would exit 1, our status for a limit, on a closed pipe, and expand globs on Windows."""
    try:
        with command.make_context(program, sys.argv[1:]) as context:
            return command.invoke(context) or 0
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except (click.Abort, KeyboardInterrupt, EOFError):
        click.echo(err=True)
        return _INTERRUPTED
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else program
        message = f"{' '.join(error.format_message().split())} See `{path} --help`."
    except LooseEndsError as error:
        message = str(error)
    except BrokenPipeError:
        raise
    except OSError as error:
        message = f"{error}; check the path, its permissions and the free space"
    click.echo(f"{program}: {printable(message)}", err=True)
    return 2
