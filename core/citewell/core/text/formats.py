"""Which files are documents, and which reader takes each. Importing this loads no reader."""

import stat
from dataclasses import dataclass
from pathlib import Path, PurePath

from citewell.core.errors import UnavailableFileError, UnreadableFileError
from citewell.core.text.limits import (
    CODE_BYTES,
    FILE_BYTES,
    MEGABYTE,
    STREAMED_BYTES,
    TEXT_BYTES,
    TREE_BYTES,
    ZIP_BYTES,
)


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    reader: str  # A module of `citewell.core.text.readers`.
    suffixes: str
    most_bytes: int
    is_corpus: bool = False  # Its passages are ready-made, and have no one subject.
    version: int = 4  # Raised when the same file reads differently, so that syncs read it again.
    since: int = 1  # The first version that read it, and didn't skip or refuse it.
    is_machine_made: bool = False  # Programs write these by the thousand, and keep keys in them.


_LANGUAGES = (
    ".py .pyi", ".js .mjs .cjs .jsx", ".ts .tsx", ".vue", ".java", ".kt", ".scala", ".c .h",
    ".cpp .cc .cxx .hpp", ".cs", ".vb .bas", ".go", ".rs", ".swift", ".m", ".dart", ".rb", ".php",
    ".pl", ".lua", ".r", ".jl", ".hs", ".ex .exs", ".f90", ".sql", ".sh .bash .zsh", ".ps1",
    ".bat .cmd", ".tex",
)  # fmt: skip


_READABLE = (
    Format("PDF", "pdf", ".pdf", FILE_BYTES),
    Format("image", "image", ".png .jpg .jpeg .tif .tiff .bmp .webp", FILE_BYTES),
    Format("Word document", "docx", ".docx .docm .dotx", FILE_BYTES),
    Format("Word 97 document", "doc", ".doc .dot", TEXT_BYTES, since=4),
    Format("presentation", "pptx", ".pptx .pptm .ppsx", FILE_BYTES),
    Format("PowerPoint 97 presentation", "ppt", ".ppt .pps", TEXT_BYTES, since=4),
    Format("workbook", "workbook", ".xlsx .xlsm .xls .ods", TEXT_BYTES),
    Format("table", "delimited", ".csv .tsv", TEXT_BYTES),
    Format("web page", "html", ".html .htm .xhtml", TREE_BYTES),
    Format("Markdown file", "markdown", ".md .markdown", TEXT_BYTES),
    Format("text file", "plain", ".txt .text .rst", TEXT_BYTES),
    Format("RTF document", "rtf", ".rtf", TEXT_BYTES),
    Format("OpenDocument text", "odt", ".odt", FILE_BYTES),
    Format("EPUB book", "epub", ".epub", FILE_BYTES),
    Format("e-mail", "eml", ".eml", TEXT_BYTES),
    Format("Outlook message", "msg", ".msg", TEXT_BYTES),
    Format("mailbox", "mbox", ".mbox", STREAMED_BYTES),
    Format("packed text file", "gzipped", ".txt.gz .mbox.gz", TEXT_BYTES, since=4),
    Format("transcript", "transcript", ".vtt .srt .sbv", TREE_BYTES, since=4),
    Format("calendar", "calendar", ".ics .ical", TREE_BYTES, since=4),
    Format("zip file", "zipped", ".zip", ZIP_BYTES, since=4),
    Format("notebook", "notebook", ".ipynb", TEXT_BYTES, since=4),
    Format("JSON file", "json", ".json", TREE_BYTES, since=4, is_machine_made=True),
    Format("XML file", "xml", ".xml", TREE_BYTES, since=4, is_machine_made=True),
    *(
        Format("source file", "code", suffixes, CODE_BYTES, since=4, is_machine_made=True)
        for suffixes in _LANGUAGES
    ),
    Format(
        "JSON Lines corpus", "jsonl", ".jsonl .ndjson", STREAMED_BYTES, is_corpus=True, version=1
    ),
    Format("Parquet corpus", "parquet", ".parquet", STREAMED_BYTES, is_corpus=True, version=1),
)
_CONVERSIONS = (
    (".wpd .wps", "Open it in Word or LibreOffice and save it as .docx or PDF"),
    (".odp", "Open it in PowerPoint or LibreOffice and save it as .pptx or PDF"),
    (".xlsb", "Open it in Excel or LibreOffice and save it as .xlsx"),
    (".pages", "Open it in Pages and export it as .docx or PDF"),
    (".key", "If it is a Keynote presentation, export it as .pptx or PDF"),
    (".numbers", "Open it in Numbers and export it as .xlsx"),
    (".pst .ost", "Open it in Outlook and save the messages as .msg, or export them as .mbox"),
    (".mobi .azw .azw3 .fb2 .chm", "Use an e-book program such as Calibre to save it as EPUB"),
    (".djvu .xps .oxps .ps .one .pub .mht .mhtml", "Open it and print or export it as PDF"),
    (".heic .heif", "Open it in a photo viewer and export it as JPEG or PNG"),
    (".gdoc .gsheet .gslides", "It is only a link: download the document as .docx, .xlsx or PDF"),
)

_FORMATS = {suffix: known for known in _READABLE for suffix in known.suffixes.split()}
_ADVICE = {suffix: advice for suffixes, advice in _CONVERSIONS for suffix in suffixes.split()}

SUFFIXES = frozenset(_FORMATS)
# Asked to open a file of source code, the system may run it.
OPENABLE_SUFFIXES = frozenset(key for key, known in _FORMATS.items() if known.reader != "code")


def suffix_of(path: PurePath) -> str:
    """Return the ending that tells a file's format, in lower case. It may be a double one."""
    double = "".join(path.suffixes[-2:]).lower()
    return double if double in _FORMATS else path.suffix.lower()


def known_format(path: PurePath) -> Format | None:
    return _FORMATS.get(suffix_of(path))


def is_document(path: PurePath) -> bool:
    """Whether an import should read this file, or else say why it can't."""
    suffix = suffix_of(path)
    return suffix in _FORMATS or suffix in _ADVICE


def format_of(path: Path) -> Format:
    suffix = suffix_of(path) or ".txt"
    if suffix in _FORMATS:
        return _FORMATS[suffix]
    advice = _ADVICE.get(suffix, "Save it as PDF, .docx or .txt")
    raise UnreadableFileError(
        f"Citewell can't read {suffix} files, so this one needs converting. {advice}."
    )


def reader_version(path: Path) -> int:
    """0 for a file that no reader takes."""
    known = _FORMATS.get(suffix_of(path) or ".txt")
    return known.version if known else 0


def refuse_early(path: Path) -> None:
    """Raise `UnreadableFileError` if the name or size already rules the file out."""
    known = format_of(path)
    try:
        status = path.stat()
    except OSError as error:
        raise inaccessible(error) from error
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableFileError("This isn't an ordinary file. Save a copy of it and add that.")
    refuse_large(known, status.st_size)


def refuse_large(known: Format, size: int) -> None:
    if size > known.most_bytes:
        raise UnreadableFileError(
            f"This {known.name} is too large: the limit is {known.most_bytes // MEGABYTE:,} MB. "
            "Split it into smaller files."
        )


def inaccessible(error: OSError) -> UnavailableFileError:
    return UnavailableFileError(
        f"The file can't be opened ({error.strerror}). Check that it is there, that you may read "
        "it and that no other program has locked it."
    )
