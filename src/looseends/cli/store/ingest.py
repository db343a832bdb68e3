from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.services.tasks import ingestion, transcript_files
from looseends.text.display import counted


@click.command()
@click.argument("places", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--as", "kind", type=click.Choice(["note", "thread"]), help="What the files are, if they look otherwise."
)
@click.option(
    "--agents", is_flag=True, help="Also read the transcripts that agents kept of their work in this project."
)
@options.as_json
@click.pass_obj
def ingest(folder: Path, places: tuple[Path, ...], kind: str | None, agents: bool, as_json: bool) -> None:
    """Take in transcripts and dated notes, as files or folders. Repeating it adds nothing.

    Example: looseends store ingest notes/ --agents
    """
    if not (places or agents):
        raise click.UsageError("Give a path, or --agents.", click.get_current_context())
    with session.workspace(folder) as workspace, output.progress_bar() as advance:
        found = transcript_files.transcripts_of(workspace.root) if agents else []
        summary = ingestion.ingest(
            workspace, [(folder / place).resolve() for place in places], found, kind, advance
        )
    session.warn(*summary.warnings)
    claims, tasks, closed = (summary.added[key] for key in ("claim", "loop", "closed"))
    counts = f"{counted(claims, 'new pending claim')}, {counted(tasks, 'new task')}, {closed} closed"
    if lessons := summary.added["lesson"]:
        counts += f", {counted(lessons, 'candidate')} for `looseends lesson list`"
    content = {"files": summary.files, "claims": claims, "loops": tasks, "closed": closed, "lessons": lessons}
    session.answer(as_json, content, f"read {counted(summary.files, 'file')}: {counts}")
