"""The most frequent words of a corpus, and each one's percentage of every text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral

import numpy as np

from stylome.corpus import Texts, as_corpus
from stylome.errors import StylomeError
from stylome.saving import Stored
from stylome.tasks.classic.tokens import Stream, stream_of
from stylome.text import ragged
from stylome.text.vocabulary import Vocabulary


@dataclass(eq=False, repr=False)
class FrequencyTable(Stored):
    """`percentages` has a row for each of `ids` and a column for each of `words`, the commonest first."""

    ids: list[str]
    words: list[str]
    percentages: np.ndarray


def frequency_table(
    texts: Texts,
    words: int = 100,
    culling: float = 0,
    wordlist: Sequence[str] | None = None,
    tokens: str = "stylo",
) -> FrequencyTable:
    """The first `words` words that at least `culling` per cent of the texts hold."""
    corpus = as_corpus(texts)
    stream = stream_of(corpus.texts, tokens)
    chosen, keys = choose_words(stream, words, culling, wordlist, tokens)
    return FrequencyTable(corpus.ids, chosen, percentages(stream, keys))


def choose_words(
    stream: Stream, count: int, culling: float, wordlist: Sequence[str] | None, tokens: str
) -> tuple[list[str], np.ndarray]:
    """Words and their keys: in the order of `wordlist`, or else by frequency and then alphabetically."""
    check_choice(count, culling)
    vocabulary, columns = Vocabulary.of(stream.keys)
    allowed = np.ones(len(vocabulary), bool)
    if culling:
        allowed = _holders(columns, stream.offsets, len(allowed)) * 100 >= culling * (len(stream.offsets) - 1)
    if wordlist is None:
        counts = vocabulary.counts * allowed
        least = np.sort(counts)[-count:][:1].max(initial=1)
        # Columns are numbered in order of first appearance, so their running maximum finds each one's.
        rivals = np.flatnonzero(counts >= least)
        firsts = np.searchsorted(np.maximum.accumulate(columns), rivals.astype(columns.dtype))
        ranked = sorted(zip(-counts[rivals], map(stream.spelling, firsts), rivals, strict=True))
        found = {vocabulary.keys[column]: word for _, word, column in ranked}
    else:
        listed = _keyed(wordlist, tokens)
        held = np.append(allowed, not culling)[vocabulary.columns(np.array(list(listed), np.uint32))]
        found = {key: word for (key, word), kept in zip(listed.items(), held, strict=True) if kept}
    if not found:
        raise StylomeError(
            f"No word is in {culling:g}% of the texts. Lower the culling."
            if culling
            else "The texts hold no words. Check that the files are the right ones."
        )
    return list(found.values())[:count], np.array(list(found)[:count], np.uint32)


def check_choice(count: int, culling: float) -> None:
    if not isinstance(count, Integral) or count < 1:
        raise StylomeError(f"The number of words is {count!r}. Give a whole number from 1 up, such as 100.")
    if not 0 <= culling <= 100:
        raise StylomeError(f"The culling is {culling!r}. Give a percentage of the texts, from 0 to 100.")


def percentages(stream: Stream, keys: np.ndarray) -> np.ndarray:
    """A row for each text and a column for each key."""
    lengths, columns = np.diff(stream.offsets), Vocabulary.of(keys)[0].columns(stream.keys)
    cells = (ragged.owners(stream.offsets).astype(np.int64) * len(keys) + columns)[columns >= 0]
    counts = np.bincount(cells, minlength=len(lengths) * len(keys)).reshape(len(lengths), len(keys))
    return counts * (100 / np.maximum(lengths, 1))[:, None]


def _holders(columns: np.ndarray, offsets: np.ndarray, size: int) -> np.ndarray:
    """The number of texts that hold each column."""
    holders = np.zeros(size, np.int64)
    for first, stop in pairwise(offsets):
        holders[columns[first:stop]] += 1  # A repeated index counts once.
    return holders


def _keyed(wordlist: Sequence[str], tokens: str) -> dict[int, str]:
    stream = stream_of(wordlist, tokens)
    for word, length in zip(wordlist, np.diff(stream.offsets), strict=True):
        if length != 1:
            raise StylomeError(f"{word!r} in the word list is not one of the {tokens} tokens. Remove it.")
    return {key: stream.spelling(at) for at, key in enumerate(stream.keys.tolist())}
