"""A project as a release left it, and running command lines in it."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from looseends.cli import main

RELEASES = Path(__file__).parent / "releases"
PYTHON = "{python}"  # in a launcher, where `install` wrote the path of its interpreter
SCRIPTS = ("hooks/pre-commit", "looseends/hook", "looseends/cli")

_NOT_OURS = ("GIT_", "LOOSEENDS_", "CLAUDE", "CODEX", "GEMINI", "CURSOR", "PG", "XDG_")
_NEEDS_A_SHELL = re.compile(r"[|;&<>$]| -- ")


class Done(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "acme"

    def restore(self, release):
        """Importing the history gives each commit the id that it had, which events refer to."""
        shutil.copytree(release / "beside", self.folder, dirs_exist_ok=True)
        self.shell("git fast-import --quiet", (release / "history.txt").read_text("utf-8"), check=True)
        self.shell("git reset --quiet --hard", check=True)
        shutil.copytree(release / "git-folder", self.root / ".git", dirs_exist_ok=True)
        for script in (self.root / ".git" / name for name in SCRIPTS):
            script.write_text(script.read_text().replace(PYTHON, shlex.quote(sys.executable)))
            script.chmod(0o755)

    def run(self, line):
        """A plain call of `looseends` runs in this process, which is ten times quicker."""
        program, _, arguments = line.partition(" ")
        if program != "looseends" or _NEEDS_A_SHELL.search(arguments):
            return self.shell(line)
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with (
            mock.patch.multiple(sys, argv=shlex.split(line), stdin=io.StringIO()),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                status = main()
            except SystemExit as stop:
                status = stop.code
        return Done(status or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def json(self, line):
        done = self.run(line)
        assert done.status == 0, (line, done.err)
        return json.loads(done.out)

    def shell(self, line, given="", check=False, on_the_path=True):
        done = subprocess.run(
            ["sh", "-c", line],
            input=given,
            capture_output=True,
            encoding="utf-8",
            env=environment(on_the_path),
            timeout=120,
        )
        assert not (check and done.returncode), (line, done.stderr)
        return Done(done.returncode, done.stdout, done.stderr)

    def events(self):
        """Return the events of each part of the store, read from its files."""
        shared = [json.loads(file.read_bytes()) for file in self.root.glob(".looseends/events/*/*.json")]
        found = {"shared": shared}
        for part, folder in (("private", "events"), ("journal", "journal")):
            files = self.root.glob(f".git/looseends/{folder}/*.jsonl")
            found[part] = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
        return found


def environment(on_the_path):
    """Where looseends is not on the PATH, installed entries fall back on their launchers."""
    folders = os.environ["PATH"].split(os.pathsep)
    kept = [folder for folder in folders if on_the_path or not Path(folder, "looseends-hook").exists()]
    return os.environ | {"PATH": os.pathsep.join(kept)}


@contextmanager
def project_in(folder, release=None):
    """Work in a new repository, or in the release's, away from the user's home and settings."""
    project = Project(folder.resolve())
    project.root.mkdir(parents=True)
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_OURS)} | {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        "HOME": str(project.folder / "home"),
        "LOOSEENDS_CACHE_DIR": str(project.folder / "cache"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_DATE": "2025-02-01T12:00:00Z",
        "GIT_COMMITTER_DATE": "2025-02-01T12:00:00Z",
    }
    with mock.patch.dict(os.environ, variables, clear=True), chdir(project.root):
        identity = "git config user.name Ann && git config user.email ann@example.invalid"
        project.shell(f"git init --quiet --initial-branch=main && {identity}", check=True)
        if release:
            project.restore(release)
        yield project
