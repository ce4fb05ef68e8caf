"""The text that stands at an address in a document: on a page, or in a numbered clause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from citewell.core.language import addresses
from citewell.core.records.documents import Passage
from citewell.core.records.scopes import Address
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span

Number = tuple[str, ...]

_MOST_ALIKE = 3  # Parts with one number that are shown.


@dataclass(frozen=True)
class Located:
    lines: Sequence[Span]
    remark: str = ""  # What else the address could have meant.


def find(passages: Sequence[Passage], address: Address) -> Located | None:
    """Look through one document's passages, which are in their order."""
    return (_pages if address.kind == "page" else _clause)(passages, address)


def _pages(passages: Sequence[Passage], address: Address) -> Located | None:
    """Pages are counted from the file's first, as a viewer counts them. Only where the file has
    too few are they taken by their printed numbers."""
    last = max((each.source.page or 0 for each in passages), default=0)
    first, final = (last if each == addresses.LAST else int(each) for each in address.numbers)
    counted = [e for e in passages if e.source.page and first <= e.source.page <= final]
    printed = [
        each
        for each in passages
        if (label := each.source.page_label or "").isdecimal() and first <= int(label) <= final
    ]
    if not (found := counted if first <= last else printed):
        return None
    remark = ""
    if printed and printed != found and addresses.LAST not in address.numbers:
        shown, page = printed[0].source.page_label, printed[0].source.page
        remark = f"Pages count from the file's first. The one printed as {shown} is page {page}."
    return Located(list(spans.lines(found)), remark)


def _clause(passages: Sequence[Passage], address: Address) -> Located | None:
    """A sub-clause comes with its lead-in, without which it may say the opposite."""
    lines = list(spans.lines(each for each in passages if not each.source.listing))
    wanted = tuple(map(addresses.value, address.numbers))
    numbered = list(_numbered(lines))

    def is_inside(place: int) -> bool:
        label, number = numbered[place]
        is_named = label == address.label or (address.label == "chapter" and not label)
        return is_named and tuple(map(addresses.value, number[: len(wanted)])) == wanted

    runs = [list(run) for inside, run in groupby(range(len(lines)), is_inside) if inside]
    if not runs:
        return None
    # A table of contents, or a list's own numbers, may have the same number as a section.
    runs = [run for run in runs if _says_more(lines, run)] or runs
    runs = [run for run in runs if lines[run[0]].is_heading] or runs
    found = []
    for run in runs[:_MOST_ALIKE]:
        label, number = numbered[run[0]]
        above = (n for n in range(run[0]) if numbered[n] == (label, number[:-1]) and number[1:])
        lead = [lines[n] for n in above][-1:]
        found += [*filter(_leads_up, lead), *(lines[n] for n in run)]
    remark = f"The document has {len(runs):,} parts with this number."
    return Located(found, remark * (len(runs) > 1))


def _says_more(lines: Sequence[Span], run: Sequence[int]) -> bool:
    return len(run) > 1 or lines[run[0]].text.endswith((".", ";"))


def _leads_up(line: Span) -> bool:
    return not line.is_heading and not line.text.endswith(".")


def _numbered(lines: Sequence[Span]) -> Iterator[tuple[str, Number]]:
    """Give each line the label and the whole number of the clause that it stands in."""
    label, base, items = "", Number(), list[str]()  # As "", ("4", "2") and ["b", "iii"].
    heading, fixed = None, Number()  # The numbered heading in force, and its number.
    for line in lines:
        if heading and heading not in line.passage.source.headings:
            label, base, items, heading, fixed = "", (), [], None, ()
        own_label, number = addresses.opening(line.text) or ("", ())
        is_worded = line.text[0].isalpha() and line.text[:4].isalpha()
        if line.is_heading and number and not (heading and _is_item(line, number, is_worded)):
            label, base, items, heading, fixed = own_label, number, [], line.text, number
        elif own_label or (number and not _is_item(line, number, is_worded)):
            if own_label or number[: len(fixed)] == fixed != number or not (fixed or label):
                label, base, items = own_label, number, []
            elif (
                label and not heading
            ):  # The clauses of a chapter may be numbered straight through.
                label, base, items = "", number, []
            else:  # A list under a numbered heading.
                base, items = (*fixed, *number), []
        elif number:
            items = _with_item(items, number[0]) + list(number[1:])
        yield label, (*base, *items)


def _is_item(line: Span, number: Number, is_worded: bool) -> bool:
    """Whether it is numbered within its clause, as "(b)" and "ii." are, and "IV." isn't."""
    is_numeral = line.text[0].isupper() and addresses.value(number[0]).isdigit()
    return line.text[0] == "(" or not (number[0].isdigit() or is_worded or is_numeral)


def _with_item(items: Sequence[str], item: str) -> list[str]:
    """Put an item in the place of the one that it follows, so "(i)" after "(h)" is a letter."""
    for depth in reversed(range(len(items))):
        if _follows(item, items[depth]):
            return [*items[:depth], item]
    is_first = item in ("a", "i", "1")
    return [*items, item] if is_first and item not in items[:1] else [item]


def _follows(item: str, before: str) -> bool:
    a, b = addresses.value(before), addresses.value(item)
    by_number = a.isdigit() and b.isdigit() and item.isdigit() == before.isdigit()
    by_letter = len(item) == len(before) == 1 and ord(item) == ord(before) + 1
    return by_letter or (by_number and int(b) == int(a) + 1)
