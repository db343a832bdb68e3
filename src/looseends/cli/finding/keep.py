"""Commands that answer a scan's findings."""

from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.model.scan import KeepKind
from looseends.services.decisions import keeps
from looseends.services.ids import the_one
from looseends.text.display import printable


@click.command(context_settings={"ignore_unknown_options": True})  # the subject may be a flag
@click.argument("subject")
@click.option("--reason", metavar="TEXT", required=True, help="Why it stays.")
@click.option(
    "--kind",
    type=click.Choice([str(kind) for kind in KeepKind]),
    default="preserved",
    show_default=True,
    help="Others rely on it, it is kept on purpose, or it goes later.",
)
@session.paths
@click.option("--until", metavar="DATE|TAG", help="Its last day, or the release with which it ends.")
@options.as_json
@click.pass_obj
def keep(
    folder: Path,
    subject: str,
    reason: str,
    kind: str,
    paths: tuple[str, ...],
    until: str | None,
    as_json: bool,
) -> None:
    """Record that what is left of a retired thing stays.

    Example: looseends finding keep --legacy-import --reason "old servers still send it"
    Example: looseends finding keep SQLite --kind deferred --until v2.0 --reason "backups move then"
    """
    with session.workspace(folder) as workspace:
        id_ = keeps.keep(workspace, subject, KeepKind(kind), reason, paths, until)
    session.answer(as_json, {"id": id_}, f"kept {id_}")


@click.command()
@click.argument("prefix", metavar="ID")
@click.option(
    "--path",
    "paths",
    metavar="FILE",
    multiple=True,
    help="Where it is wrong. By default, wherever it is listed now.",
)
@session.reason
@session.records
@options.as_json
@click.pass_obj
def wrong(
    folder: Path,
    prefix: str,
    paths: tuple[str, ...],
    reason: str | None,
    records: tuple[str, ...],
    as_json: bool,
) -> None:
    """Mark a finding as a false alarm. It is silenced, and becomes a case for `finding replay --marked`.

    Example: looseends finding wrong 76c6 --path docs/cli.md --reason "another program's flag"
    """
    from looseends.services.scan.scanner import scan

    named = [folder.resolve() / record for record in records]
    with output.progress_bar() as advance:
        report = scan(folder, baseline=False, records=named, on_progress=advance)
    listed = {finding.id: finding for finding in report.loops}
    finding = listed[the_one(prefix, listed, "finding", "scan")]
    with session.workspace(folder) as workspace:
        id_ = keeps.dismiss(workspace, finding, paths, reason)
    session.answer(
        as_json,
        {"id": id_},
        printable(f"silenced `{finding.subject}`; to take that back, run `looseends task drop {id_}`"),
    )
