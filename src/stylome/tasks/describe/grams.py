"""A view's commonest n-grams as named columns."""

import zlib
from collections.abc import Iterator
from itertools import product
from typing import Any, Self

import numpy as np

from stylome.features.family import View
from stylome.features.tally import Found, Tally, ratio
from stylome.saving import State
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.ngrams import ngram_keys
from stylome.text.symbols import Symbols
from stylome.text.vocabulary import Vocabulary

_COLUMNS = 100
_SAMPLE_TOKENS = 100_000
_PART = 1 << 20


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

    def state(self) -> dict[str, Any]:
        return self.view.state() | {"ngram_names": self.names, "ngram_keys": self.keys.keys}

    def restore(self, state: State) -> None:
        """The view has been restored already."""
        self.names, self.keys = state.get("ngram_names", list[str]), Vocabulary.restored(state, "ngram_keys")
        state.require(len(self.keys) <= len(self.names), "ngram_keys")

    def find(self, analysis: Analysis) -> Found:
        return Found.joined(self._in_parts(analysis))

    def measure(self, analysis: Analysis) -> np.ndarray:
        counts = sum(found.counts(len(analysis), len(self.names)) for found in self._in_parts(analysis))
        return ratio(1000 * np.asarray(counts), analysis.words[:, None])

    def _in_parts(self, analysis: Analysis) -> Iterator[Found]:
        """A long text has several n-grams for each character, which need not be held at once."""
        symbols = self.view.symbols(analysis)
        texts = ragged.owners(symbols.offsets)
        for size, first in product(self._sizes(), range(0, len(texts) + 1, _PART)):
            columns = self.keys.columns(ngram_keys(symbols.ids[first : first + _PART + size - 1], size))
            own = texts[first : first + _PART + size - 1]
            kept = np.flatnonzero((columns >= 0) & (own[: len(columns)] == own[size - 1 :]))
            yield _found(symbols, texts, first + kept, size, columns[kept])

    def _sizes(self) -> range:
        return range(self.view.shortest, self.view.longest + 1)


def _found(symbols: Symbols, texts: np.ndarray, firsts: np.ndarray, size: int, values: np.ndarray) -> Found:
    return Found(texts[firsts], values, *symbols.spans(firsts, size))


def _sample(analysis: Analysis) -> Analysis:
    """Enough of the texts to tell what is common, chosen by content so that their order does not matter."""
    order = np.argsort([zlib.crc32(text.encode(errors="replace")) for text in analysis.texts], kind="stable")
    firsts, lengths = analysis.offsets[order], np.diff(analysis.offsets)[order]
    lengths = np.minimum(lengths, max(_SAMPLE_TOKENS // 20, _SAMPLE_TOKENS // len(order)))
    kept = ragged.offsets_of(lengths)[:-1] < _SAMPLE_TOKENS
    return analysis.cut(order[kept], firsts[kept], (firsts + lengths)[kept])
