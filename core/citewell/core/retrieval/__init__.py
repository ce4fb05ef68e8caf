"""From a question to the passages that best match it, and from those to their files."""
