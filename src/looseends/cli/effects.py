"""Commands on what came of deliveries."""

from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.evaluation.effects import output as render
from looseends.evaluation.effects.misses import Account, record_miss
from looseends.evaluation.effects.summary import effects_of
from looseends.services.context.retriever import open_retriever


@click.command()
@click.argument("prefix", metavar="LESSON")
@click.argument("note")
@click.option("--path", "paths", metavar="PATH", multiple=True, help="A file that the agent was working on.")
@click.option("--command", metavar="TEXT", default="", help="The command that it ran. It is not run again.")
@click.option("--prompt", metavar="TEXT", default="", help="What it had been asked.")
@click.option("--session", "thread", metavar="ID|FILE", default="", help="Its session id, or its transcript.")
@options.as_json
@click.pass_obj
def miss(
    folder: Path,
    prefix: str,
    note: str,
    paths: tuple[str, ...],
    command: str,
    prompt: str,
    thread: str,
    as_json: bool,
) -> None:
    """Record that a lesson should have applied and did not, and see if its trigger would have fired.

    Example: looseends miss 3fa9 "It installed with npm again" --command "npm i zod"
    """
    warnings: list[str] = []
    with session.workspace(folder) as workspace:
        found = record_miss(
            workspace, folder, prefix, Account(note, paths, command, prompt, thread), warnings
        )
    session.warn(*warnings)
    session.answer(as_json, render.miss_as_json(found), render.miss_as_text(found))


@click.command()
@click.option("--all", "everything", is_flag=True, help="Show every item, not only the costliest.")
@options.as_json
@click.pass_obj
def effects(folder: Path, everything: bool, as_json: bool) -> None:
    """Show what was delivered to agents, what came of it, and which triggers to demote.

    Example: looseends effects --all
    """
    with open_retriever(folder) as retriever:
        found = effects_of(retriever)
        session.warn(*retriever.workspace.log.warnings)
    session.answer(as_json, render.as_json(found), render.as_text(found, output.wants_colour(), everything))
