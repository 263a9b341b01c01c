"""How like the training texts' words a text's are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from stylome.engine.word_rates import UNLISTED_RATE, damped, listed_rates, log_ratios
from stylome.saving import State
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows
from stylome.text.symbols import word_symbols
from stylome.text.vocabulary import Vocabulary

# Words commoner than this say little of a subject.
_COMMON_RATE = 1e-3
_LEAST_COSINE = 0.003


@dataclass(eq=False, repr=False)
class Unigrams:
    """Two signs: the cross-entropy difference from the language, and the mean tf-idf cosine, as a logarithm.

    Each array has a value for each word of the `vocabulary`, and a last one for any other word.
    """

    vocabulary: Vocabulary
    general: np.ndarray  # The language's rates, kept so that judging needs no word list.
    ratios: np.ndarray  # The logarithm of the training texts' rates over those.
    centroid: np.ndarray

    @classmethod
    def fitted(
        cls,
        analysis: Analysis,
        groups: np.ndarray,
        teaches: np.ndarray,
        languages: Sequence[str],
        fewest_groups: int,
    ) -> tuple[Self, np.ndarray]:
        """From the texts marked in `teaches`; with every text's `signs` as if its group had been absent."""
        counts = _counts(analysis)
        seen, columns = Vocabulary.of(counts.keys)
        owners = ragged.owners(counts.offsets)
        uses, places = np.unique(groups[owners] * len(seen) + columns, return_inverse=True)
        frequencies = np.bincount(uses % len(seen))
        known, known_apart = frequencies >= fewest_groups, frequencies[columns] > fewest_groups

        def sums(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """For each word, and for each entry without its own group."""
            of_groups = np.bincount(places, values * teaches[owners])
            totals = np.bincount(uses % len(seen), of_groups)
            return totals, (totals[columns] - of_groups[places]) * known_apart

        general = np.max([listed_rates(seen.keys, language) for language in languages or [""]], axis=0)
        general_apart = np.where(known_apart, general[columns], UNLISTED_RATE)
        counts = damped(counts, general_apart, analysis.words)
        (totals, totals_apart), (centroid, centroid_apart) = map(
            sums, (counts.values, _tf_idf(counts, general_apart))
        )
        words, texts = (np.bincount(groups, teaches * sizes) for sizes in (analysis.words, 1))
        signs = _signs(
            counts,
            general_apart,
            log_ratios(totals_apart, (words.sum() - words)[groups[owners]], general_apart),
            centroid_apart / (texts.sum() - texts).clip(1)[groups[owners]],
        )

        # Sorted, since the order in which words first appear would spell out the first texts.
        kept = np.flatnonzero(known)[np.argsort(seen.keys[known])]
        general = np.append(general[kept], UNLISTED_RATE)
        ratios = log_ratios(np.append(totals[kept], 0), words.sum(), general)
        centroid = np.append(centroid[kept] / texts.sum(), 0)
        return cls(Vocabulary.of(seen.keys[kept])[0], general, ratios, centroid), signs

    def signs(self, analysis: Analysis) -> np.ndarray:
        """`(n_texts, 2)`. Higher is more like the training texts."""
        counts = _counts(analysis)
        columns = self.vocabulary.columns(counts.keys)
        general = self.general[columns]
        counts = damped(counts, general, analysis.words)
        return _signs(counts, general, self.ratios[columns], self.centroid[columns])

    def state(self) -> dict[str, Any]:
        return vars(self) | {"vocabulary": self.vocabulary.keys}

    @classmethod
    def restored(cls, state: State) -> Self:
        vocabulary = Vocabulary.restored(state, "vocabulary")
        size = len(vocabulary) + 1
        return cls(
            vocabulary,
            state.array("general", float, size, low=1e-12),
            state.array("ratios", float, size),
            state.array("centroid", float, size, low=0),
        )


def _counts(analysis: Analysis) -> Rows:
    return count_ngrams(word_symbols(analysis), 1, 1)


def _tf_idf(counts: Rows, general: np.ndarray) -> np.ndarray:
    values = np.log1p(counts.values) * np.log1p(_COMMON_RATE / general)
    return values / np.repeat(np.sqrt(ragged.row_sums(values**2, counts.offsets)), np.diff(counts.offsets))


def _signs(counts: Rows, general: np.ndarray, ratios: np.ndarray, centroid: np.ndarray) -> np.ndarray:
    """The arrays have a value for each entry of `counts`."""
    gains, words, cosines = (
        ragged.row_sums(values, counts.offsets)
        for values in (counts.values * ratios, counts.values, _tf_idf(counts, general) * centroid)
    )
    return np.column_stack([gains / words.clip(1), np.log(cosines + _LEAST_COSINE)])
