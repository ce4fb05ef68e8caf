"""Builders of the binary files that Office wrote before 2007, and that Outlook still writes."""

from msgforge._builder import _OleWriter


def write_compound(path, streams):
    writer = _OleWriter()
    for name, content in streams.items():
        folder, _, own = name.rpartition("/")
        parent = writer.add_storage(writer.root, folder) if folder else writer.root
        writer.add_stream(parent, own, content)
    writer.write(path)
    return path
