"""Our lines in git's pre-commit hook.

A stranger's shell script gets them after its first line and stays where it is, because hook managers go by
their script's name and place. Any other program is moved aside, and run from a script of ours.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from looseends.errors import LooseEndsError
from looseends.installer import launchers
from looseends.installer.changes import Change, Edit, Move, edits, text_of

EVENT = "pre-commit"
_BEGIN, _END = "# looseends begins: `looseends uninstall git` takes these lines out.\n", "# looseends ends.\n"
_BLOCK = re.compile(rf"^{re.escape(_BEGIN)}.*?^{re.escape(_END)}", re.DOTALL | re.MULTILINE)
# A second line that starts with a quote is how a script in another language has the shell start it.
_SHELL = re.compile(r"#![^\n]*[/ ](?:ba|da|k|z)?sh(?: [^\r\n]*)?\n(?!['\"])")
_ASIDE = f"{EVENT}.before-looseends"
_OPENING = "#!/bin/sh\n# Made by `looseends install git`.\n"
_HANDOVER = f'earlier="$(dirname "$0")/{_ASIDE}"\nif [ -x "$earlier" ]; then exec "$earlier" "$@"; fi\n'


class Installed(NamedTuple):
    file: Path
    block: str

    @property
    def max_open(self) -> int | None:
        limit = re.search(r"--max-open (\d{1,9})\b", self.block)
        return int(limit[1]) if limit else None

    @property
    def is_current(self) -> bool:
        return self.block == block_for(self.max_open)


def block_for(max_open: int | None) -> str:
    """The test of $0 is for a script that serves as several hooks. Only a limit can stop a commit."""
    ending = "|| true" if max_open is None else f"--max-open {max_open} || [ $? != 1 ] || exit 1"
    return (
        f"{_BEGIN}"
        f'case "${{0##*/}}" in {EVENT}*)\n'
        f"  if looseends=$(command -v looseends || command -v {launchers.CLI}); then\n"
        f'    "$looseends" {EVENT} {ending}\n'
        "  fi\n"
        "esac\n"
        f"{_END}"
    )


@dataclass(frozen=True)
class GitHook:
    folder: Path

    @property
    def file(self) -> Path:
        return self.folder / EVENT

    def installed(self) -> Installed | None:
        """The pre-commit framework renames a hook that it finds, and goes on running it."""
        for file in (self.file, self.folder / f"{EVENT}.legacy"):
            if file.is_file() and (block := _BLOCK.search(text_of(file) or "")):
                return Installed(file, block[0])
        return None

    def adding(self, max_open: int | None) -> list[Change]:
        block, found = block_for(max_open), self.installed()
        if found:
            return self._replacing(found, block)
        if self.folder.exists() and not self.folder.is_dir():
            raise LooseEndsError(
                f"git's hooks are turned off, as {self.folder} is no folder; unset core.hooksPath"
            )
        script = text_of(self.file)
        if script is None:
            return [Edit(self.file, None, _OPENING + block, 0o777)]
        if (first_line := _SHELL.match(script)) and os.access(self.file, os.X_OK):
            return [Edit(self.file, script, first_line[0] + block + script[first_line.end() :])]
        if os.path.lexists(aside := self.folder / _ASIDE):
            raise LooseEndsError(f"{aside} is in the way; remove it, or put it back as {EVENT}")
        return [Move(self.file, aside), Edit(self.file, None, _OPENING + block + _HANDOVER, 0o777)]

    def removing(self) -> list[Change]:
        found = self.installed()
        if found is None:
            return []
        script, aside = text_of(found.file) or "", self.folder / _ASIDE
        if script.replace(found.block, "") not in (_OPENING, _OPENING + _HANDOVER):
            return self._replacing(found, "")
        restoring = [Move(aside, found.file)] if _HANDOVER in script and os.path.lexists(aside) else []
        return [Edit(found.file, script, None, 0o777), *restoring]

    def _replacing(self, found: Installed, block: str) -> list[Change]:
        script = text_of(found.file) or ""
        return edits(found.file, script, script.replace(found.block, block))
