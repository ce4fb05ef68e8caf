"""Failures that a person can act on. Each message names the cause and the fix."""


class CitewellError(Exception):
    """Shown to people as it is, without a traceback."""


class RequestError(CitewellError):
    """What was asked for is malformed, or names something that isn't there."""


class UnreadableFileError(CitewellError):
    """One file can't be read. An import reports it and goes on with the next."""


class UnavailableFileError(UnreadableFileError):
    """The cause may pass by itself, as a lock does, so the next sync tries the file again."""


class StorageError(CitewellError):
    """A knowledge base or the settings can't be opened or written."""


class DamagedFileError(StorageError):
    """A knowledge base or its history isn't as Citewell left it."""


class UnwritableError(StorageError):
    """The disk is full, or the file is read-only. It may still be read."""


class ModelError(CitewellError):
    """A model can't be downloaded, loaded or used with this knowledge base."""


class WriterError(ModelError):
    """The writer can't be had, or failed on the way. The answer is then given without it."""


class CutOffError(WriterError):
    """The writer reached its limit, so the text that it has given stops short."""


class CancelledError(CitewellError):
    """The person stopped the work. Whatever had finished is kept."""


def describe(error: OSError) -> str:
    """A failure of the file system, worded like one of ours."""
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}. Check the path, its permissions and the free space."
