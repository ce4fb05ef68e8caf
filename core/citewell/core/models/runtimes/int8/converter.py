"""Writing a checkpoint's 8-bit copy, usually in a child process.

Converting needs torch, transformers and onnx. Importing them holds Python's lock for most of a
second, which would freeze the window, and they would then stay in memory with nothing to do.

The child takes a pickled `Order` on standard input. It writes pickles to standard output: a tuple
for each report of progress, and then the copy's config or the error that stopped it.
"""

import pickle
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from citewell.core.errors import CitewellError, ModelError
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.runtimes.copies import Use
from citewell.core.progress import Progress
from citewell.core.system import children
from citewell.core.system.paths import module_command

MODULE = "citewell.core.models.runtimes.int8.converter"


@dataclass(frozen=True)
class Order:
    """What to convert, and where to put the copy."""

    spec: ModelSpec
    source: Path  # The checkpoint's folder.
    use: Use
    folder: Path  # The copy's.
    stage: str  # What its progress is reported as.


def write(order: Order, progress: Progress) -> dict[str, Any]:
    """Write the graphs, their weights and the tokenizer, and return the model's config."""
    from citewell.core.models.runtimes.int8 import checkpoints

    source, folder, use = order.source, order.folder, order.use
    opened = (
        checkpoints.chat(order.spec, source)
        if use == "chat"
        else checkpoints.in_memory(source, use)
    )
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    with (folder / "weights").open("wb") as weights:
        opened.write(folder, weights, order.stage, progress)
    (folder / "tokenizer.json").write_text(opened.tokenizer.to_json(), "utf-8")
    return opened.config


def in_child(order: Order, progress: Progress) -> dict[str, Any]:
    """Do as `write` does, in a child process."""
    with children.start(module_command(MODULE)) as child:
        assert child.stdin
        assert child.stdout
        try:
            pickle.dump(order, child.stdin)
            child.stdin.flush()
            reply = None
            with suppress(EOFError, pickle.UnpicklingError):
                while isinstance(reply := pickle.load(child.stdout), tuple):
                    progress.report(*reply)
        finally:
            child.kill()
    if isinstance(reply, dict):
        return reply
    raise (
        reply
        if isinstance(reply, Exception)
        else ModelError(
            f"Preparing {order.spec.name} stopped before it was done, perhaps for lack of memory. "
            "Close other programs and try again, or use --precision float32."
        )
    )


@dataclass(frozen=True)
class _ToParent:
    """The child's `Progress`. If the parent has gone, a report fails and ends the child."""

    pipe: BinaryIO

    def send(self, reply: object) -> None:
        pickle.dump(reply, self.pipe)
        self.pipe.flush()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        self.send((stage, done, total))

    def check(self) -> None:
        pass


def main() -> None:
    orders, replies = children.take_pipes()
    parent = _ToParent(replies)
    try:
        parent.send(write(pickle.load(orders), parent))
    except (CitewellError, OSError) as error:
        parent.send(error)


if __name__ == "__main__":
    main()
