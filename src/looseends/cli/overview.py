from datetime import date
from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.render import overview as render
from looseends.services.overview import overview_with, scan_if_possible
from looseends.services.workspace import open_workspace


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Include closed and snoozed tasks.")
@options.as_json
@click.pass_obj
def list_(folder: Path, everything: bool, as_json: bool) -> None:
    """List all that is open: tasks, findings, and proposals that await a verdict.

    Example: looseends list --all
    """
    show(folder, as_json, everything)


def show(folder: Path, as_json: bool, everything: bool = False, one_screen: bool = False) -> None:
    with open_workspace(folder) as workspace, output.progress_bar() as advance:
        overview = overview_with(workspace, scan_if_possible(workspace, advance), date.today(), everything)
    session.warn(*overview.warnings)
    session.answer(
        as_json, render.as_json(overview), render.as_text(overview, output.wants_colour(), one_screen)
    )
