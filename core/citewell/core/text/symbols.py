"""What the codes of symbol fonts look like. In Symbol, "m" is drawn as "μ"."""

import re

PRIVATE_CODES = re.compile("([\uf020-\uf0ff]+)")

_PRIVATE = 0xF000  # Windows moves a symbol font's codes up by this, into the private use area.
_NAME = re.compile(r"(?:[A-Z]{6}\+)?(symbol(?=mt\b|\b)|wingdings ?[23]?|webdings)", re.IGNORECASE)
# Adobe's Symbol encoding, from 0x20 and from 0xA0.
_SYMBOL_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = (
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"
    "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)


def _ornaments(codes: str, glyphs: str) -> dict[int, str]:
    """Of a picture font, only the boxes, ticks, arrows and faces say anything."""
    return dict.fromkeys(range(0x21, 0x100), "•") | dict(
        zip(map(ord, f" {codes}"), f" {glyphs}", strict=True)
    )


_GLYPHS: dict[str, dict[int, str]] = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)),
    "wingdings": _ornaments("opqr¨xýþûüßàáâçèJKL(*", "☐☐☐☐☐☒☒☑✗✓←→↑↓←→☺😐☹☎✉"),
    "wingdings2": _ornaments("£*OPQRST", "☐☐✗✓☒☑☒☒"),
    "wingdings3": _ornaments("", ""),
    "webdings": _ornaments("acr", "✓☐✗"),
}
_TABLES = {
    font: {code + shift: glyph for code, glyph in glyphs.items() for shift in (0, _PRIVATE)}
    for font, glyphs in _GLYPHS.items()
}


def symbol_font(name: str) -> str:
    """The font's key if it is a symbol font, or else ""."""
    match = _NAME.match(name.strip("\"' "))
    return match[1].lower().replace(" ", "") if match else ""


def as_drawn(text: str, font: str) -> str:
    """`font` is a key that `symbol_font` gave."""
    return text.translate(_TABLES[font])
