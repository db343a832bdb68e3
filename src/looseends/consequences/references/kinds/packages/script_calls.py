"""Which scripts a command line runs, and where it says that they are."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.references.kinds.packages.commands import Command, commands_in, is_run
from looseends.consequences.subjects import shell

_NAME = re.compile(r"[A-Za-z_](?:[\w:./-]*\w)?")
_NPM_FOLDERS = ("-C", "--prefix", "--dir", "--cwd")
_NPM_PACKAGES = ("--filter", "-F", "--workspace", "--scope")
_NPM_EVERYWHERE = ("-r", "--recursive", "--workspaces", "-ws", "foreach")
_RUN = ("run", "run-script")
# Without `run`, these are the package manager's own commands, whatever a script was once called.
_BUILT_IN = frozenset(
    "add audit ci clean create dedupe deploy dlx docs exec help init install link outdated pack publish "
    "remove setup update upgrade version".split()
)
_NPM_SHORTHANDS = ("start", "stop", "test")
_BUN_BUILT_IN = ("build", "test")
_SEQUENCERS = ("npm-run-all", "run-s", "run-p")


class Call(NamedTuple):
    name: Occurrence
    folders: Sequence[str] = ()
    """Where its options send the command."""
    package: str = ""
    """The name, path or pattern by which it selects workspace packages."""
    may_be_a_program: bool = False
    """Without a script of the name, yarn, pnpm and bun run a dependency's program."""


def _npm(document: Document) -> Iterator[Call]:
    for command in commands_in(document, "npm", "pnpm", "yarn", "bun"):
        yield from _package_manager(command)
    for command in commands_in(document, *_SEQUENCERS):
        if is_run(command.program):
            yield from (Call(name) for one in command.operands() if (name := _script(one)))
    for command in commands_in(document, "turbo", "lerna", "nx"):
        yield from _orchestrator(command)
    for command in commands_in(document, "node"):
        yield from (Call(name) for name in command.values("--run"))
    for command in commands_in(document, "concurrently"):
        for argument in command.arguments:
            if found := re.fullmatch(rf"(?:npm|pnpm|yarn|bun):({_NAME.pattern})", argument.text):
                yield Call(Occurrence(document, argument.start + found.start(1), argument.end))


def _composer(document: Document) -> Iterator[Call]:
    for command in commands_in(document, "composer"):
        words = command.operands(("-d", "--working-dir"))
        says_run = bool(words) and words[0].text in _RUN
        for name in filter(None, map(_script, words[says_run : says_run + 1])):
            if says_run or (is_run(command.program) and name.text not in _BUILT_IN):
                yield Call(name, _texts(command, "-d", "--working-dir"))


def _make(document: Document) -> Iterator[Call]:
    for command in commands_in(document, "make", "gmake", "MAKE"):
        files = [path.rpartition("/")[0] or "." for path in _texts(command, "-f", "--file")]
        folders = [*_texts(command, "-C", "--directory"), *files]
        targets = command.operands(("-C", "--directory", "-f", "--file", "-j", "-o", "-I"))
        yield from (Call(name, folders) for name in _leading(command, targets))


def _just(document: Document) -> Iterator[Call]:
    """The words after a recipe may be its arguments."""
    for command in commands_in(document, "just"):
        files = [path.rpartition("/")[0] or "." for path in _texts(command, "-f", "--justfile")]
        recipes = command.operands(("-f", "--justfile", "-d", "--working-directory"))[:1]
        yield from (Call(name, files) for name in _leading(command, recipes))


def _task(document: Document) -> Iterator[Call]:
    for command in commands_in(document, "task"):
        tasks = command.operands(("-d", "--dir", "-t", "--taskfile"))
        yield from (Call(name, _texts(command, "-d", "--dir")) for name in _leading(command, tasks))


def _nox(document: Document) -> Iterator[Call]:
    for command in commands_in(document, "nox"):
        for first in command.values("-s", "-e", "--session", "--sessions"):
            rest = command.arguments[command.arguments.index(first) :]
            sessions = takewhile(lambda one: not one.text.startswith("-"), rest)
            yield from (Call(name) for one in sessions if (name := _script(one)))


def _package_manager(command: Command) -> Iterator[Call]:
    program = command.program.text
    selectors = (*_NPM_PACKAGES, "-w") if program == "npm" else (*_NPM_PACKAGES, "workspace")
    operands = command.operands((*_NPM_FOLDERS, *selectors))
    words = [one for one in operands if one.text not in ("workspace", "workspaces", "foreach")]
    says_run = bool(words) and words[0].text in _RUN
    name = _script(words[says_run]) if len(words) > says_run else None
    if name is None or command.has("--if-present"):
        return
    if not says_run:
        is_own = name.text in _BUILT_IN or (program == "bun" and name.text in _BUN_BUILT_IN)
        is_argument = command.program.follows(r"\b(?:install|add|enable|i) [^;&|`]*$")
        is_own = is_own or (program == "npm" and name.text not in _NPM_SHORTHANDS)
        if is_own or is_argument or not shell.is_command_like(command.program):
            return
    packages = ["*"] if command.has(*_NPM_EVERYWHERE, "workspaces") else _texts(command, *selectors)
    folders = ["/"] if program == "pnpm" and command.has("-w") else _texts(command, *_NPM_FOLDERS)
    for package in packages or [""]:
        yield Call(name, folders, package, may_be_a_program=program != "npm")


def _orchestrator(command: Command) -> Iterator[Call]:
    """These run a script in each package that has it."""
    words = command.operands((*_NPM_PACKAGES, "-t", "--target", "--targets", "-p", "--projects"))
    says_run = bool(words) and words[0].text == "run"
    packages = _texts(command, *_NPM_PACKAGES)
    if command.program.text == "nx":
        names = command.names("-t", "--target", "--targets")
    elif says_run or (command.program.text == "turbo" and is_run(command.program)):
        names = list(takewhile(lambda one: _NAME.fullmatch(one.text), words[says_run:]))
    else:
        names = []
    yield from (Call(name, package=packages[0] if len(packages) == 1 else "*") for name in names)


def _leading(command: Command, words: list[Occurrence]) -> list[Occurrence]:
    """Return the words up to the first that cannot name a script."""
    plain = takewhile(lambda one: _NAME.fullmatch(one.text), words)
    return list(plain) if is_run(command.program) else []


def _script(word: Occurrence) -> Occurrence | None:
    """Return the name without the punctuation after it, unless it is a pattern or holds a variable."""
    found = _NAME.match(word.text)
    if found is None or any(mark in word.text for mark in "*{$"):
        return None
    return Occurrence(word.document, word.start, word.start + found.end())


def _texts(command: Command, *options: str) -> list[str]:
    return [value.text for value in command.values(*options)]


BY_RUNNER = {"npm": _npm, "composer": _composer, "make": _make, "just": _just, "task": _task, "nox": _nox}
