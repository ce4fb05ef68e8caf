"""Running the right reader on a file, in this process, and putting its failures in plain words."""

import importlib
from collections.abc import Iterator

from citewell.core.errors import UnreadableFileError
from citewell.core.text.choices import with_choices_gathered
from citewell.core.text.chunking import chunks
from citewell.core.text.formats import format_of, inaccessible
from citewell.core.text.held_pictures import with_pictures_read
from citewell.core.text.parts import Event, Part, Source


def extract(source: Source) -> Iterator[Event]:
    return chunks(with_choices_gathered(with_pictures_read(read_parts(source), source)))


def read_parts(source: Source) -> Iterator[Part]:
    known = format_of(source.path)
    try:
        with source.open() as stream:
            if not stream.read(1):
                return
    except OSError as error:
        raise inaccessible(error) from error
    try:
        reader = importlib.import_module(f"citewell.core.text.readers.{known.reader}")
        yield from reader.read(source)
    except UnreadableFileError:
        raise
    except (PermissionError, TimeoutError) as error:
        raise inaccessible(error) from error
    except ImportError as error:
        raise UnreadableFileError(
            f"The part of Citewell that reads this {known.name} can't be loaded ({error}). "
            "Install Citewell again."
        ) from error
    except (MemoryError, RecursionError) as error:
        raise UnreadableFileError(
            f"This {known.name} is too large or too deeply nested to read. Split or simplify it."
        ) from error
    # Each library has its own exceptions for bad input, and lets Python's own through too.
    except Exception as error:
        raise UnreadableFileError(
            f"This {known.name} is damaged, or isn't really a {source.path.suffix.lower()} file. "
            "Open it in the program that made it and save a new copy."
        ) from error
