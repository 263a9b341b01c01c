"""The n-grams of a text that set one author's fingerprint above another's."""

from dataclasses import dataclass

import numpy as np

from stylome.fingerprint.indexing import view_keys
from stylome.fingerprint.postings import VIEWS
from stylome.fingerprint.scorer import Scorer, at_length
from stylome.fingerprint.views import TEXT_VIEWS
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

_MOST_PLACES = 20


@dataclass(frozen=True)
class Token:
    """An n-gram of a text, its part in the score, and its first places in the text's normal form."""

    view: str
    spelling: str
    weight: float
    places: list[tuple[int, int]]


class Gains:
    """What each n-gram of one text adds to the score of the first of a `pair`, less that of the second."""

    def __init__(self, scorer: Scorer, text: Analysis, pair: np.ndarray) -> None:
        self._text, found = text.texts[0], [view.occurrences(text, 0) for view in TEXT_VIEWS]
        uses = np.concatenate([view_keys(own[0], view) for view, own in enumerate(found)])
        self._starts, self._ends = (np.concatenate([own[side] for own in found]) for side in (1, 2))
        self._keys, self._numbers, self._counts = np.unique(uses, return_inverse=True, return_counts=True)
        query = Rows(np.array([0, len(self._keys)]), self._keys, self._counts)
        _, means, weights = scorer.index.matches(query, text.words)
        scales = at_length(scorer.scales[:, :, pair], text.words[0]) / means[0][:, None]
        levels = scorer.index.levels(pair, scorer.index.find(self._keys)[1])
        self._gains = weights * ((levels * scales[self._keys % VIEWS]) @ [1, -1])

    def of_each_use(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each starts, and its share of its n-gram's gain."""
        return self._starts, (self._gains / self._counts)[self._numbers]

    def weightiest(self, sign: int = 1, count: int = 12) -> list[Token]:
        """Those that speak most for the first author or, with a `sign` of -1, for the second."""
        tokens: dict[str, Token] = {}
        for at in np.argsort(-sign * self._gains, kind="stable").tolist():
            if len(tokens) == count or sign * self._gains[at] <= 0:
                break
            view, own = TEXT_VIEWS[self._keys[at] % VIEWS], np.flatnonzero(self._numbers == at)[:_MOST_PLACES]
            spans = list(zip(self._starts[own].tolist(), self._ends[own].tolist(), strict=True))
            spelling = view.label(int(self._keys[at]), self._text[slice(*spans[0])])
            tokens.setdefault(spelling, Token(view.heading, spelling, float(self._gains[at]), spans))
        return list(tokens.values())
