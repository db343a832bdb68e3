from datetime import date
from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.errors import LooseEndsError
from looseends.services.scan import scanner
from looseends.text.display import counted


@click.command()
@options.at
@options.on
@options.base
@click.option(
    "--records", multiple=True, metavar="PATH", help="Also read the decision records in this folder or file."
)
@options.explain
@options.max_open
@click.option("--no-baseline", is_flag=True, help="List the findings that the baseline holds, too.")
@click.option("--gate", metavar="NAME", help="Judge with this version of the gate.")
@options.as_json
@options.output_format
@click.pass_obj
def scan(
    folder: Path,
    at: str | None,
    on: date | None,
    base: str | None,
    records: tuple[str, ...],
    explain: bool,
    max_open: int | None,
    no_baseline: bool,
    gate: str | None,
    as_json: bool,
    output_format: str | None,
) -> None:
    """List what the repository's own history and decisions left behind.

    Example: looseends scan --explain
    Example: looseends scan --base origin/main --max-open 0 --format github
    """
    output_format = options.chosen_format(as_json, output_format)
    with output.progress_bar() as advance:
        report = scanner.scan(
            folder,
            at=at,
            on=on,
            base=base,
            records=[folder.resolve() / record for record in records],
            explain=explain,
            baseline=not no_baseline,
            gate=gate,
            on_progress=advance,
        )
    limit = report.max_open if max_open is None else max_open
    output.print_report(report, output_format)
    if limit is not None and len(report.loops) > limit:
        click.echo(
            f"looseends: {counted(len(report.loops), 'finding')} open, and the limit is {limit}", err=True
        )
        raise click.exceptions.Exit(1)


@click.command("pre-commit")
@options.max_open
@click.pass_obj
def pre_commit(folder: Path, max_open: int | None) -> int:
    """List what the staged changes leave behind, and print nothing if there is none.

    Example: looseends finding pre-commit --max-open 0
    """
    from looseends.services.scan.staged_changes import left_by_commit

    try:
        report = left_by_commit(folder)
    except LooseEndsError as error:
        if max_open is not None:
            raise
        session.warn(str(error))  # without a limit, the hook must not fail a commit
        return 0
    if report is None or not report.loops:
        return 0
    output.print_report(report, "text")
    if max_open is None or len(report.loops) <= max_open:
        return 0
    click.echo(f"looseends: the limit is {max_open}; `git commit --no-verify` goes past it", err=True)
    return 1
