from pathlib import Path

import click

from looseends.audit import output as render
from looseends.audit import project
from looseends.cli import options, output, session


@click.command()
@click.option("--notes", metavar="PATH", multiple=True, help="A folder or file of notes to audit too.")
@session.records
@click.option("--all", "everything", is_flag=True, help="Show every chain, and cut no list short.")
@click.option("--max-open", type=click.IntRange(min=0), metavar="N", help="Exit 1 on more than N complaints.")
@options.as_json
@click.pass_obj
def audit(
    folder: Path,
    notes: tuple[str, ...],
    records: tuple[str, ...],
    everything: bool,
    max_open: int | None,
    as_json: bool,
) -> int:
    """Show which agent instructions, notes and lessons ever reach an agent.

    Example: looseends agent audit --notes docs/notes
    """
    here = folder.resolve()
    with session.workspace(folder) as workspace:
        found = project.audit(
            workspace, [str(here / one) for one in notes], [str(here / one) for one in records]
        )
    session.warn(*found.warnings)
    session.answer(as_json, render.as_json(found), render.as_text(found, output.wants_colour(), everything))
    return int(max_open is not None and found.complaints > max_open)
