"""Commands that ask what was decided."""

from datetime import date
from pathlib import Path

import click

from looseends.cli import options, session
from looseends.decisions.status import is_in_force
from looseends.errors import LooseEndsError
from looseends.render import decisions as render
from looseends.services.decisions.history import History, history_of, values_of
from looseends.services.decisions.registry import registry_of
from looseends.text.display import counted, printable


@click.command()
@click.option("--all", "everything", is_flag=True, help="List every status, not only what is in force.")
@options.at
@session.records
@options.as_json
@click.pass_obj
def decisions(
    folder: Path, everything: bool, at: str | None, records: tuple[str, ...], as_json: bool
) -> None:
    """List the decisions in force, from the store and from decision records.

    Example: looseends decision list --all --at v2.0
    """
    with session.workspace(folder, at) as workspace:
        registry = registry_of(workspace, folder, records, at)
        found = registry.everything()
    shown = [one for one in found if everything or is_in_force(one, registry.on)]
    disputed = [one for one in found if one.conflicts]
    hidden = [one for one in disputed if not (everything or is_in_force(one, registry.on))]
    session.warn(*(f"conflict over {render.as_line(one)}: {one.conflicts[0]}" for one in hidden))
    content = {"decisions": list(map(render.as_row, shown)), "conflicts": list(map(render.as_row, disputed))}
    nothing = "No decision is in force." + " See `looseends decision list --all`." * bool(found)
    session.answer(as_json, content, render.as_table(shown) or nothing)


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--as-of", type=options.Day(), help="Leave out what applied only after this day.")
@click.option("--known-at", type=options.Day(), help="Leave out what was recorded only after this day.")
@click.option("--values", "only_values", is_flag=True, help="Print one bare value a line.")
@session.records
@options.as_json
@click.pass_obj
def history(
    folder: Path,
    words: tuple[str, ...],
    as_of: date | None,
    known_at: date | None,
    only_values: bool,
    records: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show what stuck on a setting or a topic, oldest first.

    Example: looseends decision history "rollback window" --as-of 2025-03-31 --values
    """
    query = " ".join(words)
    with session.workspace(folder) as workspace:
        found = history_of(registry_of(workspace, folder, records, on=as_of, known_at=known_at), query, as_of)
    values = values_of(found, query) if only_values else None
    remark = _remark(found, query)
    content = {
        "history": list(map(render.as_row, found.stuck)),
        "conflicts": list(map(render.as_row, found.conflicts)),
        "unadopted": found.unadopted,
        "remark": remark,
    }
    if values is None:
        text = "\n".join(filter(None, (render.as_history(found.stuck, found.conflicts), remark)))
        session.answer(as_json, content, text)
        return
    session.warn(
        *filter(None, [remark]),
        *(f"no value could be read in {render.as_line(one)}" for one in found.stuck if not one.assignment),
        *(f"conflict over {one.id}: {why}" for one in found.conflicts for why in one.conflicts),
    )
    session.answer(as_json, content | {"values": values}, "\n".join(map(printable, values)))


@click.command()
@click.argument("prefix", metavar="ID")
@click.option("--output", type=click.Path(path_type=Path), help="A new file to write, instead of printing.")
@session.records
@click.pass_obj
def export(folder: Path, prefix: str, output: Path | None, records: tuple[str, ...]) -> None:
    """Write a decision out as a MADR file.

    Example: looseends decision export 3fa9 --output docs/adr/0007-use-postgresql.md
    """
    from looseends.decisions.records.madr import as_madr

    with session.workspace(folder) as workspace:
        text = as_madr(registry_of(workspace, folder, records).find(prefix))
    if output is None:
        click.echo("\n".join(map(printable, text.splitlines())))
        return
    (folder / output).parent.mkdir(parents=True, exist_ok=True)
    try:
        with (folder / output).open("x", encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise LooseEndsError(f"{output} exists already; name a new file") from None


def _remark(found: History, query: str) -> str | None:
    if found.undated:
        return f"Left out for want of a date: {counted(found.undated, 'accepted claim')}."
    if found.stuck:
        return None
    if found.conflicts:
        return "Nothing on this is in force until a new verdict settles the conflict."
    if found.unadopted:
        claims = counted(found.unadopted, "claim")
        return f"No verdict has accepted a value, out of {claims} on this; see `looseends decision review`."
    return printable(f"No verdict has put anything on {query!r} in force.")
