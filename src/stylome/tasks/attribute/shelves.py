"""Where the known texts of many authors are kept, and the search for copies in all of them."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from stylome.corpus import Corpus
from stylome.engine.copies import Passage, ShingleIndex, Uncopied
from stylome.engine.repeats import with_reworded
from stylome.fingerprint.scorer import Match, Scorer, best_first
from stylome.text.analysis import Analysis, analyse

_CHARACTERS_A_WORD = 6
_SEARCHED_AUTHORS, _SEARCHED_WORDS, _KEPT_AUTHORS = 3, 5_000_000, 64


class Shelf(Protocol):
    def documents(self, names: list[Any], words: int) -> Corpus:
        """About `words` words of each of these authors."""


class MemoryShelf:
    """Known texts, sorted by author, for a shortlist that has no library."""

    def __init__(self, known: Corpus, groups: np.ndarray) -> None:
        self.ids, self.texts, self.authors, self.groups = known.ids, known.texts, known.authors, groups

    def documents(self, names: list[Any], words: int) -> Corpus:
        rows: list[int] = []
        for name in names:
            own = range(bisect_left(self.authors, name), bisect_right(self.authors, name))  # type: ignore[type-var]
            lengths = np.cumsum([len(self.texts[row]) for row in own])
            rows += own[:: -(-lengths[-1] // (_CHARACTERS_A_WORD * words)) or 1]
        texts = [self.texts[row][: _CHARACTERS_A_WORD * words] for row in rows]
        ids, authors = [self.ids[row] for row in rows], [self.authors[row] for row in rows]
        return Corpus(ids, texts, authors, {"group": self.groups[rows].tolist()})


class CopyFinder:
    """Searches all that the best matching authors wrote, since a model sees only a sample of it."""

    def __init__(self, scorer: Scorer, shelf: Shelf) -> None:
        self._scorer = scorer

        @lru_cache(_KEPT_AUTHORS)
        def indexed(number: int) -> tuple[ShingleIndex, Corpus]:
            known = shelf.documents([scorer.authors[number]], _SEARCHED_WORDS)
            return ShingleIndex(analyse(known.texts), np.zeros(len(known), np.int64)), known

        self._indexed = indexed

    def matched(self, text: Analysis) -> tuple[Uncopied, Match]:
        """Of one text, less what is copied: a pasted passage would draw its other holders to the top."""
        match = self._scorer.match(text)
        texts = self.uncopied(text, match.scores[None])
        return texts, match if texts.rest is text else self._scorer.match(texts.rest)

    def uncopied(self, whole: Analysis, scores: np.ndarray | None = None) -> Uncopied:
        """`scores` are the texts' fingerprint scores, if those are at hand."""
        passages: list[Passage] = []
        names: list[str] = []
        texts: list[str] = []
        for row, own in enumerate(self._scorer.scores(whole) if scores is None else scores):
            text = whole.alone(row)
            for shingles, known in map(self._indexed, best_first(own, _SEARCHED_AUTHORS).tolist()):
                if found := shingles.found_in(text):
                    passages += [replace(one, text=row, source=len(names) + one.source) for one in found]
                    names += known.ids
                    texts += known.texts
        return Uncopied.of(whole, with_reworded(whole, passages, texts), names)
