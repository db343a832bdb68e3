from dataclasses import asdict
from pathlib import Path

import click

from looseends.cli import options, output
from looseends.render.as_json import dump
from looseends.services.scan.scanner import record_baseline
from looseends.text.display import counted


@click.command()
@options.as_json
@click.pass_obj
def baseline(folder: Path, as_json: bool) -> None:
    """Record today's findings, so that scans list only new ones.

    Example: looseends finding baseline
    """
    with output.progress_bar() as advance:
        report = record_baseline(folder, on_progress=advance)
    output.print_warnings(report)
    if as_json:
        click.echo(dump({"baselined": [asdict(finding) for finding in report.loops]}))
    else:
        click.echo(f"The baseline now holds {counted(len(report.loops), 'finding')}. Commit it to share it.")
