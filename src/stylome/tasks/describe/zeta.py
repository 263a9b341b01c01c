"""Craig's Zeta: the words that an author keeps coming back to, and those they do without."""

from dataclasses import dataclass

import numpy as np

from stylome.features.measures.parts import distinct, earlier, plain_word
from stylome.tasks.classic.zeta import Segments, zeta_scores
from stylome.text import ragged, tokens
from stylome.text.analysis import Analysis

_SEGMENTS_EACH, _SHORTEST, _LONGEST = 20, 50, 1000
_LISTED, _LEAST_ZETA = 15, 0.1
_SURE = 15  # Dunning's G-squared, which chance passes for one word in 10,000.
# A word that one or two texts dwell on is their subject, not a habit.
_FEWEST_TEXTS = 3
_COMMONEST = 30


@dataclass(frozen=True)
class Marker:
    """The shares of the author's and the others' segments that hold the word, and their difference."""

    word: str
    zeta: float
    own: float
    others: float


class Zeta:
    """Each author's words, end to end, in segments of `size`. `labels` ascend from 0."""

    def __init__(self, analysis: Analysis, labels: np.ndarray) -> None:
        self.analysis = analysis
        words = np.flatnonzero(analysis.kinds < tokens.NUMBER)
        self.examples, self.columns = distinct(analysis, words)
        self.keys = analysis.hashes[self.examples]
        totals = np.bincount(labels[analysis.owners[words]], minlength=labels[-1] + 1)
        self.offsets = ragged.offsets_of(totals)
        self.size = int(np.clip(np.median(totals) // _SEGMENTS_EACH, _SHORTEST, _LONGEST))
        self.segments, self.words = (
            Segments(self.columns, self.offsets, self.size, self.size),
            np.bincount(labels, analysis.words),
        )
        self.texts = np.bincount(labels)
        text_bounds = np.searchsorted(words, analysis.offsets)
        self.new_in_text = earlier(analysis.hashes[words], text_bounds)[0] < 0
        self.in_texts = np.bincount(self.columns[self.new_in_text], minlength=len(self.keys))
        self.holders = np.bincount(self.segments.columns, minlength=len(self.keys))

    def markers(self, author: int) -> tuple[list[Marker], list[Marker]]:
        """The words that the author prefers, and those avoided."""
        chosen = self.segments.rows == author
        n, m = chosen.sum(), (~chosen).sum()
        if not (n and m):
            return [], []
        span = slice(*self.offsets[author : author + 2])
        held = self.segments.holding(chosen, len(self.keys))
        own, others = held / n, (self.holders - held) / m
        zeta = zeta_scores(own, others)
        large = np.flatnonzero(np.abs(zeta) >= _LEAST_ZETA)
        overall = _log_likelihood(self.holders[large], n + m)
        gain = (
            _log_likelihood(held[large], n) + _log_likelihood(self.holders[large] - held[large], m) - overall
        )
        in_texts = np.bincount(self.columns[span][self.new_in_text[span]], minlength=len(self.keys))
        own_texts = min(_FEWEST_TEXTS, self.texts[author])
        other_texts = min(_FEWEST_TEXTS, self.texts.sum() - self.texts[author])
        spread = np.where(zeta > 0, in_texts >= own_texts, self.in_texts - in_texts >= other_texts)
        sound = large[(2 * gain >= _SURE) & spread[large]]
        order = sound[np.lexsort((self.keys[sound], -np.abs(zeta[sound])))]

        def listed(columns: np.ndarray) -> list[Marker]:
            return [
                Marker(self._word(at), float(zeta[at]), float(own[at]), float(others[at]))
                for at in columns[:_LISTED]
            ]

        return listed(order[zeta[order] > 0]), listed(order[zeta[order] < 0])

    def commonest(self, author: int) -> list[tuple[str, float]]:
        """The author's commonest words, each with its rate per 1,000."""
        own = self.columns[slice(*self.offsets[author : author + 2])]
        counts = np.bincount(own)
        used = np.flatnonzero(counts)
        best = used[np.lexsort((self.keys[used], -counts[used]))[:_COMMONEST]]
        return [(self._word(column), float(1000 * counts[column] / self.words[author])) for column in best]

    def _word(self, column: int) -> str:
        return plain_word(self.analysis, self.examples[column])


def _log_likelihood(held: np.ndarray, segments: int) -> np.ndarray:
    return sum(count * np.log(np.maximum(count, 1) / segments) for count in (held, segments - held))  # type: ignore[return-value]
