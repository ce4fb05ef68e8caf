"""Child processes that talk with their parent through their standard input and output."""

import os
import subprocess
from collections.abc import Sequence
from typing import BinaryIO


def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start a child with both pipes open. On Windows, no console appears for it."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In the child, take the pipes from the parent and to it.

    They are moved off the standard streams, where a library's chatter would corrupt them.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes
