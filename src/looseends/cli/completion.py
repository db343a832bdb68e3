"""Tab completion. The shell's script calls the program back, with a variable set."""

import re

import click
from click.shell_completion import CompletionItem, shell_complete

VARIABLE = "_LOOSEENDS_COMPLETE"
_PATH_METAVAR = re.compile(r"\b(?:DIR|FILE|GLOB|PATH)\b")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> int:
    """Print the script that completes commands, options and paths in a shell.

    Have the shell's start-up file run it: in bash 4.4 or later, in zsh after compinit, or in fish.

    Example: eval "$(looseends setup completion bash)"
    Example: eval "$(looseends setup completion zsh)"
    Example: looseends setup completion fish | source
    """
    return answer(context.find_root().command, f"{shell}_source")


def answer(program: click.Command, instruction: str) -> int:
    return shell_complete(program, {}, "looseends", VARIABLE, instruction)


def offer_paths(command: click.Command) -> None:
    """Complete a path wherever the help asks for one."""
    for parameter in command.params:
        if parameter.type is click.STRING and _PATH_METAVAR.search(parameter.metavar or ""):
            parameter.type = _PathType()


class _PathType(click.types.StringParamType):
    """Unlike `click.Path` it checks nothing, as a path may be relative to -C."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="dir" if param.metavar == "DIR" else "file")]
