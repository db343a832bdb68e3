"""Commands that propose decisions and rule on them."""

import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import click

from looseends.cli import options, session
from looseends.errors import LooseEndsError
from looseends.model.commands import SPELLINGS
from looseends.model.decisions import Decision, Status
from looseends.render import decisions as render
from looseends.services.decisions import verdicts
from looseends.services.decisions.registry import Registry, registry_of
from looseends.services.workspace import Workspace


def _proposing_command(name: str, accepted: bool, summary: str) -> click.Command:
    example = f'looseends {SPELLINGS[name].usual_name} "Use PostgreSQL" --retires SQLite --use PostgreSQL'

    @click.command(name, help=f"{summary}\n\nExample: {example}")
    @click.argument("text")
    @click.option("--on", type=options.Day(), help="The day from which it applies. By default, today.")
    @click.option(
        "--retires", metavar="NAME", multiple=True, help="Something that is not to be used any more."
    )
    @click.option("--use", metavar="NAME", help="What to use in its place.")
    @click.option("--supersedes", metavar="ID", multiple=True, help="A decision that it replaces.")
    @click.option("--path", "paths", metavar="GLOB", multiple=True, help="Files at which to bring it up.")
    @options.as_json
    @click.pass_obj
    def command(
        folder: Path,
        text: str,
        on: date | None,
        retires: tuple[str, ...],
        use: str | None,
        supersedes: tuple[str, ...],
        paths: tuple[str, ...],
        as_json: bool,
        reason: str | None = None,
    ) -> None:
        with session.workspace(folder) as workspace:
            registry = registry_of(workspace)
            id_ = verdicts.propose(
                workspace,
                registry,
                verdicts.Proposal(text, on, retires, use, supersedes, paths),
                accepted,
                reason,
            )
            if accepted:
                _warn_of_conflicts(registry, [id_])
        session.answer(as_json, {"id": id_}, f"{'decided' if accepted else 'proposed'} {id_}")

    return command


def _ruling_command(name: str, status: Status, summary: str) -> click.Command:
    @click.command(
        name,
        help=f"{summary}\n\nExample: looseends {SPELLINGS[name].usual_name} --matching 'to (30|60) minutes'",
    )
    @session.ids
    @session.matching
    @session.reason
    @session.records
    @options.as_json
    @click.pass_obj
    def command(
        folder: Path,
        prefixes: tuple[str, ...],
        matching: str | None,
        reason: str | None,
        records: tuple[str, ...],
        as_json: bool,
        private: bool = False,
    ) -> None:
        session.check_one_way(prefixes, matching)
        with session.workspace(folder) as workspace:
            registry = registry_of(workspace, folder, records)
            named = {found.id: found for found in map(registry.find, prefixes)}
            chosen = list(named.values()) or registry.pending(matching)
            for shared in (one for one in chosen if private and not one.is_private):
                raise LooseEndsError(f"{shared.id} is shared, so its verdict is too; leave out --private")
            _rule(workspace, registry, chosen, status, reason, share=not private)
            if status is Status.ACCEPTED:
                _warn_of_conflicts(registry_of(workspace, folder, records), [one.id for one in chosen])
        lines = (f"{status}  {render.as_line(one)}" for one in chosen)
        session.answer(as_json, {"ids": [one.id for one in chosen], "status": status}, "\n".join(lines))

    return command


propose = _proposing_command("propose", False, "Put forward a decision, which waits for a verdict.")
decide = session.reason(_proposing_command("decide", True, "Propose a decision and accept it, in one step."))
accept = click.option("--private", is_flag=True, help="Do not share a private claim.")(
    _ruling_command(
        "accept", Status.ACCEPTED, "Rule that decisions were adopted. This overrides earlier verdicts."
    )
)
reject = _ruling_command(
    "reject", Status.REJECTED, "Rule that decisions were not adopted. This overrides earlier verdicts."
)


@click.command()
@click.argument("old")
@click.argument("new")
@session.reason
@session.records
@options.as_json
@click.pass_obj
def supersede(
    folder: Path, old: str, new: str, reason: str | None, records: tuple[str, ...], as_json: bool
) -> None:
    """Record that the decision NEW replaces OLD, for as long as NEW is accepted.

    Example: looseends decision supersede 3fa9 7b00 --reason "one queue is enough"
    """
    with session.workspace(folder) as workspace:
        registry = registry_of(workspace, folder, records)
        before, after = registry.find(old), registry.find(new)
        verdicts.supersede(workspace, registry, before, after, reason)
    if after.is_private and not before.is_private:
        session.warn(
            f"{after.id} is private, so this holds in this clone alone until `decision accept` shares it"
        )
    verb = "will supersede, once accepted," if after.status is Status.PROPOSED else "supersedes"
    session.answer(as_json, {"id": before.id, "superseded_by": after.id}, f"{after.id} {verb} {before.id}")


@click.command()
@session.records
@click.pass_obj
def review(folder: Path, records: tuple[str, ...]) -> None:
    """Rule on each pending claim and proposed record in turn. Every verdict is saved at once.

    Example: looseends decision review --records docs/design
    """
    if not _can_prompt():
        raise LooseEndsError("review needs a terminal; use `looseends decision accept` and `reject`")
    with session.workspace(folder) as workspace:
        registry = registry_of(workspace, folder, records)
        pending = registry.pending()
        for number, claim in enumerate(pending, 1):
            click.echo(f"\n[{number}/{len(pending)}] {render.as_table([claim])}")
            sharing = " and share the sentence" * claim.is_private
            keys = click.Choice("arsq", case_sensitive=False)
            key = click.prompt(
                f"(a)ccept{sharing}, (r)eject, (s)kip, (q)uit", type=keys, default="s", show_choices=False
            )
            if key == "q":
                break
            if key != "s":
                reason = click.prompt("Why (optional)", default="", show_default=False)
                verdicts.rule(
                    workspace, registry, [claim], Status.ACCEPTED if key == "a" else Status.REJECTED, reason
                )
        click.echo(f"{len(registry_of(workspace, folder, records).pending())} still pending")


def _rule(
    workspace: Workspace,
    registry: Registry,
    chosen: Sequence[Decision],
    status: Status,
    reason: str | None,
    share: bool,
) -> None:
    exposed = [one for one in chosen if one.is_private] if share and status is Status.ACCEPTED else []
    for claim in exposed:
        click.echo(
            f"Sharing this sentence, and nothing else of its source: {render.as_line(claim)}", err=True
        )
    if exposed and _can_prompt():
        share = click.confirm("Write it to .looseends/? Otherwise it stays private.", default=True, err=True)
    verdicts.rule(workspace, registry, chosen, status, reason, share)


def _warn_of_conflicts(registry: Registry, ids: Sequence[str]) -> None:
    ruled = (
        [registry.find(ids[0])] if len(ids) == 1 else [one for one in registry.everything() if one.id in ids]
    )
    for decision in ruled:
        session.warn(
            *(
                f"{decision.id}: {why}; see `looseends decision supersede --help`"
                for why in decision.conflicts
            )
        )


def _can_prompt() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
