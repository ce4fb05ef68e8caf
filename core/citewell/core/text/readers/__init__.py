"""One module a format. Each has `read(source)`, which yields the file's parts in reading order."""
