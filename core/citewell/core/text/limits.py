"""How much one file may ask of the machine. docs/formats.md states the same figures."""

MEGABYTE = 2**20

STREAMED_BYTES = 32_768 * MEGABYTE  # Corpora and mailboxes, which are read a little at a time.
FILE_BYTES = 2_048 * MEGABYTE  # Formats that are mostly pictures, and are read a part at a time.
TEXT_BYTES = 256 * MEGABYTE  # Formats that are held in memory whole.
TREE_BYTES = 64 * MEGABYTE  # Markup that is held as a tree, which takes many times its size.

UNPACKED_BYTES = 4_096 * MEGABYTE
UNPACKED_MARKUP_BYTES = 512 * MEGABYTE
CALCULATED_BYTES = 32 * MEGABYTE  # The markup of a workbook whose formulas are calculated here.
NEIGHBOUR_BYTES = 8 * MEGABYTE  # A style sheet that a page links to, or a note that one embeds.
CODE_BYTES = 4 * MEGABYTE  # Nobody types a longer file of source code.
WATCHED_DATA_BYTES = 8 * MEGABYTE  # Larger JSON or XML in a folder is usually a dump or a cache.
ZIP_BYTES = 1_024 * MEGABYTE  # A zip file unpacked, with all the zipped files inside it.
ZIP_FILES = 10_000
ZIP_DEPTH = 3
ATTACHMENT_DEPTH = 10
IMAGE_PIXELS = 250_000_000

SECONDS_A_PAGE = 120.0
MEMORY_BYTES = 4_096 * MEGABYTE
