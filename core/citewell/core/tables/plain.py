"""A writer's query or arithmetic, in plain words. Code says what it does, and not the writer."""

import re
from collections.abc import Mapping
from decimal import Decimal

from citewell.core.tables import sql
from citewell.core.tables.table import Table

# In order. Names and texts are hidden meanwhile, as ⟨0⟩, ⟨1⟩ and so on.
_PHRASES = [
    (r"\bAS \S+", ""),
    (r"\* 1\.0 ", ""),
    (r"\bSELECT DISTINCT\b", "each different"),
    (r"\bSELECT |\s*\bFROM t\b", ""),
    (r"COUNT\(\*\)", "count of rows"),
    (r"COUNT\(DISTINCT ([^()]*)\)", r"count of different values of \1"),
    (r"COUNT\(([^()]*)\)", r"count of \1"),
    (r"SUM\(([^()]*(?:LIKE|[=<>])[^()]*)\)", r"count of rows where \1"),
    (r"SUM\(([^()]*)\)", r"total of \1"),
    (r"AVG\(([^()]*)\)", r"average of \1"),
    (r"MAX\(([^()]*)\)", r"the largest \1"),
    (r"MIN\(([^()]*)\)", r"the smallest \1"),
    (r"substr\((\S+), 6, 2\)", r"the month of \1"),
    (r"substr\((\S+), 1, \d+\)", r"\1"),
    (r"NOT has_words\((\S+), (\S+?)\)", r"\1 lacks \2"),
    (r"has_words\((\S+), (\S+?)\)", r"\1 has \2"),
    (r" ORDER BY rowid DESC LIMIT 1\b", ", taking the last"),
    (r" ORDER BY rowid(?: ASC)? LIMIT 1\b", ", taking the first"),
    (r" ORDER BY ([^()]*?) DESC LIMIT 1\b", r", taking the one with the largest \1"),
    (r" ORDER BY ([^()]*?)(?: ASC)? LIMIT 1\b", r", taking the one with the smallest \1"),
    (r" ORDER BY\b", ", in order of"),
    (r" DESC\b", " from the largest"),
    (r" ASC\b", ""),
    (r" LIMIT (\d+)", r", taking the first \1"),
    (r" OFFSET (\d+)", r" after skipping \1"),
    (r" GROUP BY\b", ", for each"),
    (r"\bHAVING\b", "with"),
    (r"\bNOT LIKE\b", "lacks"),
    (r"\bLIKE\b", "has"),
    (r"\bIS NOT NULL\b", "isn't empty"),
    (r"\bIS NULL\b", "is empty"),
    (r"\bNOT IN\b", "is none of"),
    (r"\bIN\b", "is one of"),
    (r"\bBETWEEN\b", "is between"),
    (r"\browid\b", "row number"),
    (r" *(?:!=|<>) *", " isn't "),
    (r" *>= *", " is at least "),
    (r" *<= *", " is at most "),
    (r" *> *", " is over "),
    (r" *< *", " is under "),
    (r" *= *", " is "),
    (r" \* ", " × "),
    (r" / ", " ÷ "),
    (r"\b100\.0\b", "100"),
]


def of_query(query: str, table: Table) -> str:
    names = {column.name.lower(): column.name for column in table.columns}
    hidden: list[str] = []

    def hide(token: str) -> str:
        text = sql.unquoted(token)
        if text == token and token.lower() not in names.keys() - {"count", "from", "in", "order"}:
            return token
        hidden.append(f"“{text.strip('%')}”" if token[0] == "'" else names.get(text.lower(), text))
        return f"⟨{len(hidden) - 1}⟩"

    said = sql.each_token(query.replace("⟨", ""), hide)
    for pattern, words in _PHRASES:
        said = re.sub(pattern, words, said, flags=re.IGNORECASE)
    said = re.sub(r"⟨(\d+)⟩", lambda at: hidden[int(at[1])], " ".join(said.lower().split()))
    return said[:1].upper() + said[1:]


def of_arithmetic(expression: str, names: Mapping[Decimal, str]) -> str:
    """Each number that is a cell goes by its row and column."""

    def named(found: re.Match[str]) -> str:
        name = names.get(Decimal(found[1] or found[2]))
        return f"[{name}]" if name else found[0]

    signed = expression.replace("*", "×").replace("/", "÷").replace(" - ", " − ")
    return re.sub(r"\(-(\d+(?:\.\d+)?)\)|(?:(?<![\d)])-)?(\d+(?:\.\d+)?)", named, signed)
