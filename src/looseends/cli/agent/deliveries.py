"""Commands on what came of deliveries."""

from dataclasses import asdict
from pathlib import Path

import click

from looseends.cli import options, output, session
from looseends.delivery import wording
from looseends.evaluation.effects import output as render
from looseends.evaluation.effects.summary import effects_of
from looseends.services.context.retriever import open_retriever
from looseends.text.display import printable


@click.command()
@click.option("--all", "everything", is_flag=True, help="Show every item, not only the costliest.")
@options.as_json
@click.pass_obj
def effects(folder: Path, everything: bool, as_json: bool) -> None:
    """Show what was delivered to agents, what came of it, and which triggers to demote.

    Example: looseends agent effects --all
    """
    with open_retriever(folder) as retriever:
        found = effects_of(retriever)
        session.warn(*retriever.workspace.log.warnings)
    session.answer(as_json, render.as_json(found), render.as_text(found, output.wants_colour(), everything))


@click.command()
@options.as_json
@click.pass_obj
def deliveries(folder: Path, as_json: bool) -> None:
    """List what agents were told, and whether each item closed afterwards.

    Example: looseends agent deliveries --json
    """
    with open_retriever(folder) as retriever:
        logged = retriever.deliveries()
    lines = [
        f"{one.time}  {one.item}  {wording.kind_name(one.kind):<8}  "
        f"{f'{one.host}/{one.trigger}':<16} {one.tokens:>4} tokens"
        + ("  held out" if one.held_out else "")
        + (f"  closed {one.closed}" if one.closed else "")
        for one in logged
    ]
    text = "\n".join(map(printable, lines)) or "Nothing has been delivered yet."
    session.answer(as_json, {"deliveries": [asdict(one) for one in logged]}, text)
