import sys
from pathlib import Path

import click

from looseends import threads
from looseends.cli import options
from looseends.errors import LooseEndsError
from looseends.model.threads import Ledger
from looseends.render import ledger as render
from looseends.text.display import counted


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("transcript", metavar="FILE|-")
@options.as_json
@click.option("--max-open", type=click.IntRange(min=0), metavar="N", help="Exit 1 on more than N open loops.")
@click.option("--ignore-decisions", is_flag=True, help="Do not count decisions towards --max-open.")
@click.option("--todos", is_flag=True, help="Add the unfinished items of the agent's last todo list.")
@click.option("--closed", is_flag=True, help="Also show the closed loops, and how each closed.")
@click.pass_context
def thread(
    context: click.Context,
    transcript: str,
    as_json: bool,
    max_open: int | None,
    ignore_decisions: bool,
    todos: bool,
    closed: bool,
) -> None:
    """List what a conversation left open.

    Example: looseends agent thread chat.jsonl --closed
    """
    program = context.find_root().info_name
    ledger = _read(transcript, context.obj, todos)
    if ledger.skipped_rows:
        click.echo(f"{program}: warning: skipped {counted(ledger.skipped_rows, 'unreadable row')}", err=True)
    click.echo(render.as_json(ledger) if as_json else render.as_text(ledger, closed))
    gated = ledger.counts["open_total"] - ignore_decisions * ledger.counts["open_decision"]
    if max_open is not None and gated > max_open:
        click.echo(f"{program}: {counted(gated, 'loop')} open, and the limit is {max_open}", err=True)
        raise click.exceptions.Exit(1)


def _read(transcript: str, folder: Path | None, todos: bool) -> Ledger:
    if transcript != "-":
        is_here = folder is None or folder == Path.cwd()
        return threads.read_thread(transcript if is_here else Path(folder or "", transcript), todos=todos)
    if sys.stdin is None:
        raise LooseEndsError("standard input is closed; give a transcript file")
    return threads.read_stream(sys.stdin.buffer, "standard input", todos=todos)
