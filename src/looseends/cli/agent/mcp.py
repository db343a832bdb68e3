import gc
from pathlib import Path

import click

from looseends.errors import LooseEndsError


@click.command()
@click.pass_obj
def mcp(folder: Path) -> None:
    """Serve the memory to an agent, as an MCP server on standard input and output.

    Example: claude mcp add looseends -- looseends agent mcp
    """
    if not folder.is_dir():
        raise LooseEndsError(f"{folder} is not a folder; give -C the project's")
    from looseends.mcp import server_for  # the SDK takes a second to import, which `--help` should not pay

    gc.set_threshold(50_000)  # the other commands end before their garbage matters
    server_for(folder).run()
