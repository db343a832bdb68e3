"""What the commands over the store share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from looseends.render.as_json import dump
from looseends.services.workspace import Workspace, open_workspace
from looseends.text.display import printable

reason = click.option("--reason", metavar="TEXT", help="Say why.")
ids = click.argument("prefixes", metavar="[ID]...", nargs=-1)
required_ids = click.argument("prefixes", metavar="ID...", nargs=-1, required=True)
paths = click.option("--path", "paths", metavar="GLOB", multiple=True, help="The files that it concerns.")
matching = click.option("--matching", metavar="REGEX", help="Instead of ids: all whose sentence has a match.")
records = click.option(
    "--records",
    metavar="PATH",
    multiple=True,
    help="A folder or file of decision records that convention misses.",
)


@contextmanager
def workspace(folder: Path, at: str | None = None) -> Iterator[Workspace]:
    """Open the project, and name each event that has to be skipped."""
    with open_workspace(folder, at) as opened:
        skipped = opened.log.warnings
        yield opened
        warn(*skipped)


def warn(*warnings: str) -> None:
    for warning in warnings:
        click.echo(f"looseends: warning: {printable(warning)}", err=True)


def answer(as_json: bool, content: object, text: str) -> None:
    if as_json or text:
        click.echo(dump(content) if as_json else text)


def check_one_way(prefixes: Sequence[str], matching: str | None) -> None:
    if bool(prefixes) == (matching is not None):
        raise click.UsageError("Give ids or --matching, one of the two.", click.get_current_context())
