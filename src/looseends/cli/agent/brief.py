from collections import defaultdict
from pathlib import Path

import click

from looseends.cli import options, session
from looseends.cli.output import progress_bar
from looseends.delivery.briefs import Brief
from looseends.services.context.retriever import Request, open_retriever
from looseends.text.display import printable
from looseends.text.tokens import tokens_in

objective = click.option("--for", "objective", metavar="TEXT", default="", help="What the agent is to do.")
thread = click.option(
    "--thread", metavar="ID|FILE", help="Put the open tasks of this conversation or job first."
)
budget = click.option(
    "--budget", type=click.IntRange(min=1), metavar="TOKENS", help="The most to spend on it."
)
_IDS_SHOWN = 12


@click.command()
@objective
@click.option(
    "--path", "paths", metavar="PATH", multiple=True, help="A file or folder that the work touches."
)
@thread
@budget
@click.option("--explain", is_flag=True, help="Also say why each item is in, or is left out.")
@options.as_json
@click.pass_obj
def brief(
    folder: Path,
    objective: str,
    paths: tuple[str, ...],
    thread: str | None,
    budget: int | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Print what an agent should know before some work, or nothing.

    Example: looseends agent brief --for "Cut the 2.0 release"
    Example: looseends agent brief --path src/billing/ --budget 300 --explain
    """
    with (
        progress_bar() as on_progress,
        open_retriever(folder, rescan=True, on_progress=on_progress) as retriever,
    ):
        made = retriever.brief(Request(objective, paths, thread, budget))
        left_out = retriever.left_out_of(made) if explain else [(item.id, why) for item, why in made.left_out]
        retriever.log(made, "brief")
        session.warn(*retriever.workspace.log.warnings)
    if made.overflow and not made.delivered:
        session.warn(f"the budget is too small for any item, so {made.overflow} were left out")
    content = {
        "text": made.text,
        "tokens": tokens_in(made.text),
        "items": [{"id": item.id, "kind": item.kind, "why": why} for item, why, _ in made.delivered],
        "left_out": [{"id": item, "reason": reason} for item, reason in left_out],
    }
    explanation = _explanation(made, left_out) if explain else []
    session.answer(as_json, content, "\n".join(filter(None, [made.text, *explanation])))


def _explanation(made: Brief, left_out: list[tuple[str, str]]) -> list[str]:
    by_reason = defaultdict(list)
    for item, reason in left_out:
        by_reason[reason].append(item)
    lines = [f"in: {item.id}, as {why}" for item, why, _ in made.delivered]
    for reason, ids in by_reason.items():
        more = f" and {len(ids) - _IDS_SHOWN} more" if len(ids) > _IDS_SHOWN else ""
        lines.append(f"left out, {reason}: {', '.join(ids[:_IDS_SHOWN])}{more}")
    return [*map(printable, lines)] or ["Nothing is remembered yet."]
