"""The child process that reads files, so that a crash or a hang costs only one of them.

It takes pickled `Source`s on standard input. For each it writes pickled events to standard output,
and then None, or an `UnreadableFileError` if it failed.
"""

import os
import pickle
import queue
import threading
from collections.abc import Iterator
from typing import BinaryIO

from citewell.core.errors import UnreadableFileError
from citewell.core.system import children
from citewell.core.text.extraction import extract
from citewell.core.text.parts import Event, Source

Reply = Event | UnreadableFileError | None


def main() -> None:
    requests, replies = children.take_pipes()
    sources: queue.SimpleQueue[Source] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, sources), daemon=True).start()
    while True:
        for reply in _replies(sources.get()):
            pickle.dump(reply, replies)
            replies.flush()


def _listen(requests: BinaryIO, sources: queue.SimpleQueue[Source]) -> None:
    """However the parent ends, its pipe closes. That ends this process too, even mid-file."""
    try:
        while True:
            sources.put(pickle.load(requests))
    finally:
        os._exit(0)


def _replies(source: Source) -> Iterator[Reply]:
    try:
        yield from extract(source)
    except UnreadableFileError as error:
        yield error
    else:
        yield None


if __name__ == "__main__":
    main()
