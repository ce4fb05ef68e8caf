"""The number of a clause or a list's item, in each of the series that documents count in."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщыэюя")
_ALPHABETS_BY_START = {letters[0]: letters for letters in _ALPHABETS}
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_WORDS = dict(zip((*range(1, 20), *range(20, 100, 10)), _CARDINALS.split(), strict=True))
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_IRREGULAR |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_CHINESE = ("", *"一二三四五六七八九")


def numeral(count: int, like: str) -> str:
    """Write a count in the series that starts with `like`, such as "a", "I", "01" or "First".

    A count that the series can't show, or a series that isn't known, gives plain digits.
    """
    start, text = like.lower(), str(count)
    if start in _ALPHABETS_BY_START and 0 < count < 1000:
        letters = _ALPHABETS_BY_START[start]
        text = letters[(count - 1) % len(letters)] * ((count - 1) // len(letters) + 1)
    elif start == "i" and 0 < count < 4000:
        text = _roman(count)
    elif start.isdecimal():
        text = text.zfill(len(start))
    elif start == "1st":
        is_teen = count % 100 in (11, 12, 13)
        text += "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    elif start in ("one", "first") and 0 < count < 100:
        text = _in_words(count, is_ordinal=start == "first").capitalize()
    elif start == "一" and 0 < count < 100:
        tens, units = divmod(count, 10)
        text = f"{_CHINESE[tens] if tens > 1 else ''}{'十' if tens else ''}{_CHINESE[units]}"
    elif start == "①" and 0 < count <= 20:
        text = chr(ord(start) + count - 1)
    return text.upper() if like.isupper() else text


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text


def _in_words(count: int, *, is_ordinal: bool) -> str:
    words = [_WORDS[count]] if count in _WORDS else [_WORDS[count // 10 * 10], _WORDS[count % 10]]
    if is_ordinal:
        words[-1] = _IRREGULAR.get(words[-1]) or f"{words[-1].replace('ty', 'tie')}th"
    return "-".join(words)
