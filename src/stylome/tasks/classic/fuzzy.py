"""Fuzzy fingerprints, as Homem and Carvalho published them."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.fingerprint.membership import MEMBERSHIPS, cumulative, fingerprints
from stylome.fingerprint.published import TOKENS, Overlaps
from stylome.saving import State
from stylome.tasks.classifier import Classifier
from stylome.text import ragged
from stylome.text.analysis import analyse
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows

_BLOCK_CHARACTERS = 1 << 19
_ROUNDING = 1e-3


class FuzzyFingerprint(Classifier):
    """An author is their `k` commonest tokens, each with a membership that falls with its rank.

    A score is the sum, over shared tokens, of the smaller membership, divided by `k`.

    Args:
        tokens: "words", "stylometric" or "4grams".
        k: The number of tokens in a fingerprint.
        membership: "linear", "pareto" or "erfc".

    Example:
        >>> stylome.FuzzyFingerprint(k=1000).fit(texts, authors).predict([letter])
    """

    kind = "fuzzy_fingerprint"
    fingerprints_: Rows

    def __init__(self, tokens: str = "words", k: int = 2500, membership: str = "pareto") -> None:
        self.tokens, self.k, self.membership = tokens, k, membership

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        self._check_options()
        self.fingerprints_ = self._fingerprints(known.texts, ragged.offsets_of(np.bincount(labels)))
        vars(self).pop("_overlaps", None)

    def state(self) -> dict[str, Any]:
        return super().state() | {"fingerprints": self.fingerprints_.state()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._check_options()
        self.fingerprints_ = Rows.restored(
            state.part("fingerprints"), len(self.classes_), -_ROUNDING, 1 + _ROUNDING
        )

    def _check_options(self) -> None:
        for name, value, choices in (
            ("tokens", self.tokens, TOKENS),
            ("membership", self.membership, MEMBERSHIPS),
        ):
            if value not in list(choices):
                raise StylomeError(
                    f"There is no {name} option {value!r}. Choose one of: {', '.join(choices)}."
                )
        if not isinstance(self.k, Integral) or self.k < 1:
            raise StylomeError(f"k is {self.k!r}. Give a whole number of tokens, at least 1.")

    def scores(self, questioned: Corpus) -> np.ndarray:
        prints = self._fingerprints(questioned.texts, np.arange(len(questioned) + 1))
        return self._overlaps.of(prints) / self.k

    @cached_property
    def _overlaps(self) -> Overlaps:
        return Overlaps(self.fingerprints_)

    def _fingerprints(self, texts: Sequence[str], groups: np.ndarray) -> Rows:
        """One for each run of texts that the offsets `groups` bound."""
        read, size = TOKENS[self.tokens]
        bounds = ragged.offsets_of(list(map(len, texts)))[groups]
        # No text has more than three tokens a character, however large k is.
        sums = cumulative(self.membership, self.k, 3 * int(np.diff(bounds).max()))

        def take(block: tuple[int, int]) -> Rows:
            own = groups[block[0] : block[1] + 1]
            counts = count_ngrams(read(analyse(texts[own[0] : own[-1]])), size, size, own - own[0])
            advance(len(counts))
            return fingerprints(counts, sums)

        with progress.stage("Taking fingerprints", len(groups) - 1) as advance:
            return Rows.stacked(parallel.each(take, parallel.blocks(bounds, _BLOCK_CHARACTERS)))
