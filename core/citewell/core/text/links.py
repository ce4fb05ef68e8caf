"""The line that gives a link's address. It stands apart, so that the sentence stays as written."""

import re
from urllib.parse import parse_qs, unquote

from citewell.core.text.parts import Block
from citewell.core.text.scripts import tidy

LONGEST_ADDRESS = 500  # Longer ones are for tracking who clicked.

_NO_PLACE = re.compile(r"#|(?:javascript|data|cid|about|blob):|[^.:/\\]*$", re.IGNORECASE)
# Outlook and Google send a click through their own sites, with the real address as a parameter.
_DETOUR = re.compile(
    r"https://(?:[\w.]+\.safelinks\.protection\.outlook\.com/|www\.google\.com/url)\?(.*)"
)
_UNTYPED = re.compile(r"^(?:https?://|mailto:|tel:)?(?:www\.)?|/$")
_FIELD = re.compile(
    r'\s*HYPERLINK\s+(?:\\[hn]\s+)*(?:"([^"]*)"|([^\s\\]\S*))(?:.*\\l\s+"([^"]*)")?'
)


def link_block(words: str, address: str, row: str = "") -> Block:
    """Return a block with no text if the words already give the address, or it leads nowhere.

    `row` is the label of the table's row that the link is in.
    """
    words, address = tidy(words), tidy(address)
    if detour := _DETOUR.match(address):
        parameters = parse_qs(detour[1])
        address = (parameters.get("url") or parameters.get("q") or [address])[0]
    address = re.sub(r"^mailto:([^?]*).*", r"\1", address, flags=re.IGNORECASE)
    is_shown = _UNTYPED.sub("", unquote(address).lower()) in unquote(words).lower()
    if not words or is_shown or _NO_PLACE.match(address) or len(address) > LONGEST_ADDRESS:
        return Block("")
    about = f"{words} ({row})" if row and words not in row else words
    return Block(f"Link to {about}: {address}")


def field_address(code: str) -> str:
    """Return the address in the code of a Word or RTF field, or "" if it links to none outside."""
    if not (field := _FIELD.match(code)):
        return ""
    address = (field[1] or field[2] or "").replace("\\\\", "\\")
    return f"{address}#{field[3]}" if address and field[3] else address
