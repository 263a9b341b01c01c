"""Where word frequencies come from: texts, or a table that was counted elsewhere."""

from itertools import pairwise

import numpy as np

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.tasks.classic.tokens import counts_words, kind_of, stream_of
from stylome.text import ragged
from stylome.text.vocabulary import Vocabulary

# The column that holds a {word: percentage} for each document of a corpus read from a frequency table.
FREQUENCIES = "frequencies"
# The column that marks random samples, whose words stand in no order.
BAG = "bag_of_words"
_SPELT_ALIKE = str.maketrans("'’ς", "^^σ")


def is_tabled(corpus: Corpus) -> bool:
    """Whether the documents are frequencies alone, with no text."""
    return any(isinstance(row, dict) for row in corpus.columns.get(FREQUENCIES, [])[:1])


def is_shuffled(corpus: Corpus) -> bool:
    """Whether any document is a random sample of words."""
    return any(value is True for value in corpus.columns.get(BAG, []))


def counts_of(corpus: Corpus, tokens: str) -> "Counted | Tabled":
    if is_shuffled(corpus) and not counts_words(tokens):
        raise StylomeError(
            f"A random sample is a bag of words, with no {tokens} tokens. Take consecutive samples."
        )
    return Tabled(corpus) if is_tabled(corpus) else Counted(corpus, tokens)


class Counted:
    """The tokens of texts, each distinct one a column."""

    def __init__(self, corpus: Corpus, tokens: str) -> None:
        self.tokens, self._stream = "stylo" if tokens == "w1" else tokens, stream_of(corpus.texts, tokens)
        self._vocabulary, self._columns = Vocabulary.of(self._stream.keys)

    def sequence(self) -> tuple[np.ndarray, np.ndarray]:
        """Every token's column, and the offsets that bound each text's."""
        return self._columns, self._stream.offsets

    def document_frequencies(self) -> np.ndarray:
        """The number of texts that hold each column."""
        counts = np.zeros(len(self._vocabulary), np.int64)
        for first, stop in pairwise(self._stream.offsets):
            counts[self._columns[first:stop]] += 1  # A repeated index counts once.
        return counts

    def commonest(self, count: int, allowed: np.ndarray | bool) -> np.ndarray:
        """Columns by frequency, and then alphabetically."""
        totals = self._vocabulary.counts * allowed
        rivals = np.flatnonzero(totals >= np.sort(totals)[-count:][:1].max(initial=1))
        ranked = sorted(zip((-totals[rivals]).tolist(), self.words(rivals), rivals.tolist(), strict=True))
        return np.array([column for *_, column in ranked[:count]], np.int64)

    def words(self, columns: np.ndarray) -> list[str]:
        # Columns are numbered in order of first appearance, so their running maximum finds each one's.
        firsts = np.searchsorted(np.maximum.accumulate(self._columns), columns.astype(self._columns.dtype))
        return list(map(self._stream.spelling, firsts.tolist()))

    def keys(self, columns: np.ndarray) -> np.ndarray | None:
        return self._vocabulary.keys[columns]

    def columns(self, words: list[str], keys: np.ndarray | None = None) -> np.ndarray:
        """The column of each word; -1 for one that no text has. `keys` spare the search by spelling."""
        if keys is not None:
            return self._vocabulary.columns(keys)
        return _places(words, self.words(np.arange(len(self._vocabulary))))

    def percentages(self, columns: np.ndarray, first: int, stop: int) -> np.ndarray:
        """Rows for the texts first..stop."""
        offsets, width = self._stream.offsets[first : stop + 1], len(columns) + 1
        distinct, places = np.unique(columns, return_inverse=True)
        slots = np.full(len(self._vocabulary) + 1, len(columns))  # The last slot takes all other words.
        slots[distinct] = np.arange(len(distinct))
        cells = ragged.owners(offsets) * np.int64(width) + slots[self._columns[offsets[0] : offsets[-1]]]
        counts = np.bincount(cells, minlength=(len(offsets) - 1) * width).reshape(-1, width)
        return counts[:, places] * (100 / np.maximum(np.diff(offsets), 1))[:, None]


class Tabled:
    """The words of a frequency table, in its order, each a column. They show what `tokens` it counted."""

    def __init__(self, corpus: Corpus) -> None:
        rows = corpus.columns[FREQUENCIES]
        self._words = list(rows[0])
        self.tokens = kind_of(self._words)
        if any(not isinstance(row, dict) or row.keys() != rows[0].keys() for row in rows):
            raise StylomeError("These documents come from different frequency tables. Give one table a set.")
        self._table = np.array([[*map(row.__getitem__, self._words), 0.0] for row in rows])

    def document_frequencies(self) -> np.ndarray:
        return np.count_nonzero(self._table[:, :-1], axis=0)

    def commonest(self, count: int, allowed: np.ndarray | bool) -> np.ndarray:
        return np.flatnonzero(np.broadcast_to(allowed, len(self._words)))[:count]

    def words(self, columns: np.ndarray) -> list[str]:
        return [self._words[column] for column in columns]

    def keys(self, columns: np.ndarray) -> np.ndarray | None:
        return None

    def columns(self, words: list[str], keys: np.ndarray | None = None) -> np.ndarray:
        columns = _places(words, self._words)
        # A table that was cut short says nothing of the words that it lacks.
        if columns.min(initial=0) < 0 and not np.allclose(self._table.sum(axis=1), 100):
            raise StylomeError(
                f"The frequency table has no row for {words[columns.argmin()]!r}. "
                "Make all the tables with one word list, or give the texts."
            )
        return columns

    def percentages(self, columns: np.ndarray, first: int, stop: int) -> np.ndarray:
        return self._table[first:stop, columns]


def _places(words: list[str], among: list[str]) -> np.ndarray:
    """By exact spelling, or else in any case and with any apostrophe."""
    places = {word.lower().translate(_SPELT_ALIKE): at for at, word in enumerate(among)}
    exact = {word: at for at, word in enumerate(among)}
    found = [exact.get(word, places.get(word.lower().translate(_SPELT_ALIKE), -1)) for word in words]
    return np.array(found, np.int64)
