"""An answer with its passages, and the way from each to its source."""
