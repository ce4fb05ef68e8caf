"""The way in for documents: find files, store their passages, then embed them."""
