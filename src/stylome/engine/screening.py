"""Texts that cannot be weighed, with the reason in words: too short, not prose, or in another language."""

from collections.abc import Sequence

import numpy as np

from stylome.results import counted
from stylome.text.analysis import Analysis
from stylome.text.language import language_of
from stylome.text.tokens import NUMBER

# For an answer about one text, and for a text among others that together make a case.
FEWEST_WORDS, FEWEST_AMONG_OTHERS = 25, 5
_FEWEST_DISTINCT, _LOOKED_AT_WORDS, _LOOKED_AT_TEXTS = 12, 2000, 8
_MOST_OF_ONE_WORD, _MOST_NUMBERS = 0.5, 0.6


def objection(
    analysis: Analysis, rows: int | range, fewest: int = FEWEST_WORDS, which: str = ""
) -> str | None:
    """What is wrong with a text, or with several taken as one; it completes "The text ...".

    `which` says which of its words were counted, as in " that are not copied".
    """
    rows = range(rows, rows + 1) if isinstance(rows, int) else rows
    tokens = slice(analysis.offsets[rows.start], analysis.offsets[rows.stop])
    kinds = analysis.kinds[tokens]
    words = analysis.hashes[tokens][kinds < NUMBER]
    if not len(words) and not which:
        return "has no words" if any(analysis.texts[rows.start : rows.stop]) else "is empty"
    if len(words) < fewest:
        count = counted(len(words), "word")
        return f"is too short: it has {count}{which}, and under {fewest} is too little text"
    if (1 - _MOST_NUMBERS) * (kinds == NUMBER).sum() > _MOST_NUMBERS * len(words):
        return "is not prose: it is mostly numbers"
    uses = np.unique(words[:: -(-len(words) // _LOOKED_AT_WORDS)], return_counts=True)[1]
    if len(uses) < min(_FEWEST_DISTINCT, len(words) / 2) or uses.max() > max(
        2, _MOST_OF_ONE_WORD * uses.sum()
    ):
        return "is not prose: it only repeats a few words"
    return None


def weighable(analysis: Analysis, fewest: int) -> np.ndarray:
    """bool `(n_texts,)`: those with no objection."""
    return np.array([objection(analysis, row, fewest) is None for row in range(len(analysis))], bool)


def languages_of(texts: Sequence[str]) -> list[str]:
    """The languages found in one writer's texts, the commonest first; none where they cannot be told.

    A lone text is also judged by its halves, since one look can mistake slang or verse for a neighbour.
    """
    looks = list(texts[:: -(-len(texts) // _LOOKED_AT_TEXTS) or 1])
    if len(texts) == 1:
        middle = len(texts[0]) // 2
        looks += [texts[0][:middle], texts[0][middle:]]
    found = [language for text in looks if (language := language_of(text))]
    if not found and len(texts) > 1:  # Texts too short to tell may be long enough together.
        return languages_of([" ".join(looks)])
    return sorted(dict.fromkeys(found), key=found.count, reverse=True)


def agree(languages: Sequence[str], others: Sequence[str]) -> bool:
    """Whether two lists from `languages_of` may be one language."""
    return not languages or not others or not set(languages).isdisjoint(others)
