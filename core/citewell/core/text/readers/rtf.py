"""Rich Text Format, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citewell.core.text.extras import Extras
from citewell.core.text.links import field_address
from citewell.core.text.parts import Block, Omissions, Part, Picture, Source, comment
from citewell.core.text.readers import plain
from citewell.core.text.readers.rtf_story import Story
from citewell.core.text.readers.rtf_tokens import Word, code_page, tokens
from citewell.core.text.runs import PLAIN, TICKED, UNTICKED, Run, Style
from citewell.core.text.symbols import symbol_font

_CHARACTERS = {"line": "\n", "tab": " ", "nestcell": " ", "~": " ", "_": "-", "bullet": "•"}
_CHARACTERS |= {"emdash": "—", "endash": "–", "emspace": " ", "enspace": " ", "qmspace": " "}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
_SHIFTS = {"super": 1, "up": 1, "sub": -1, "dn": -1, "nosupersub": 0}
_LEAST_SHIFT = 4  # In half points. Less only lines text up.
_ASIDES = {"footnote", "annotation", "shptxt", "dptxbxtext"}
_SETTINGS = {"fonttbl", "fldinst", "ffl", "atnauthor"}  # Groups whose text says how to read.
_SETTINGS |= {"sp", "pict"}  # A shape's settings, which may hold a picture, and a picture's bytes.
# These groups are marked as optional, but they hold the ones above.
_TRANSPARENT = {"shpinst", "do", "formfield", "shppict"}
_UNREAD = {"colortbl", "stylesheet", "info", "listtable", "shprslt", "nonesttables", "xe", "tc"}
_UNREAD |= {"nonshppict"}  # A second copy of a picture, for older programs.
_OMITTED = {"objdata": "embedded objects", "mmath": "equations"}
_OMITTED |= {f"{at}{pages}": f"{at}s" for at in ("header", "footer") for pages in ("", *"lrf")}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d+) .*?\\f "([^"]+)"')
_UNSET = 25  # The result of a form's field that still has its default.


def read(source: Source) -> Iterator[Part]:
    data = source.read_bytes()
    if b"{\\rtf" not in data[:100]:
        yield from plain.read(source)  # Word opens plain text under this name too.
        return
    omissions = Omissions()
    yield from rtf_blocks(data, omissions)
    yield omissions


def rtf_blocks(data: bytes, omissions: Omissions) -> Iterator[Block]:
    document = _Document(omissions)
    for token in tokens(data[data.find(b"{\\rtf") :]):
        document.take(token)
        if document.body.blocks:
            yield from document.body.blocks
            document.body.blocks.clear()
        if not document.groups:
            break
    yield from document.body.finished()


class _Group(NamedTuple):
    """What holds until the group's closing brace."""

    story: Story | None  # None where nothing is read.
    role: str = ""  # The word that opened an aside, a setting or a marker.
    style: Style = PLAIN
    font: int | None = None
    stand_ins: int = 1  # How many bytes follow a Unicode character, for older programs.


class _Document:
    def __init__(self, omissions: Omissions) -> None:
        self.body = Story(Extras(omissions))
        self.groups: list[_Group] = []
        self._omissions = omissions
        self._encodings: dict[int | None, str] = {None: "cp1252"}  # By font.
        self._symbol_fonts: dict[int | None, str] = {}
        self._settings: dict[str, list[str]] = {}
        # The default font, and the latest field's or picture's settings.
        self._numbers: dict[str, int] = {}
        self._is_drawn = False  # The latest field is read from its code, and not its result.
        self._address = ""  # Where the latest field links to.
        self._is_optional, self._skipped = False, 0

    def take(self, token: Word | bytes) -> None:
        skipped, self._skipped = self._skipped, 0
        if token == Word("{"):
            self.groups.append(self.groups[-1] if self.groups else _Group(self.body))
            return
        group = self.groups[-1]
        if token == Word("}"):
            self.groups.pop()
            if self.groups and group.story and group.role != self.groups[-1].role:
                self._close(group.role, group.story)
        elif group.story is None:
            return
        elif isinstance(token, bytes):
            encoding = self._encodings.get(self._font(), self._encodings[None])
            self._write(token[skipped:].decode(encoding, "replace"))
        else:
            is_optional, self._is_optional = self._is_optional, token.name == "*"
            self.groups[-1] = self._opened(token, group, is_optional) or _formatted(token, group)
            self._obey(token, group.story)

    def _opened(self, word: Word, group: _Group, is_optional: bool) -> _Group | None:
        """The group, if the word says that it isn't running text."""
        if word.name in _ASIDES:
            return _Group(
                Story(Extras(self._omissions)), word.name, PLAIN, group.font, group.stand_ins
            )
        if word.name in _SETTINGS:
            self._settings.setdefault(word.name, []).append("")
            return group._replace(role=word.name)
        if word.name in ("listtext", "pntext"):  # An item's marker, whose settings are its own.
            return group._replace(role=word.name)
        if word.name in _OMITTED:
            self._omissions.add(_OMITTED[word.name])
        is_unknown = is_optional and word.name not in _TRANSPARENT
        is_unread = is_unknown or word.name in _OMITTED or word.name in _UNREAD
        return group._replace(story=None) if is_unread else None

    def _obey(self, word: Word, story: Story) -> None:
        group = self.groups[-1]
        if word.name == "u":
            self._write(chr((word.number or 0) % 0x10000))
            self._skipped = group.stand_ins
        elif word.name in _CHARACTERS:
            self._write(_CHARACTERS[word.name])
        elif encoding := code_page(word):
            self._encodings[group.font if group.role == "fonttbl" else None] = encoding
        elif word.name in ("deff", "ffres", "ffdefres") or group.role == "pict":
            self._numbers[word.name] = word.number or 0
        elif not group.role or group.role in _ASIDES:
            story.take(word)
        if word.name == "fldrslt":
            style = group.style._replace(link=self._address or group.style.link)
            self.groups[-1] = group._replace(story=None if self._is_drawn else story, style=style)

    def _font(self) -> int | None:
        own = self.groups[-1].font
        return self._numbers.get("deff") if own is None else own

    def _write(self, text: str) -> None:
        group = self.groups[-1]
        if group.role == "fonttbl":
            if font := symbol_font(text):
                self._symbol_fonts[group.font] = font
        elif group.role in _SETTINGS:
            self._settings[group.role][-1] += text
        elif group.story:
            font = self._symbol_fonts.get(self._font(), "")
            group.story.runs.append(
                (text, group.style._replace(font=font) if font else group.style)
            )

    def _close(self, role: str, story: Story) -> None:
        outer = self.groups[-1]
        if role == "pict":
            picture = self._picture()
            if not (outer.style.hidden or outer.style.deleted):
                story.extras.add_picture(picture)
        if role == "annotation":
            author = self._settings.pop("atnauthor", [""])[-1]
            blocks = [comment(author, " ".join(block.text for block in story.finished()))]
        else:
            is_shown = role in _ASIDES and not (outer.style.hidden or outer.style.deleted)
            blocks = story.finished() if is_shown else []
        if outer.story:
            outer.story.asides += blocks
            if role == "fldinst":
                outer.story.runs.append(run := self._field(outer.style))
                self._is_drawn = bool(run[0])

    def _picture(self) -> Picture:
        """Build the picture just read. Sizes are in twentieths of a point, and scales in %."""
        own = {key: self._numbers.pop(key) for key in list(self._numbers) if key.startswith("pic")}
        try:
            content = bytes.fromhex(self._settings.pop("pict", [""])[-1])
        except ValueError:
            content = b""
        width, height = own.get("picwgoal", 0), own.get("pichgoal", 0)
        if not (width and height):
            return Picture(content)
        size = width * own.get("picscalex", 100) / 2000, height * own.get("picscaley", 100) / 2000
        sides = zip("ltrb", (width, height) * 2, strict=True)
        return Picture(content, size, tuple(own.get(f"piccrop{at}", 0) / n for at, n in sides))

    def _field(self, style: Style) -> Run:
        """The symbol, box or choice that a field shows, if it is of such a kind."""
        code, entries = self._settings.pop("fldinst", [""])[-1], self._settings.pop("ffl", [])
        result, default = self._numbers.pop("ffres", _UNSET), self._numbers.pop("ffdefres", 0)
        chosen = default if result == _UNSET else result
        self._address = field_address(code)
        if symbol := _SYMBOL_FIELD.match(code):
            return chr(int(symbol[1])), style._replace(font=symbol_font(symbol[2]))
        if "FORMCHECKBOX" in code:
            return TICKED if chosen else UNTICKED, style
        return "".join(entries[chosen : chosen + 1]), style


def _formatted(word: Word, group: _Group) -> _Group:
    name, number = word
    if name in ("strike", "striked"):
        return group._replace(style=group.style._replace(struck=number != 0))
    if name == "v":
        return group._replace(style=group.style._replace(hidden=number != 0))
    if name == "deleted":
        return group._replace(style=group.style._replace(deleted=number != 0))
    if name in _SHIFTS:
        least = _LEAST_SHIFT if name in ("up", "dn") else 1
        shift = _SHIFTS[name] if number is None or number >= least else 0
        return group._replace(style=group.style._replace(shift=shift))
    if name == "plain":
        return group._replace(style=Style(link=group.style.link), font=None)
    if name == "f":
        return group._replace(font=number)
    return group._replace(stand_ins=number or 0) if name == "uc" else group
