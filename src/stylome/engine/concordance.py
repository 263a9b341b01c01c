"""Texts indexed by word and mark, and the word sequences that they share (n-gram tracing).

N-gram tracing is from Grieve et al. (2019), "Attributing the Bixby Letter using n-gram tracing".
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stylome.engine.copies import SHORTEST_PASSAGE
from stylome.engine.evidence import Line
from stylome.features.measures.emoticons import Emoticons
from stylome.features.measures.punctuation import Punctuation
from stylome.features.measures.slips import Slips
from stylome.features.measures.typography import Typography
from stylome.features.tally import Found
from stylome.text import boundaries, tokens
from stylome.text.analysis import Analysis
from stylome.text.vocabulary import Vocabulary

_TALLIES = (Punctuation(), Typography(), Slips(), Emoticons())
LOWER_I = "“i” in lower case"
MARKS = [*(name for tally in _TALLIES for name in tally.names), LOWER_I]
_WIDEST_GAP, _CONTEXT, _LONGEST_MATCH = 4, 40, 200
_SIEVE = 1 << 18
_SPACES = re.compile(r"\s+")


class Concordance:
    """Some texts, with their `names` and, if several people wrote them, the number of each one's writer."""

    def __init__(self, analysis: Analysis, names: Sequence[str], writers: np.ndarray | None = None) -> None:
        self.analysis, self.names = analysis, names
        self.writers = np.zeros(len(analysis), np.int64) if writers is None else writers
        self.tokens = at = np.flatnonzero(analysis.is_word)
        self.vocabulary, columns = Vocabulary.of(analysis.hashes[at])
        self.words = Found.at(analysis, at, columns)
        # A phrase ends with its sentence, and where a copied passage was blanked.
        sentences = np.append(0, np.cumsum(analysis.flags & boundaries.SENTENCE > 0, dtype=np.int32))[at]
        self.continues = np.zeros(len(at), bool)
        self.continues[:-1] = (np.diff(sentences) == 0) & (np.diff(self.words.texts) == 0)
        self.continues[:-1] &= self.words.starts[1:] - self.words.ends[:-1] <= _WIDEST_GAP

    @cached_property
    def marks(self) -> Found:
        """Values are places in `MARKS`."""
        analysis, parts, first = self.analysis, [], 0
        for tally in _TALLIES:
            found = tally.find(analysis)
            parts.append(found._replace(values=found.values + first))
            first += len(tally.names)
        lower = np.flatnonzero(
            (analysis.hashes == tokens.token_hashes("i")[0]) & (analysis.kinds == tokens.LOWER_WORD)
        )
        return Found.joined([*parts, Found.at(analysis, lower, np.full(len(lower), first))])

    def located(self, at: np.ndarray, size: int) -> Found:
        """The sequences of `size` words from the words `at`; with a size of 0, the marks `at`."""
        found = self.words if size else self.marks
        return Found(found.texts[at], at, found.starts[at], found.ends[at + max(size, 1) - 1])

    def line(self, row: int, start: int, end: int) -> Line:
        """A place, with the whole words that stand near it on either side."""
        text, end = self.analysis.texts[row], min(end, start + _LONGEST_MATCH)
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if start > _CONTEXT:
            before = "…" + before.split(" ", 1)[-1]
        if end + _CONTEXT < len(text):
            after = after.rsplit(" ", 1)[0] + "…"
        return Line(
            self.names[row], start, *(_SPACES.sub(" ", one) for one in (before, text[start:end], after))
        )


@dataclass(frozen=True)
class Side:
    """The texts `rows` (a mask) of a concordance."""

    concordance: Concordance
    rows: np.ndarray

    @classmethod
    def of(cls, concordance: Concordance, without: Collection[int] = ()) -> "Side":
        """All but some writers."""
        return cls(concordance, ~np.isin(concordance.writers, list(without)))

    @cached_property
    def sizes(self) -> np.ndarray:
        """The words of each text that has any."""
        words = self.concordance.analysis.words
        return words[self.rows & (words > 0)]

    @cached_property
    def writers(self) -> int:
        return len(np.unique(self.concordance.writers[self.rows & (self.concordance.analysis.words > 0)]))


class Hits(NamedTuple):
    """Each use of an item: the word or mark where it begins, and the item's number."""

    at: np.ndarray
    items: np.ndarray


@dataclass(eq=False)
class Level:
    """`count` items of `size` words, or marks if that is 0, and their uses on each side."""

    size: int
    count: int
    hits: list[Hits]

    @cached_property
    def totals(self) -> np.ndarray:
        """`(n_sides, count)`."""
        return np.array([np.bincount(own.items, minlength=self.count) for own in self.hits])


def levels_of(sides: Sequence[Side]) -> Iterator[Level]:
    """The marks, the words of the first two sides, and then ever longer sequences that those two share."""
    marks = [side.concordance.marks for side in sides]
    kept = [np.flatnonzero(side.rows[own.texts]) for side, own in zip(sides, marks, strict=True)]
    yield Level(0, len(MARKS), [Hits(at, own.values[at]) for at, own in zip(kept, marks, strict=True)])

    vocabulary = Vocabulary.of(np.concatenate([side.concordance.vocabulary.keys for side in sides[:2]]))[0]
    words, hits = [], []
    for side in sides:
        own = side.concordance
        words.append(numbers := vocabulary.columns(own.vocabulary.keys)[own.words.values])
        at = np.flatnonzero((numbers >= 0) & np.repeat(side.rows, own.analysis.words))
        hits.append(Hits(at, numbers[at]))
    level = Level(1, len(vocabulary), hits)
    while level.count and level.size < SHORTEST_PASSAGE:
        yield level
        level = _longer(level, sides, words, len(vocabulary))


def _longer(level: Level, sides: Sequence[Side], words: list[np.ndarray], base: int) -> Level:
    """A sequence is numbered by its shorter one and its last word, so no two are ever confused."""
    keyed, is_shared = [], level.totals[:2].min(axis=0) > 0
    for side, numbers, (at, items) in zip(sides, words, level.hits, strict=True):
        goes_on = np.flatnonzero(is_shared[items] & side.concordance.continues[at + (level.size - 1)])
        at = at[goes_on]
        keyed.append((at, items[goes_on].astype(np.int64) * (base + 1) + (numbers[at + level.size] + 1)))
    shared = np.intersect1d(_distinct(keyed[0][1]), _distinct(keyed[1][1]), assume_unique=True)
    # Most keys are not shared, and a table turns them away faster than a search.
    sieve, hits = np.zeros(_SIEVE, bool), []
    sieve[shared & (_SIEVE - 1)] = True
    for at, keys in keyed:
        likely = np.flatnonzero(sieve[keys & (_SIEVE - 1)])
        items = np.searchsorted(shared, keys[likely]).clip(max=len(shared) - 1)
        found = shared[items] == keys[likely]
        hits.append(Hits(at[likely[found]], items[found]))
    return Level(level.size + 1, len(shared), hits)


def _distinct(keys: np.ndarray) -> np.ndarray:
    """As `np.unique`, whose hashing is several times slower than sorting."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) > 0]


def spread(level: Level, side: int, concordance: Concordance) -> np.ndarray:
    """For each item, how many of that side's texts have it."""
    at, items = level.hits[side]
    texts, count = concordance.located(at, level.size).texts, len(concordance.names)
    return np.bincount(_distinct(items.astype(np.int64) * count + texts) // count, minlength=level.count)
