"""Wording that texts have in common. A pasted passage is no evidence of style."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stylome.jit import kernel
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.ngrams import ngram_keys
from stylome.text.symbols import Symbols, word_symbols
from stylome.text.vocabulary import Vocabulary

_SHINGLE = 8
SHORTEST_PASSAGE = 12
# A word in a script without spaces is a few tokens, and a row of numbers is no passage.
_SHORTEST_CHARACTERS = 50
COPY_SHARE = 0.7


@dataclass(frozen=True)
class Passage:
    """Characters start..end of text `text`, which hold `words` words and recur in known text `source`."""

    text: int
    start: int
    end: int
    words: int
    source: int


class ShingleIndex:
    """Every run of eight words in the known texts."""

    def __init__(self, known: Analysis, authors: np.ndarray) -> None:
        """`authors` numbers the author of each text."""
        words = word_symbols(known)
        texts = ragged.owners(words.offsets)
        self.vocabulary, columns = Vocabulary.of(ngram_keys(words.ids, _SHINGLE))
        self.sources = np.full(len(self.vocabulary), -1, np.int32)
        others = _sources(columns, texts, authors.astype(np.int64), self.sources)
        self._shared = _passages(words, others)
        firsts = self.sources[columns]
        self._repeated = _passages(words, np.where(firsts < texts[: len(firsts)], firsts, -1))

    def shared(self) -> list[Passage]:
        """The passages of known texts that another author has too."""
        return self._shared

    def repeated(self) -> list[Passage]:
        """The passages of known texts that an earlier one has too, whoever wrote it."""
        return self._repeated

    def found_in(self, questioned: Analysis) -> list[Passage]:
        """The passages of other texts that stand in a known one."""
        words = word_symbols(questioned)
        columns = self.vocabulary.columns(ngram_keys(words.ids, _SHINGLE))
        return _passages(
            words, np.where(columns < 0, -1, self.sources[columns]) if len(self.sources) else columns
        )


def copies(analysis: Analysis, passages: list[Passage], share: float = COPY_SHARE) -> dict[int, int]:
    """For each text that is mostly such passages, the known text that gave the most."""
    taken: dict[int, dict[int, int]] = {}
    for passage in passages:
        sources = taken.setdefault(passage.text, {})
        sources[passage.source] = sources.get(passage.source, 0) + passage.words
    return {
        text: max(sources, key=sources.__getitem__)
        for text, sources in taken.items()
        if sum(sources.values()) >= share * analysis.words[text]
    }


def without(analysis: Analysis, passages: list[Passage]) -> Analysis:
    """The texts with those passages blanked, and everything else where it stood."""
    if not passages:
        return analysis
    spans: dict[int, list[tuple[int, int]]] = {}
    for passage in passages:
        spans.setdefault(passage.text, []).append((passage.start, passage.end))
    return analysis.blanked(spans)


@dataclass(eq=False)
class Uncopied:
    """Questioned texts, and as `rest` the same without the passages that known texts have too.

    `shared` has those passages' places. A text in `originals` is mostly a copy of the known text named
    there, and is left whole.
    """

    whole: Analysis
    rest: Analysis
    shared: dict[int, list[tuple[int, int]]]
    originals: dict[int, str]

    @classmethod
    def of(cls, whole: Analysis, passages: list[Passage], names: Sequence[str]) -> "Uncopied":
        """`names` has the name of each source."""
        shared = defaultdict(list)
        for passage in passages:
            shared[passage.text].append((passage.start, passage.end))
        rest = without(whole, passages)
        # Several sources may have one passage, so what is left decides, and not the sum of their words.
        is_copy = rest.words <= (1 - COPY_SHARE) * whole.words
        originals = {text: names[source] for text, source in copies(whole, passages).items() if is_copy[text]}
        if originals:
            rest = without(whole, [passage for passage in passages if passage.text not in originals])
        return cls(whole, rest, dict(shared), originals)

    def select(self, rows: Sequence[int]) -> "Uncopied":
        if len(rows) == len(self.whole):
            return self
        whole = self.whole.wholly(rows)
        return Uncopied(
            whole,
            whole if self.rest is self.whole else self.rest.wholly(rows),
            {at: self.shared[row] for at, row in enumerate(rows) if row in self.shared},
            {at: self.originals[row] for at, row in enumerate(rows) if row in self.originals},
        )


@kernel
def _sources(columns: np.ndarray, texts: np.ndarray, authors: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Fill in each shingle's first text; return for each place a text of another author that has it."""
    rivals = np.full(len(firsts), -1, np.int32)
    for at in range(len(columns)):
        if firsts[columns[at]] < 0:
            firsts[columns[at]] = texts[at]
        elif authors[firsts[columns[at]]] != authors[texts[at]]:
            rivals[columns[at]] = texts[at]
    others = np.full(len(columns), -1, np.int32)
    for at in range(len(columns)):
        if rivals[columns[at]] >= 0:
            is_first = authors[firsts[columns[at]]] == authors[texts[at]]
            others[at] = rivals[columns[at]] if is_first else firsts[columns[at]]
    return others


def _passages(words: Symbols, sources: np.ndarray) -> list[Passage]:
    """Runs of shingles that have a source. Asking for several in a row also rules out hash collisions."""
    texts = ragged.owners(words.offsets)
    found = (sources >= 0) & (texts[: len(sources)] == texts[_SHINGLE - 1 :])
    firsts, stops = np.flatnonzero(np.diff(found, prepend=False, append=False)).reshape(-1, 2).T
    sizes = stops - firsts + _SHINGLE - 1
    starts, ends = words.spans(firsts, sizes)
    kept = (sizes >= SHORTEST_PASSAGE) & (ends - starts >= _SHORTEST_CHARACTERS)
    columns = (texts[firsts], starts, ends, sizes, sources[(firsts + stops) // 2])
    return [Passage(*row) for row in zip(*(column[kept].tolist() for column in columns), strict=True)]
