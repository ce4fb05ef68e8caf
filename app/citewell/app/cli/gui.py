import os
import sys

import click

from citewell.app.cli import options


@click.command("gui")
@options.kb
def command(reference: str | None) -> None:
    """Open the window.

    \b
    Example: citewell gui --kb work
    """
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise click.ClickException(
            "There is no display to open the window on. 'citewell --help' lists the commands "
            "that work without one."
        )
    try:
        from citewell.app.gui import application
    except ImportError as error:
        raise click.ClickException(
            f"The window needs a system library that is missing ({error}). On Debian or Ubuntu: "
            "sudo apt install libegl1 libgl1 libxcb-cursor0 libxkbcommon-x11-0"
        ) from error
    sys.exit(application.run(reference))
