"""A view's commonest n-grams as named columns."""

import zlib
from typing import Self

import numpy as np

from stylome.features.family import View
from stylome.features.tally import Found, Tally
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.ngrams import ngram_keys
from stylome.text.symbols import Symbols
from stylome.text.vocabulary import Vocabulary

_COLUMNS = 100
_SAMPLE_CHARACTERS = 500_000


class CommonGrams(Tally):
    """Each size of n-gram gets an equal share of the columns."""

    def __init__(self, view: View) -> None:
        self.view = view
        vars(self).update(name=view.name, title=view.title, topical=view.topical, of_file=view.of_file)

    def missing(self, analysis: Analysis) -> str | None:
        return self.view.missing(analysis)

    def fit(self, analysis: Analysis) -> Self:
        sample = _sample(analysis)
        symbols = self.view.fit(sample).symbols(sample)
        texts, sizes = ragged.owners(symbols.offsets), self._sizes()
        keys: dict[str, int] = {}
        for size in sizes:
            every = ngram_keys(symbols.ids, size)
            firsts = np.flatnonzero(texts[: len(every)] == texts[size - 1 :])
            seen, columns = Vocabulary.of(every[firsts])
            examples = np.empty(len(seen), np.int64)
            examples[columns] = firsts
            best = np.lexsort((seen.keys, -seen.counts))[: _COLUMNS // len(sizes)]
            found = _found(symbols, texts, examples[best], size, seen.keys[best])
            for text, key, start, end in zip(*(part.tolist() for part in found), strict=True):
                keys.setdefault(self.view.label(key, sample.texts[text][start:end]), key)
        self.names, self.keys = list(keys), Vocabulary.of(np.array(list(keys.values()), np.uint32))[0]
        return self

    def find(self, analysis: Analysis) -> Found:
        symbols = self.view.symbols(analysis)
        texts, parts = ragged.owners(symbols.offsets), []
        for size in self._sizes():
            columns = self.keys.columns(ngram_keys(symbols.ids, size))
            firsts = np.flatnonzero((columns >= 0) & (texts[: len(columns)] == texts[size - 1 :]))
            parts.append(_found(symbols, texts, firsts, size, columns[firsts]))
        return Found.joined(parts)

    def _sizes(self) -> range:
        return range(self.view.shortest, self.view.longest + 1)


def _found(symbols: Symbols, texts: np.ndarray, firsts: np.ndarray, size: int, values: np.ndarray) -> Found:
    return Found(texts[firsts], values, *symbols.spans(firsts, size))


def _sample(analysis: Analysis) -> Analysis:
    """Enough of the texts to tell what is common, chosen by content so that their order does not matter."""
    order = np.argsort([zlib.crc32(text.encode(errors="replace")) for text in analysis.texts], kind="stable")
    before = ragged.offsets_of(np.diff(analysis.bounds)[order])[:-1]
    return analysis.select(order[before < _SAMPLE_CHARACTERS])
