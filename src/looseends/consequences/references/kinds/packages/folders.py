"""The folder in which a command is run."""

import posixpath
import re

from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.structure import entries_of
from looseends.consequences.files.tree import Tree

_CD = re.compile(r"""(?<![\w-])(?:cd|pushd) +["']?([^\s"'`;&|)]+)|\bpopd\b""")
_REACH = 2000  # characters
_FOLDER_KEYS = ("working-directory", "working_directory", "workingDirectory", "dir", "cwd")
_DEFAULTS = ("defaults", "run")


def working_folder(tree: Tree, command: Occurrence, *options: str) -> str | None:
    """Follow `working-directory`, each `cd`, and then the command's own options. None means unknown."""
    document = command.document
    start, configured = _script_of(command)
    steps = [*configured, *_CD.findall(document.text, max(start, command.start - _REACH), command.start)]
    folder: str | None = home_of(document.path)
    for step in (*steps, *options):
        # Docs often start each line from the root, and a script may go back in ways that are not read.
        bases = (folder, home_of(document.path), "") if step not in ("", "-") else ()
        paths = (joined(base, step) for base in bases if base is not None)
        folder = next((path for path in paths if not path or path in tree.folders), None)
    return folder


def home_of(path: str) -> str:
    """CI and the tools that are set up in a hidden folder start at the root."""
    folder = path.rpartition("/")[0]
    return "" if folder.startswith(".") else folder


def joined(folder: str, path: str) -> str:
    whole = posixpath.normpath(posixpath.join(folder, path))
    return "" if whole == "." else whole


def _script_of(command: Occurrence) -> tuple[int, list[str]]:
    """Return where the shell that runs the command starts, and the folder that its settings give it."""
    document = command.document
    index = command.index
    while index and document.lines[index - 1].endswith("\\"):
        index -= 1
    if document.is_prose:
        sample = document.span_at(command.start) if command.region is Region.SAMPLE else None
        return sample.start if sample else document.starts[document.passage_at(command.index).start], []
    if document.suffix in ("yml", "yaml"):
        return _step_of(command) or (document.starts[index], [])
    return 0 if document.suffix in ("sh", "bash") else document.starts[index], []


def _step_of(command: Occurrence) -> tuple[int, list[str]] | None:
    entries = entries_of(command.document) or []
    step = next((one for one in reversed(entries) if one.value and one.value_at <= command.start), None)
    if step is None:
        return None
    around = [step.keys[:depth] for depth in range(len(step.keys) - 1, -1, -1)]
    settings = {one.keys[:-1]: one.value for one in entries if one.keys[-1] in _FOLDER_KEYS and one.value}
    folders = [settings[keys] for outer in around for keys in (outer, outer + _DEFAULTS) if keys in settings]
    # GitLab and Travis run the lines of a list in one shell.
    lists = (one for one in entries if one.keys == around[0] and one.keys[-1].endswith("script"))
    return next(lists, step).value_at, folders[:1]
