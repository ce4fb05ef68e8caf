"""Words for kinds of document, such as "lease" and "PDF", stemmed from resources/kinds.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache

from citewell import resources
from citewell.core.language import operations, tokens


@dataclass(frozen=True)
class Kinds:
    any: set[str]  # Words that fit any document.
    endings: dict[str, list[str]]  # The file endings that each stands for.
    titles: dict[str, set[str]]  # The other words that each kind may be titled by.

    def __contains__(self, stem: str) -> bool:
        return stem in self.any or stem in self.endings or stem in self.titles


def stems_of(text: str) -> list[str]:
    """Stem a name or a phrase in one way, with "v2" and "2024.md" each as two words."""
    words = operations.words(text.replace("_", " "))
    return [tokens.stem(word) for word in words if word not in tokens.STOP_WORDS]


@lru_cache(maxsize=10_000)
def names_a_kind(word: str) -> bool:
    """Whether a word names a kind of document or of file."""
    return any(stem in known() for stem in stems_of(word))


def is_a_title(word: str) -> bool:
    """Whether a word can title a document, as "agreement" can, and "file" and "PDF" can't."""
    return any(stem in known().titles for stem in stems_of(word))


@cache
def known() -> Kinds:
    stored = tomllib.loads((resources.FOLDER / "kinds.toml").read_text(encoding="utf-8"))
    return Kinds(
        set(stems_of(stored["any"])),
        {stems_of(word)[0]: each.split() for word, each in stored["endings"].items()},
        {stems_of(word)[0]: set(stems_of(each)) for word, each in stored["titles"].items()},
    )
