"""Launcher scripts in the private folder, so that shared settings need no machine-specific path."""

import shlex
import sys
from pathlib import Path

from looseends.installer.changes import Change, edits, text_of

_FOLDER = "$(git rev-parse --git-common-dir 2>/dev/null)/looseends"
HOOK, CLI = f'"{_FOLDER}/hook"', f'"{_FOLDER}/cli"'
"""Each is named after the module that it starts."""


def launchers(private: Path) -> list[Change]:
    changes = []
    for module in ("hook", "cli"):
        # -P keeps the project's own modules from standing in for ours.
        command = shlex.join([sys.executable, "-P", "-c", f"from looseends.{module} import main; main()"])
        script = f'#!/bin/sh\n# Written by `looseends install`, for a PATH without it.\nexec {command} "$@"\n'
        changes += edits(private / module, text_of(private / module), script, 0o777)
    return changes
