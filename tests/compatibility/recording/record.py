"""Making a release's folder. scripts/record_release.py starts this, with the release on the import path."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from compatibility import integrations, python_api
from compatibility.project import PYTHON, RELEASES, SCRIPTS, Project, project_in
from compatibility.recording import surface
from compatibility.recording.pinning import Pinner, as_text
from compatibility.steps import Player, filled, title_of
from sync import postgres

import looseends

Step = dict[str, Any]

# An event holds the whole path of its transcript, under a hash, so no placeholder can be put there later.
# This one names no machine and no user. Tests never look there: clients delete old transcripts too.
STAGE = Path("/tmp/looseends-recording")
# sync.json would lead to a server that is gone, and the others matter for days only.
_PASSING = shutil.ignore_patterns("sync.json", "sessions", "fired", "*lock*")


def record(checkout: Path, server: postgres.Server) -> Path:
    if not Path(looseends.__file__).is_relative_to(checkout):
        sys.exit(f"looseends comes from {looseends.__file__}, not from the checkout")
    release = RELEASES / looseends.__version__
    if release.exists():
        sys.exit(f"{release} exists, and what a release promised is never recorded again")
    story, questions = (_read(name) for name in ("story.toml", "questions.toml"))
    # These follow the step that stages a change.
    questions["commits"][1:1] = surface.integration_steps(checkout)

    os.environ["SERVER"] = server.new_database().url
    STAGE.mkdir()
    try:
        with project_in(STAGE) as project:
            names = _live(project, story["parts"])
            _save(project, story["parts"], release)
            commands = surface.commands(project)
    finally:
        shutil.rmtree(STAGE)

    pinner, chapters = Pinner([story, questions], release), {}
    for name, steps in questions.items():
        steps = [filled(_as_a_step(step), names) for step in steps]
        first, second = (_answers(release, steps, server) for _ in range(2))
        chapters[name] = [pinner.pin(*one) for one in zip(steps, first, second, strict=True)]
        _write(release / f"answers/{name}.json", as_text(chapters[name]))

    commit = subprocess.check_output(["git", "-C", checkout, "rev-parse", "HEAD"], text=True).strip()
    described = {"commit": commit, "commands": commands, "python": python_api.signatures()}
    _write(
        release / "surface.json", as_text(described | {"integrations": integrations.declared_in(checkout)})
    )
    with tempfile.TemporaryDirectory() as folder, project_in(Path(folder), release) as project:
        if unused := list(surface.unused(project, commands, chapters)):
            sys.exit(f"no question uses: {', '.join(unused)}; add some, delete {release} and run this again")
    return release


def _live(project: Project, parts: list[dict[str, Any]]) -> dict[str, str]:
    """Return the ids that the story names."""
    with Player(project) as player:
        for part in parts:
            for path, text in part.get("files", {}).items():
                _write(project.root / path, text) if text else (project.root / path).unlink()
            for step in map(_as_a_step, part["steps"]):
                _checked(step, player)
        return player.names


def _save(project: Project, parts: list[dict[str, Any]], release: Path) -> None:
    _write(release / "history.txt", project.shell("git fast-export main --tags", check=True).out)
    for path, text in (file for part in parts for file in part.get("files", {}).items()):
        if path.startswith("../"):
            _write(release / "beside" / path.removeprefix("../"), text)
    saved = release / "git-folder"
    shutil.copytree(project.root / ".git/looseends", saved / "looseends", ignore=_PASSING)
    for name in SCRIPTS:
        script = (project.root / ".git" / name).read_text()
        _write(saved / name, script.replace(shlex.quote(sys.executable), PYTHON))


def _answers(release: Path, steps: list[Step], server: postgres.Server) -> list[Step]:
    os.environ["SERVER"] = server.new_database().url
    with (
        tempfile.TemporaryDirectory() as folder,
        project_in(Path(folder), release) as project,
        Player(project) as player,
    ):
        return [_checked(step, player) for step in steps]


def _checked(step: Step, player: Player) -> Step:
    """A question that the release itself fails would pin nothing."""
    step, answer = filled(step, player.names), player.take(step)
    wanted = {key: step[key] for key in ("mentions", "omits") if key in step}
    if "run" in step or "fire" in step:
        wanted["status"] = step.get("status", 0)
    if any(answer[key] != value for key, value in wanted.items()) or answer.get("form", ()) is None:
        sys.exit(f"{title_of(step)}: wanted {wanted}, and got {str(answer)[-300:]}{player.complaint}")
    return answer


def _as_a_step(step: str | Step) -> Step:
    return {"run": step} if isinstance(step, str) else step


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")


if __name__ == "__main__":
    with postgres.Server("fsync=off") as started:
        print(f"wrote {record(Path(sys.argv[1]), started)}")
