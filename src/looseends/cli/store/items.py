"""Commands on any remembered item."""

from pathlib import Path

import click

from looseends.cli import options, session
from looseends.services import items
from looseends.services.decisions.registry import registry_of
from looseends.text.display import excerpt

_STILL_IN_GIT = (
    "it had been shared. Commit the change in .looseends/. If it was ever committed, git history and other "
    "clones still hold the text, and only rewriting that history removes it"
)


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@options.as_json
@click.pass_obj
def search(folder: Path, words: tuple[str, ...], as_json: bool) -> None:
    """Find the tasks, decisions, keeps and lessons that have all of these words.

    Example: looseends store search rollback window
    """
    with session.workspace(folder) as workspace:
        traces = items.search(workspace, registry_of(workspace), " ".join(words))
    found = [items.summary_of(trace.item) for trace in traces]
    lines = (f"{item.id}  {item.kind:13}  {item.state:10}  {excerpt(item.text)}" for item in found)
    session.answer(
        as_json, {"items": [item._asdict() for item in found]}, "\n".join(lines) or "Nothing matches."
    )


@click.command()
@click.argument("prefixes", metavar="ID...", nargs=-1, required=True)
@options.as_json
@click.pass_obj
def forget(folder: Path, prefixes: tuple[str, ...], as_json: bool) -> None:
    """Erase items from this clone and all its worktrees. Ingesting again does not bring them back.

    It cannot reach git history or backups, nor other clones except by `store sync`, and leaves the note or
    transcript itself as it is. If a secret was ever committed, change the secret.

    Example: looseends store forget 3fa9
    """
    with session.workspace(folder) as workspace:
        forgotten = items.forget(workspace, prefixes)
        reports = workspace.log.delete_reports()
    for item, was_shared, source in forgotten:
        session.warn(
            *[f"{item}: {_STILL_IN_GIT}"] * was_shared,
            *[f"{item}: its source, {source}, was left as it is"] * bool(source),
        )
    session.warn(
        *(f"deleted {file}, which may have quoted it; run `looseends store report`" for file in reports)
    )
    ids = [item for item, *_ in forgotten]
    session.answer(as_json, {"ids": ids}, "\n".join(f"forgot {item}" for item in ids))
