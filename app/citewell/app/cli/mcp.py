from typing import Any

import click

from citewell.app.cli import asking, options, serving


@click.command("mcp")
@click.option(
    "--wait",
    type=click.IntRange(0, 86_400),
    default=50,  # Clients made with the TypeScript SDK end a call at 60.
    show_default=True,
    metavar="SECONDS",
    help="How long a call waits before it is told to come back for its result. 0 is no limit.",
)
@asking.flags
@options.kb
def command(wait: int, **flags: Any) -> None:
    """Answer an assistant by the Model Context Protocol, on standard input and output.

    The flags of 'ask' are the defaults of each call, and --kb and --in limit what is served.

    \b
    Example: citewell mcp --kb work
    """
    import asyncio

    from citewell.app.server import tools

    with serving.service(**flags) as service:
        asyncio.run(tools.serve(service, wait or None))
