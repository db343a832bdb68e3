"""The `looseends lesson` commands."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from looseends.cli import options, output, session
from looseends.evaluation.effects.misses import MissReport, record_miss
from looseends.evaluation.effects.output import miss_as_json, miss_as_text
from looseends.evaluation.trials import output as measured
from looseends.evaluation.trials import runner
from looseends.model.lessons import ALWAYS_CAPACITY, Lesson, LessonState, Rationale, Trigger, TriggerKind
from looseends.render import lesson_views as shown
from looseends.services.lessons import library
from looseends.text.display import printable

_ONE_TRIGGER = "Give one trigger: --on-path, --on-command, --on-prompt, --on-check or --always."
_occasion = click.option(
    "--occasion", metavar="TEXT", help="A request to which it applies, as a user would put it."
)
_DESCRIPTION = (
    click.option("--on-path", metavar="GLOB", multiple=True, help="Deliver it when such a file comes up."),
    click.option("--on-command", metavar="REGEX", multiple=True, help="Deliver it with such a command."),
    click.option("--on-prompt", metavar="WORDS", multiple=True, help="Phrases, with commas between them."),
    click.option("--on-check", metavar="NAME", multiple=True, help="The build check that enforces it."),
    click.option(
        "--always", is_flag=True, help=f"Load it every time, in a slot of {ALWAYS_CAPACITY} tokens."
    ),
    _occasion,
    click.option(
        "--stakes", type=click.Choice(["low", "high"]), help="What a mistake costs; low unless told."
    ),
    click.option(
        "--because", type=click.Choice([str(one) for one in Rationale]), help="Why an agent needs it."
    ),
    click.option("--occasion-path", metavar="PATH", help="For trials: a file that the request opens."),
    click.option(
        "--occasion-command", metavar="TEXT", help="For trials: a command that the request leads to."
    ),
    click.option("--question", metavar="TEXT", help="For trials: how to ask about it directly."),
    click.option("--answer", metavar="REGEX", help="For trials: what a right answer to that has in it."),
    click.option("--must", metavar="REGEX", help="For trials: what a good run has in it."),
    click.option("--must-not", metavar="REGEX", help="For trials: what a good run lacks."),
    click.option("--graded", type=click.Choice(["answer", "diff"]), help="Where those two are looked for."),
)
_new_text = click.option("--text", metavar="TEXT", help="Word it anew.")
_one_id = click.argument("prefix", metavar="ID")


def _described(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_DESCRIPTION):
        command = option(command)
    return command


@click.command()
@click.argument("text")
@_described
@options.as_json
@click.pass_obj
def add(folder: Path, /, text: str, as_json: bool, **given: Any) -> None:
    """Record a lesson, for the team.

    Example: looseends lesson add "Never edit a released migration." --on-path "migrations/"
    Example: looseends lesson add "Install with pnpm, never npm." --on-command "npm (i|install)"
    """
    trigger = _required(_trigger(given))
    with session.workspace(folder) as workspace:
        id_ = library.add(workspace.log, text, trigger, _details(given))
    session.answer(as_json, {"id": id_}, f"added {id_}")


@click.command()
@click.argument("text")
@_occasion
@options.as_json
@click.pass_obj
def propose(folder: Path, text: str, occasion: str | None, as_json: bool) -> None:
    """Record a candidate, privately, for a person to adopt.

    Example: looseends lesson propose "The tests need TZ=UTC."
    """
    with session.workspace(folder) as workspace:
        id_ = library.propose(workspace.log, text, occasion)
    session.answer(as_json, {"id": id_}, f"proposed {id_}")


@click.command()
@_one_id
@_new_text
@_described
@options.as_json
@click.pass_obj
def adopt(folder: Path, /, prefix: str, as_json: bool, **given: Any) -> None:
    """Give a candidate a trigger and share it. Where it was said stays private.

    Example: looseends lesson adopt 7b00 --on-command "pytest"
    """
    trigger = _required(_trigger(given))
    with session.workspace(folder) as workspace:
        [found] = library.find(workspace.log, [prefix])
        adopted = library.adopt(workspace.log, found, trigger, _details(given))
    session.answer(as_json, {"id": adopted.id}, shown.as_page(adopted))


@click.command()
@_one_id
@_new_text
@_described
@options.as_json
@click.pass_obj
def change(folder: Path, /, prefix: str, as_json: bool, **given: Any) -> None:
    """Change a lesson's trigger, or anything else about it. An empty value clears a field.

    Example: looseends lesson change 7b00 --on-path "db/migrations/"
    """
    trigger, details = _trigger(given), _details(given)
    if trigger is None and not details:
        raise click.UsageError("Say what to change.", click.get_current_context())
    with session.workspace(folder) as workspace:
        [found] = library.find(workspace.log, [prefix])
        library.change(workspace.log, found, trigger, details)
    session.answer(as_json, {"id": found.id}, f"changed {found.id}")


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Also those that were retired.")
@options.as_json
@click.pass_obj
def list_(folder: Path, everything: bool, as_json: bool) -> None:
    """List lessons and candidates. It also says how full the always-loaded slot is.

    Example: looseends lesson list --all
    """
    with session.workspace(folder) as workspace:
        found = [
            one
            for one in library.lessons_in(workspace.log)
            if everything or one.state is not LessonState.RETIRED
        ]
    _warn_of_problems(found)
    used = library.always_loaded(found)
    content = {
        "lessons": [shown.as_row(one) for one in found],
        "always_loaded": {"tokens": used, "capacity": ALWAYS_CAPACITY},
    }
    session.answer(as_json, content, shown.as_table(found, used))


@click.command()
@_one_id
@options.as_json
@click.pass_obj
def show(folder: Path, prefix: str, as_json: bool) -> None:
    """Show all of a lesson, and its trials.

    Example: looseends lesson show 7b00
    """
    with session.workspace(folder) as workspace:
        [found] = library.find(workspace.log, [prefix])
        tried = [one for one in runner.trials_in(workspace.log) if one.lesson == found.id]
    summaries = (measured.trial_summary(one, one.version == runner.version_of(found)) for one in tried)
    content = shown.as_row(found) | {"trials": [measured.trial_row(one) for one in tried]}
    session.answer(as_json, content, "\n".join([shown.as_page(found), *summaries]))


@click.command()
@session.ids
@click.option("--name", metavar="NAME", help="Go by this reader's trials, not those of the last one tried.")
@options.as_json
@click.pass_obj
def judge(folder: Path, prefixes: tuple[str, ...], name: str | None, as_json: bool) -> None:
    """Put lessons to the promotion test. By default it takes all that are not retired. It changes nothing.

    Example: looseends lesson judge 7b00
    """
    from looseends.evaluation.trials.promotion_inputs import judgements

    with session.workspace(folder) as workspace:
        live = (one for one in library.lessons_in(workspace.log) if one.state is not LessonState.RETIRED)
        chosen = library.find(workspace.log, prefixes) or list(live)
        judged = judgements(workspace, chosen, name)
    text = "\n\n".join(map(measured.judgement_text, chosen, judged)) or "No lessons."
    session.answer(as_json, {"lessons": [measured.judgement_row(one) for one in judged]}, text)


def _state_command(name: str, state: LessonState, done: str, summary: str) -> click.Command:
    @click.command(name, help=f"{summary}\n\nExample: looseends lesson {name} 7b00")
    @session.required_ids
    @session.reason
    @options.as_json
    @click.pass_obj
    def command(folder: Path, prefixes: tuple[str, ...], reason: str | None, as_json: bool) -> None:
        with session.workspace(folder) as workspace:
            chosen = library.find(workspace.log, prefixes)
            library.set_state(workspace.log, chosen, state, reason)
            _warn_of_problems(library.find(workspace.log, prefixes))
        lines = (printable(f"{done}  {one.id}  {one.text}") for one in chosen)
        session.answer(as_json, {"ids": [one.id for one in chosen]}, "\n".join(lines))

    return command


store = _state_command("store", LessonState.STORED, "stored", "Keep lessons without delivering them.")
retire = _state_command("retire", LessonState.RETIRED, "retired", "Retire lessons, or turn candidates down.")
restore = _state_command(
    "restore", LessonState.DELIVERED, "restored", "Bring stored or retired lessons back."
)


@click.command()
@session.required_ids
@click.option("--reader", metavar="COMMAND", required=True, help="It gets each prompt on standard input.")
@click.option("--name", metavar="NAME", help="The model behind it, under which results are kept.")
@click.option(
    "--check", metavar="COMMAND", help="It gets each answer, and exits 0 to pass it or 1 to fail it."
)
@click.option("--hooks", is_flag=True, help="The reader is an agent host, whose installed hooks deliver.")
@click.option("--runs", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Runs an arm.")
@click.option("--seed", type=int, default=0, show_default=True, help="It fixes the order of the runs.")
@click.option("--timeout", type=click.IntRange(min=1), default=600, show_default=True, help="Seconds a run.")
@click.option("--save", metavar="DIR", help="Write each run's prompt, answer and grade there.")
@options.as_json
@click.pass_obj
def trial(folder: Path, /, prefixes: tuple[str, ...], save: str | None, as_json: bool, **given: Any) -> None:
    """Measure whether lessons change what a reader does. If it is interrupted, run it again to go on.

    Example: looseends lesson trial 7b00 --reader "claude -p" --hooks
    """
    request = runner.Request(save=None if save is None else folder / save, **given)
    with session.workspace(folder) as workspace, _progress() as advance:
        chosen = library.find(workspace.log, prefixes)
        tried = runner.run_trials(workspace, folder, chosen, request, advance, session.warn)
    text = "\n\n".join(map(measured.trial_text, chosen, tried))
    session.answer(as_json, {"trials": [measured.trial_row(one) for one in tried]}, text)


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """It shows no grades: stopping the trials that look bad would bias the results."""
    with output.progress_bar() as bar:

        def advance(done: int, total: int) -> None:
            if bar:
                bar("trial", done, total)
            elif done < total:
                click.echo(f"looseends: run {done + 1} of {total}", err=True)

        yield advance


def _trigger(given: dict[str, Any]) -> Trigger | None:
    triggers = [Trigger(kind, pattern) for kind in TriggerKind for pattern in given.get(f"on_{kind}", ())]
    triggers += [Trigger(TriggerKind.ALWAYS)] if given["always"] else []
    if len(triggers) > 1:
        raise click.UsageError(_ONE_TRIGGER, click.get_current_context())
    return next(iter(triggers), None)


def _required(trigger: Trigger | None) -> Trigger:
    if trigger is None:
        raise click.UsageError(_ONE_TRIGGER, click.get_current_context())
    return trigger


def _details(given: dict[str, Any]) -> dict[str, str]:
    return {name: value for name, value in given.items() if isinstance(value, str)}


def _warn_of_problems(found: Sequence[Lesson]) -> None:
    skipped = (one for one in found if one.problem and one.state is not LessonState.RETIRED)
    session.warn(*(f"the trigger of lesson {one.id} is skipped: {one.problem}" for one in skipped))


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

    Example: looseends lesson miss 3fa9 "It installed with npm again" --command "npm i zod"
    """
    warnings: list[str] = []
    with session.workspace(folder) as workspace:
        found = record_miss(
            workspace, folder, prefix, MissReport(note, paths, command, prompt, thread), warnings
        )
    session.warn(*warnings)
    session.answer(as_json, miss_as_json(found), miss_as_text(found))
