from typing import Any

import click

from citewell.app.cli import asking, options, serving


@click.command("mcp")
@asking.flags
@options.kb
def command(**flags: Any) -> None:
    """Answer an assistant by the Model Context Protocol, on standard input and output.

    The flags of 'ask' are the defaults of each call, and --kb and --in limit what is served.

    \b
    Example: citewell mcp --kb work
    """
    import asyncio

    from citewell.app.server import tools

    with serving.service(**flags) as service:
        asyncio.run(tools.serve(service))
