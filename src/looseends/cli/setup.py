import difflib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.errors import LooseEndsError
from looseends.installer.changes import Change, Move
from looseends.services.setup import installation
from looseends.services.workspace import open_workspace
from looseends.text.display import counted, printable

_host = click.argument("host", type=click.Choice(installation.HOSTS))
_dry_run = click.option("--dry-run", is_flag=True, help="Show the changes as a diff, and make none.")


@click.command()
@_host
@click.option("--mcp", is_flag=True, help="Also register the MCP server with the host.")
@click.option(
    "--max-open",
    type=click.IntRange(0, 10**6),
    metavar="N",
    help="For git: refuse a commit that leaves more than N loose ends.",
)
@_dry_run
@click.pass_obj
def install(folder: Path, host: str, mcp: bool, max_open: int | None, dry_run: bool) -> None:
    """Have an agent host, or git, call looseends by itself in this project.

    Example: looseends install claude --mcp
    """
    if mcp if host == installation.GIT else max_open is not None:
        flag = "--mcp" if host == installation.GIT else "--max-open"
        raise click.UsageError(f"{flag} does not go with {host}.", click.get_current_context())
    with session.workspace(folder) as workspace:
        plan = installation.plan_install(workspace, host, mcp, max_open)
        _carry_out(plan, dry_run, otherwise=f"Already installed for {host}.")
        if dry_run:
            return
        if host != installation.GIT:
            _warm_up(plan)
        _say(*plan.notes, "To check it: looseends doctor")


@click.command()
@_host
@_dry_run
@click.pass_obj
def uninstall(folder: Path, host: str, dry_run: bool) -> None:
    """Take out what `install` put in. The memory stays.

    Example: looseends setup uninstall claude
    """
    with session.workspace(folder) as workspace:
        plan = installation.plan_uninstall(workspace, host)
        _carry_out(plan, dry_run, otherwise=f"Nothing is installed for {host}.")
        _say(*plan.notes)


@click.command()
@options.as_json
@click.pass_obj
def doctor(folder: Path, as_json: bool) -> int:
    """Fire each installed hook, and say what is wrong. Exit 1 if anything is.

    Example: looseends doctor --json
    """
    from looseends.render import doctor as render
    from looseends.services.setup.doctor import examine

    with open_workspace(folder) as workspace:
        health = examine(workspace)
    text = render.as_text(health, datetime.now(UTC), output.wants_colour())
    session.answer(as_json, render.as_json(health), text)
    return int(bool(health.problems))


def _carry_out(plan: installation.Plan, dry_run: bool, otherwise: str) -> None:
    if not dry_run:
        plan.carry_out()
    describe = _diff if dry_run else _description
    _say(*[line for change in plan.changes for line in describe(change, plan.workspace.root)] or [otherwise])


def _warm_up(plan: installation.Plan) -> None:
    try:
        with output.progress_bar() as advance:
            found = installation.warm_up(plan.workspace, advance)
    except LooseEndsError as error:
        session.warn(f"the hooks are in place, but the first scan failed: {error}")
        return
    if found is not None:
        _say(f"Scanned the history: {counted(found, 'loose end') if found else 'no loose ends'}.")


def _description(change: Change, root: Path) -> Iterator[str]:
    name = _name(change.file, root)
    if isinstance(change, Move):
        yield f"Moved {name} to {_name(change.to, root)}."
    else:
        verb = "Created" if change.before is None else "Removed" if change.after is None else "Updated"
        link = f", a link to {change.file.resolve()}" if change.file.is_symlink() else ""
        yield f"{verb} {name}{link}."


def _diff(change: Change, root: Path) -> Iterator[str]:
    name = _name(change.file, root)
    if isinstance(change, Move):
        yield from (f"rename from {name}", f"rename to {_name(change.to, root)}")
        return
    before, after = ((text or "").splitlines() for text in (change.before, change.after))
    old, new = ("/dev/null" if text is None else name for text in (change.before, change.after))
    yield from difflib.unified_diff(before, after, old, new, lineterm="")


def _name(file: Path, root: Path) -> str:
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line.expandtabs(4)))
