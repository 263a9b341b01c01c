"""How much better some writers' rates of words predict a sample than the whole language's do.

This is the cross-entropy difference by which Moore and Lewis (2010) select text of one domain. It needs no
encoder, so it tells kinds of text apart in languages that the encoder hardly knows.
"""

from functools import lru_cache
from itertools import islice

import numpy as np

from stylome.engine.sampling import Samples
from stylome.features.language import frequencies
from stylome.text import ragged
from stylome.text.analysis import analyse
from stylome.text.ngrams import count_ngrams, ngram_keys
from stylome.text.rows import Rows
from stylome.text.symbols import word_symbols
from stylome.text.vocabulary import Vocabulary

_LISTED_WORDS, UNLISTED_RATE = 15_000, 1e-6
# The writers' counts are smoothed with so many words of the language, and with this share of their own.
_SMOOTHING_WORDS, _SMOOTHING_SHARE = 4000, 0.25
_FURTHEST, _MOST_MEASURED = 3.0, 32


@lru_cache(maxsize=16)
def _rates_in(language: str) -> tuple[Vocabulary, np.ndarray]:
    """The last rate is that of an unlisted word. A language with no list has only that."""
    listed = dict(islice(frequencies(language).items(), _LISTED_WORDS)) or {"": 0.0}
    words = word_symbols(analyse(list(listed)))
    vocabulary, columns = Vocabulary.of(ngram_keys(words.ids, 1))
    rates = np.bincount(columns, np.repeat(list(listed.values()), np.diff(words.offsets)))
    return vocabulary, np.append(rates, UNLISTED_RATE).astype(np.float32)


class WordRates:
    """Of some `writers`. `listed` is the share of their words that the language's list has."""

    def __init__(self, writers: Samples, language: str) -> None:
        self._language = language
        self._counts, self._general = self._counted(writers)
        self._vocabulary, self._columns = Vocabulary.of(self._counts.keys)
        self._words, self._owners = writers.words + 1, ragged.owners(self._counts.offsets)
        self._totals = np.bincount(self._columns, self._counts.values, len(self._vocabulary) + 1)
        self._measured = lru_cache(maxsize=8)(self._of_some)
        self.listed = float(self._counts.values @ (self._general > UNLISTED_RATE) / self._words.sum())

    def gains(self, samples: Samples, allowed: np.ndarray) -> np.ndarray:
        """`(3, n_samples)`, in nats a word: each sample's gain from the writers that it is `allowed`.

        Then the mean and the deviation of those writers' own gains, each from the rest of them.
        """
        counts, general = self._counted(samples)
        columns, found = self._vocabulary.columns(counts.keys), np.empty((3, len(samples)))
        for mask, row in sorted((own.tobytes(), row) for row, own in enumerate(allowed)):
            totals, words, own = self._measured(mask)
            at = slice(*counts.offsets[row : row + 2])
            gain = counts.values[at] @ log_ratios(totals[columns[at]], words, general[at])
            found[:, row] = gain / (samples.words[row] + 1), *own
        return found

    def _of_some(self, mask: bytes) -> tuple[np.ndarray, int, tuple[float, float]]:
        allowed, counts = np.frombuffer(mask, bool), self._counts
        totals, words = self._totals.copy(), self._words[allowed].sum()
        left_out = self._entries(np.flatnonzero(~allowed))[1]
        np.subtract.at(totals, self._columns[left_out], counts.values[left_out].astype(float))
        rows = np.flatnonzero(allowed)
        rows = rows[:: len(rows) // _MOST_MEASURED + 1]
        offsets, at = self._entries(rows)
        ratios = log_ratios(
            totals[self._columns[at]] - counts.values[at],
            words - self._words[self._owners[at]],
            self._general[at],
        )
        gains = ragged.row_sums(counts.values[at] * ratios, offsets) / self._words[rows]
        return totals, words, (gains.mean(), gains.std()) if len(rows) else (0, 0)

    def _entries(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return ragged.ranges(self._counts.offsets[rows], self._counts.offsets[rows + 1])

    def _counted(self, samples: Samples) -> tuple[Rows, np.ndarray]:
        """Counts, with bursts damped, and the language's rate for each."""
        counts = count_ngrams(word_symbols(samples.pieces), 1, 1, samples.offsets)
        general = listed_rates(counts.keys, self._language)
        return damped(counts, general, samples.words), general


def listed_rates(keys: np.ndarray, language: str) -> np.ndarray:
    """The language's rate for each word's key."""
    vocabulary, rates = _rates_in(language)
    return rates[vocabulary.columns(keys)]


def damped(counts: Rows, general: np.ndarray, words: np.ndarray) -> Rows:
    """Beyond what the `general` rates make usual in a text of its `words`, a count grows as its logarithm."""
    usual = 2 * general * np.repeat(words, np.diff(counts.offsets)) + 1
    limits = usual * (1 + np.log(np.maximum(counts.values / usual, 1)))
    return counts.with_values(np.minimum(counts.values, limits))


def log_ratios(counts: np.ndarray, words: np.ndarray | int, general: np.ndarray) -> np.ndarray:
    """Of the smoothed rates of `counts` in so many `words` to the `general` ones."""
    smoothing = _SMOOTHING_WORDS + _SMOOTHING_SHARE * words
    return np.log((counts.clip(0) / general + smoothing) / (words + smoothing)).clip(-_FURTHEST, _FURTHEST)
