"""Turning text into a model's tokens and back, in this process or in a child.

Building a vocabulary is one native call that holds Python's lock. A large one would freeze the
window for a moment, so a child process builds it and answers for it.
"""

import pickle
import subprocess
import threading
import weakref
from contextlib import suppress
from typing import Any

from tokenizers import Tokenizer

from citewell.core.errors import ModelError
from citewell.core.system import children
from citewell.core.system.paths import module_command

MODULE = "citewell.core.models.vocabulary"
_LARGE = 1_000_000  # Characters of JSON. So many take up to a tenth of a second to build.


class Vocabulary:
    def __init__(self, definition: str) -> None:
        self.definition, self._tokenizer = definition, Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True))


class VocabularyInChild:
    """Passes each call to a `Vocabulary` in a child process, which ends when this is dropped."""

    def __init__(self, definition: str) -> None:
        self.definition, self._lock = definition, threading.Lock()
        self._start()

    def encode(self, text: str) -> list[int]:
        return list(self._call("encode", text))

    def decode(self, tokens: list[int]) -> str:
        return str(self._call("decode", [*map(int, tokens)]))

    def _start(self) -> None:
        self._child = children.start(module_command(MODULE))
        self._stop = weakref.finalize(self, _stop, self._child)
        self._exchange(self.definition)

    def _call(self, method: str, argument: object) -> Any:
        with self._lock:
            if self._child.poll() is not None:  # Ctrl+C in a terminal ends children too.
                self._stop()
                self._start()
            reply = self._exchange((method, argument))
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _exchange(self, request: object) -> object:
        requests, replies = self._child.stdin, self._child.stdout
        assert requests
        assert replies
        try:
            pickle.dump(request, requests)
            requests.flush()
            return pickle.load(replies)
        except BaseException as error:
            self._stop()  # Or the reply to this request would be taken for the next one's.
            if isinstance(error, Exception):
                raise ModelError(
                    "A model's tokenizer stopped, perhaps for lack of memory. Try again."
                ) from error
            raise


def build(definition: str) -> Vocabulary | VocabularyInChild:
    """`definition` is a tokenizer in the JSON of the `tokenizers` library."""
    # A window builds it on a worker. A command builds it on the main thread, and waits anyway.
    may_stall = len(definition) > _LARGE and threading.current_thread() != threading.main_thread()
    return (VocabularyInChild if may_stall else Vocabulary)(definition)


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:
        child.kill()


def main() -> None:
    """Serve the parent until its pipe closes."""
    requests, replies = children.take_pipes()
    vocabulary, reply = Vocabulary(pickle.load(requests)), None
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        method, argument = pickle.load(requests)
        try:
            reply = getattr(vocabulary, method)(argument)
        except Exception as error:  # The parent raises it, as if the call had been its own.
            reply = error


if __name__ == "__main__":
    main()
