from pathlib import Path

import click

from looseends.cli import options
from looseends.render import replay as render
from looseends.services.scan.gate_replay import replay_gates


@click.command()
@click.argument("cases", type=click.Path(path_type=Path), required=False)
@click.option("--current", metavar="NAME", help="The gate to beat. By default, the one that scans use.")
@click.option("--proposed", metavar="NAME", help="The gate to weigh against it. By default, each ablation.")
@click.option(
    "--marked", is_flag=True, help="Add the findings that were marked wrong in this project, as cases."
)
@options.as_json
@click.pass_obj
def replay(
    folder: Path, cases: Path | None, current: str | None, proposed: str | None, marked: bool, as_json: bool
) -> None:
    """Score each gate on labelled cases, and rule on a promotion.

    CASES is a TOML file. By default, the eight cases of the triple-gate experiment.

    Example: looseends finding replay --marked
    """
    scores, promotions = replay_gates(cases and folder / cases, current, proposed, folder if marked else None)
    click.echo((render.as_json if as_json else render.as_text)(scores, promotions))
