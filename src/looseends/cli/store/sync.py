import click

from looseends.cli import options, output, session
from looseends.sync import client
from looseends.text.display import counted, printable


@click.command(context_settings={"allow_extra_args": True})
@click.argument("url", required=False)
@click.option("--project", metavar="NAME", help="Its name on the server. By default, its first commit's id.")
@click.option(
    "--include-private",
    "private",
    is_flag=True,
    help="Also sync private events, between hosts that use your role.",
)
@options.as_json
@click.pass_context
def sync(context: click.Context, url: str | None, project: str | None, private: bool, as_json: bool) -> None:
    """Exchange events with other hosts through a PostgreSQL server.

    Without a URL, it takes LOOSEENDS_SYNC_URL, or else the server that this clone synced with last.

    Example: looseends store sync postgresql://ann@db.example.com/team
    """
    if context.args:  # click would quote them, and one may be the password
        raise click.UsageError("Give one URL, or a keyword string in quotes.", context)
    with session.workspace(context.obj) as workspace, output.progress_bar() as advance:
        synced = client.sync(workspace, url, project, private, advance)
    session.warn(*synced.skipped)
    if synced.is_empty:
        session.warn(f"the server has no events of project {synced.project}; if it should, check the name")
    content = {
        "server": synced.server,
        "project": synced.project,
        "role": synced.role,
        "private": private,
        "sent": synced.sent,
        "received": synced.received,
        "erased": synced.erased,
        "skipped": len(synced.skipped),
    }
    whose = f", with the private events of role {synced.role}" if private else ""
    lines = [
        f"project {synced.project}{whose}: sent {counted(synced.sent, 'event')}, received {synced.received}",
        *(f"erased {item}, which had been forgotten" for item in synced.erased),
    ]
    session.answer(as_json, content, "\n".join(map(printable, lines)))
