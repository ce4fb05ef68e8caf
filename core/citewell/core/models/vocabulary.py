"""Turning text into a model's tokens and back, in this process or in a child.

Building a vocabulary is one native call that holds Python's lock. For a large one that would freeze
the window for a third of a second, so a child process builds it and answers for it.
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
_LARGE = 3_000_000  # Characters of JSON. Two million take about a tenth of a second to build.


class Vocabulary:
    def __init__(self, definition: str) -> None:
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True))

    def definition(self) -> str:
        return str(self._tokenizer.to_str())


class VocabularyInChild:
    """It passes each call to a `Vocabulary` in a child, which ends when this is dropped."""

    def __init__(self, definition: str) -> None:
        self._child, self._lock = children.start(module_command(MODULE)), threading.Lock()
        weakref.finalize(self, _stop, self._child)
        self._exchange(definition)

    def encode(self, text: str) -> list[int]:
        return list(self._exchange(("encode", text)))

    def decode(self, tokens: list[int]) -> str:
        return str(self._exchange(("decode", [*map(int, tokens)])))

    def definition(self) -> str:
        return str(self._exchange(("definition",)))

    def _exchange(self, request: object) -> Any:
        requests, replies = self._child.stdin, self._child.stdout
        assert requests
        assert replies
        try:
            with self._lock:
                pickle.dump(request, requests)
                requests.flush()
                reply = pickle.load(replies)
        except (OSError, EOFError) as error:
            raise ModelError("A model's tokenizer has stopped. Start Citewell again.") from error
        if isinstance(reply, Exception):
            raise reply
        return reply


def build(definition: str) -> Vocabulary | VocabularyInChild:
    """`definition` is a tokenizer in the JSON of the `tokenizers` library."""
    return (VocabularyInChild if len(definition) > _LARGE else Vocabulary)(definition)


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
        method, *arguments = pickle.load(requests)
        try:
            reply = getattr(vocabulary, method)(*arguments)
        except Exception as error:  # The parent raises it, as if the call had been its own.
            reply = error


if __name__ == "__main__":
    main()
