from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from looseends.cli import session
from looseends.cli.agent import brief
from looseends.delivery import jobs
from looseends.errors import LooseEndsError
from looseends.services.context import job
from looseends.services.context.retriever import Request
from looseends.sync.client import sync_before_a_job
from looseends.text.display import printable


@click.command(context_settings={"allow_interspersed_args": False})
@brief.objective
@brief.thread
@brief.budget
@click.option("--lock", is_flag=True, help="Do nothing, and exit 75, while another run has this thread.")
@click.option("--sync", "sync_url", metavar="URL", help="Sync with this PostgreSQL server first.")
@click.argument("command", nargs=-1, required=True)
@click.pass_obj
def run(
    folder: Path,
    objective: str,
    thread: str | None,
    budget: int | None,
    lock: bool,
    sync_url: str | None,
    command: tuple[str, ...],
) -> None:
    """Run a scheduled job with a fresh brief and ledger, and exit as it does.

    LOOSEENDS_BRIEF and LOOSEENDS_LEDGER name the two files.

    Example: looseends agent run --for "update dependencies" --thread deps --lock -- ./nightly.sh
    """
    if not folder.is_dir():
        raise LooseEndsError(f"{folder} is not a folder; give -C the one in which the job runs")
    thread = job.thread_named(thread, folder)
    try:
        with jobs.alone(job.private_folder(folder), thread) if lock else nullcontext():
            context = job.prepare(
                folder, Request(objective, (), thread, budget), partial(sync_before_a_job, url=sync_url)
            )
            with job.environment_for(context) as environment:
                session.warn(*context.warnings)
                status = jobs.run(command, folder, environment)
    except jobs.NotRunError as refusal:
        click.echo(f"looseends: {printable(str(refusal))}", err=True)
        status = refusal.status
    raise click.exceptions.Exit(status)
