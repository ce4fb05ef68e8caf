from citewell.core.errors import CancelledError


class CancelsAt:
    """Cancels the first time that a stage starting with these words reaches this count."""

    def __init__(self, stage, done=0):
        self._stage, self._done = stage, done

    def report(self, stage, done=0, total=0):
        if stage.startswith(self._stage) and done >= self._done:
            raise CancelledError

    def check(self):
        pass
