"""Making a new repository, for the demo."""

import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from looseends.git import process


def create(folder: Path) -> None:
    process.run(folder, "init", "--quiet", "--template=", "--initial-branch=main")


def commit(folder: Path, message: str, day: date, files: Mapping[str, str]) -> None:
    """Write the files and commit them, whatever the user's git settings are."""
    for path, text in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")
    identity = {"NAME": "looseends demo", "EMAIL": "demo@example.invalid", "DATE": f"{day}T12:00:00+00:00"}
    env = {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    process.run(folder, "add", "--all", "--force", env=env)
    process.run(folder, "commit", "--quiet", "--message", message, env=env)
