"""Calls a method of the library, and dies with no cleaning up before its Nth rename or deletion."""

import os
import sys

from citewell.core.store.library import Library

KILLED = 9

if __name__ == "__main__":
    left, method, arguments = int(sys.argv[1]), sys.argv[2], sys.argv[3:]

    def count(event, _):
        global left
        left -= event in ("os.rename", "os.remove")
        if not left:
            os._exit(KILLED)

    sys.addaudithook(count)
    getattr(Library(), method)(*arguments)
