"""Builders of the binary files that Office wrote before 2007, and that Outlook still writes."""

import struct
from itertools import accumulate

from msgforge._builder import _OleWriter


def write_compound(path, streams):
    writer = _OleWriter()
    for name, content in streams.items():
        folder, _, own = name.rpartition("/")
        parent = writer.add_storage(writer.root, folder) if folder else writer.root
        writer.add_stream(parent, own, content)
    writer.write(path)
    return path


def setting(code, value, form="B"):
    """One property of Word's text or paragraphs."""
    return struct.pack(f"<H{form}", code, value)


def places(positions, items=b""):
    return struct.pack(f"<{len(positions)}I", *positions) + items


def wide(text):
    return struct.pack("<H", len(text)) + text.encode("utf-16-le")


def write_doc(path, body, footnotes=(), tables=(), data=b"", flags=0):
    """Each run is a text, then perhaps its settings, and then those of the paragraph that it ends.

    Every run is a piece of its own, and the pieces are stored backwards, as a fast save may do.
    """
    runs = [
        (*run, b"", b"")[:3] if isinstance(run, tuple) else (run, b"", b"")
        for run in (*body, *footnotes)
    ]
    main, pieces, pages = bytearray(1024), [], {12: [], 13: []}
    for text, own, paragraph in reversed(runs):
        start, is_narrow = len(main), text.isascii()
        main += text.encode("ascii" if is_narrow else "utf-16-le")
        pieces.insert(0, struct.pack("<2xI2x", start * 2 + 2**30 if is_narrow else start))
        extent = places([start, len(main)])
        formats = {
            12: bytes([len(own)]) + own,
            13: bytes([len(paragraph) // 2 + 2, 0, 0]) + paragraph,
        }
        for table, settings in formats.items():
            page = (extent + b"\x10").ljust(32, b"\0") + settings
            pages[table].append(page.ljust(511, b"\0") + b"\1")
    starts = [0, *accumulate(len(text) for text, _, _ in runs)]
    listing = places(starts, b"".join(pieces))
    tables = {33: struct.pack("<BI", 2, len(listing)) + listing, **dict(tables)}
    main += bytes(-len(main) % 512)
    for table, own in pages.items():
        numbers = [len(main) // 512 + index for index in range(len(own))]
        tables[table] = places([0] * (len(own) + 1), places(numbers))
        main += b"".join(own)
    struct.pack_into("<HH6xH", main, 0, 0xA5EC, 0xC1, flags)
    struct.pack_into("<II", main, 76, starts[len(body)], starts[-1] - starts[len(body)])
    stream = b""
    for table, content in tables.items():
        struct.pack_into("<II", main, 154 + 8 * table, len(stream), len(content))
        stream += content
    return write_compound(path, {"WordDocument": bytes(main), "0Table": stream, "Data": data})


def record(kind, *contents, instance=0):
    """One of PowerPoint's or a drawing's records. Given a list, it is a container of records."""
    is_container = bool(contents) and isinstance(contents[0], list)
    body = b"".join(contents[0] if is_container else contents)
    return struct.pack("<HHI", instance << 4 | 0xF * is_container, kind, len(body)) + body


def write_ppt(path, slides, others=(), resaved=None, pictures=b""):
    """Each slide is a list of shapes. `resaved` is a later version of the first."""

    def drawn(shapes):
        return record(0x03EE, [record(0xF003, [record(0xF004, []), *shapes])])

    def save(main, records, previous):
        offsets = accumulate(map(len, records.values()), initial=len(main))
        entries = (places([2**20 + key, at]) for key, at in zip(records, offsets, strict=False))
        listing = record(0x1772, *entries)
        main += b"".join(records.values())
        edit = record(0x0FF5, places([0, 0, previous, len(main), 1]))
        return main + listing + edit, len(main) + len(listing)

    listed = [record(0x03F3, places([key + 2, 0, 0, key + 256])) for key in range(len(slides))]
    document = record(0x03E8, [record(0x0FF0, listed), *others])
    main, last = save(b"", {1: document} | dict(enumerate(map(drawn, slides), start=2)), 0)
    if resaved:
        main, last = save(main, {2: drawn(resaved)}, last)
    user = record(0x0FF6, places([20, 0xE391C05F, last]))
    streams = {"PowerPoint Document": main, "Current User": user, "Pictures": pictures}
    return write_compound(path, streams)
