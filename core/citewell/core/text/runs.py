"""Styled runs to text. Every reader comes here, so a figure means the same in each format."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from citewell.core.text.parts import Omissions
from citewell.core.text.symbols import as_drawn


class Style(NamedTuple):
    hidden: bool = False
    deleted: bool = False  # By a tracked change.
    struck: bool = False
    shift: int = 0  # Above 0 if raised, and below if lowered.
    is_note_mark: bool = False  # The format says that it refers to a note.
    font: str = ""  # A symbol font, by its key.
    link: str = ""  # The address that a click on it opens.


Run = tuple[str, Style]
PLAIN = Style()
TICKED, UNTICKED = "☒", "☐"
# Small models have no token for a box, and see all of them alike.
SELECTED, UNSELECTED = "[selected]", "[ ]"

_BOX_WORDS = {"☒": SELECTED, "☑": SELECTED, "☐": UNSELECTED}
_BOX = re.compile(f" ?([{''.join(_BOX_WORDS)}])\ufe0f? ?")
_STRAY_BULLET = re.compile(r"^ *[\uf020-\uf0ff](?!\S)", re.MULTILINE)
_STRAY_SYMBOLS = re.compile(r"(?<![\uf020-\uf0ff])[\uf020-\uf0ff]{1,2}(?![\uf020-\uf0ff])")
_RAISED = str.maketrans(
    "0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_READS_ALIKE = re.compile(r"st|nd|rd|th|er|[eè]me|TM|SM|\[.*\]|\W+")  # Raised or not.
_MARKS = re.compile(r"[\w*†‡§]{1,3}(?: ?[,–-] ?[\w*†‡§]{1,3})*")
_BASE = re.compile(r"(?:(?<![\d.,$£€])(?:10|2)|(?<![^\W\d])[^\W\d]{1,3}|[)\]\s]|^)\Z")
_RUNS_INTO = re.compile(r"\d|[^\W\d]{2}")
_LONGEST_SCRIPT = 16


def shown(runs: Iterable[Run], omissions: Omissions) -> str:
    """The text that is visible and still stands. What was left out is added to `omissions`."""
    standing = [kept for run in runs if (kept := _standing(*run, omissions))]
    if not any(style.shift for _, style in standing):
        return spelt_out("".join(text for text, _ in standing))
    pieces = [
        ("".join(text for text, _ in group), *key)
        for key, group in groupby(standing, lambda run: (run[1].shift, run[1].is_note_mark))
    ]
    has_base = any(text.strip() and not shift for text, shift, _ in pieces)
    texts = [text for text, _, _ in pieces]
    for index, (text, shift, is_note_mark) in enumerate(pieces):
        if shift and has_base and (script := text.strip()):
            before = texts[index - 1][-8:] if index else ""
            after = texts[index + 1] if index + 1 < len(texts) else ""
            if shift > 0:
                texts[index] = text.replace(script, _raised(script, before, after, is_note_mark))
            elif before[-1:].isdigit() or after[:1].isdigit() or not before[-1:].isalpha():
                # After a letter it is left as people type it, and search for it: "CO2".
                texts[index] = text.replace(script, _set_in(script, _LOWERED, "_"))
    return spelt_out("".join(texts))


def spelt_out(text: str) -> str:
    """With boxes in words, and with symbols whose font is unknown as they most likely looked."""
    if text.isascii():
        return text
    text = _STRAY_SYMBOLS.sub(lambda at: as_drawn(at[0], "symbol"), _STRAY_BULLET.sub("•", text))
    return _BOX.sub(lambda box: f" {_BOX_WORDS[box[1]]} ", text)


def _standing(text: str, style: Style, omissions: Omissions) -> Run | None:
    if not (style.hidden or style.deleted or style.struck):
        return (as_drawn(text, style.font) if style.font else text, style) if text else None
    if text.strip():
        kind = "deleted" if style.deleted else "hidden" if style.hidden else "struck-out"
        omissions.add(f"{kind} text")
    # Struck words still take up room, so what stands on either side of them doesn't join up.
    is_gap = not (style.hidden or style.deleted) and any(map(str.isspace, text))
    return (" ", PLAIN) if is_gap else None


def _raised(script: str, before: str, after: str, is_note_mark: bool) -> str:
    """A mark as "[2]" and an exponent as "10⁶". What could be either stands apart: "48 ²"."""
    gap = " " if _RUNS_INTO.match(after) else ""
    if _READS_ALIKE.fullmatch(script):
        return script + gap
    follows_stop = before.endswith(tuple('.,;:!?”’"%'))
    if (is_note_mark or follows_stop or re.search("[*†‡§]", script)) and _MARKS.fullmatch(script):
        return f"[{script}]{gap}"
    is_exponent = _BASE.search(before) or script[0] in "-−–+"
    return f"{'' if is_exponent else ' '}{_set_in(script, _RAISED, '^')}{gap}"


def _set_in(script: str, forms: dict[int, int], sign: str) -> str:
    """In Unicode's small letters and digits where it has them all, or else as "^(1.5)"."""
    if len(script) > _LONGEST_SCRIPT:
        return f" {script} "
    has_forms = all(ord(character) in forms or character == "," for character in script)
    return script.translate(forms) if has_forms else f"{sign}({script})"
