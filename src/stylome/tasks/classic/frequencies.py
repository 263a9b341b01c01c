"""The most frequent words of a corpus, and each one's percentage of every text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.saving import State
from stylome.tasks.classic.counts import Counted, Tabled, counts_of, is_tabled
from stylome.tasks.classic.pronouns import pronouns_of
from stylome.tasks.classic.ranges import is_range
from stylome.tasks.classic.tokens import counts_words, kind_of
from stylome.tasks.classifier import Classifier

Wordlist = Sequence[str] | str | os.PathLike[str]
MOST_CELLS = 200_000_000
_BLOCK_CELLS = 1 << 22


@dataclass(eq=False, repr=False)
class FrequencyTable:
    """`percentages` has a row for each of `ids` and a column for each of `words`, the commonest first."""

    ids: list[str]
    words: list[str]
    percentages: np.ndarray


def frequency_table(
    texts: Texts,
    words: int = 100,
    culling: float = 0,
    wordlist: Wordlist | None = None,
    tokens: str = "stylo",
    delete_pronouns: bool = False,
) -> FrequencyTable:
    """Count the most frequent words, as R stylo does.

    Args:
        texts: A list of texts, or a Corpus.
        words: How many words to keep.
        culling: The percentage of the texts that must hold a word.
        wordlist: The words to take, in order, in place of the most frequent: a list, or its file.
        tokens, delete_pronouns: As for `Delta`.

    Returns:
        The table, whose `percentages` are `(n_texts, n_words)`.

    Example:
        >>> frequency_table(stylome.read("known/"), words=200).percentages
    """
    corpus, lexicon = as_corpus(texts), Lexicon(tokens)
    blocks = lexicon.fit(corpus, words, culling, wordlist, delete_pronouns)
    return FrequencyTable(corpus.ids, lexicon.words, lexicon.whole(blocks, len(corpus)))


class Lexicon:
    """The words that a method counts. Percentages come as blocks of consecutive texts, to spare memory."""

    words: list[str]
    keys: np.ndarray | None

    def __init__(self, tokens: str) -> None:
        self.tokens = tokens

    def fit(
        self,
        corpus: Corpus,
        count: int,
        culling: float,
        wordlist: Wordlist | None,
        delete_pronouns: bool = False,
    ) -> Iterator[np.ndarray]:
        """Choose the words from a corpus, and give its percentages."""
        if is_range(count) or is_range(culling):
            raise StylomeError(
                "This takes one count of words and one culling, not a range. Give one of each."
            )
        if not isinstance(count, Integral) or count < 1:
            raise StylomeError(f"The number of words is {count!r}. Give a whole number from 1, such as 100.")
        if not isinstance(culling, Real) or not 0 <= float(culling) <= 100:
            raise StylomeError(f"The culling is {culling!r}. Give a percentage of the texts, from 0 to 100.")
        counts = counts_of(corpus, self.tokens)
        # Texts must be counted as a table was. Bare words could be any kind.
        if counts.tokens != "stylo" or self.tokens == "w1":
            self.tokens = counts.tokens
        allowed = counts.document_frequencies() * 100 >= culling * len(corpus) if culling else True
        pronouns = self._pronouns(corpus) if delete_pronouns else set()
        columns = (
            counts.commonest(int(count) + len(pronouns), allowed)
            if wordlist is None
            else _listed(counts, wordlist, allowed)
        )
        if pronouns:
            columns = columns[
                np.array([word.lower() not in pronouns for word in counts.words(columns)], bool)
            ]
        if not len(columns):
            raise StylomeError(
                f"No word is in {culling:g}% of the texts. Lower the culling."
                if culling
                else "The texts hold no words to count. Check the files, and the word list if there is one."
            )
        self.words, self.keys = counts.words(columns[:count]), counts.keys(columns[:count])
        return _blocks(counts, columns[:count], len(corpus))

    def _pronouns(self, corpus: Corpus) -> set[str]:
        if not counts_words(self.tokens) and self.tokens != "stylometric":
            raise StylomeError(
                f"Pronouns are single words, and the tokens are {self.tokens}. Drop --delete-pronouns."
            )
        return pronouns_of(corpus)

    def percentages(self, corpus: Corpus) -> Iterator[np.ndarray]:
        if self.tokens == "foreign" and not is_tabled(corpus):
            raise StylomeError(
                "The frequency table counts n-grams of mixed sizes, which Stylome cannot count in a text. "
                "Give the questioned texts as a table too, or the known ones as texts."
            )
        counts = counts_of(corpus, self.tokens)
        # A table made from a word list without punctuation does not show its tokens.
        if counts.tokens not in (self.tokens, kind_of(self.words)):
            raise StylomeError(
                f"The questioned table counts {counts.tokens} tokens, and the known texts were counted in "
                f"{self.tokens} tokens. Count both alike with --tokens, or give the texts."
            )
        return _blocks(counts, counts.columns(self.words, self.keys), len(corpus))

    def state(self) -> dict[str, Any]:
        return {"tokens": self.tokens, "words": self.words, "keys": self.keys}

    @classmethod
    def restored(cls, state: State) -> Self:
        lexicon = cls(state.get("tokens", str))
        lexicon.words = state.get("words", list[str])
        state.require(lexicon.words, "words")
        lexicon.keys = state.array("keys", np.uint32, len(lexicon.words)) if state.has("keys") else None
        return lexicon

    def whole(self, blocks: Iterator[np.ndarray], texts: int) -> np.ndarray:
        """The blocks as one table."""
        if texts * len(self.words) > MOST_CELLS:
            raise StylomeError(
                f"A table of {texts:,} texts and {len(self.words):,} words is over the limit of "
                f"{MOST_CELLS:,} cells. Use fewer words, or Delta by author."
            )
        return np.concatenate(list(blocks))


class FrequencyClassifier(Classifier):
    """A classifier on the percentages of the words in `lexicon_`."""

    wordlist: Wordlist | None
    lexicon_: Lexicon

    def saved_params(self) -> dict[str, Any]:
        """The words that were taken from a word list's file stand in for it."""
        from_file = isinstance(self.wordlist, str | os.PathLike) and hasattr(self, "lexicon_")
        return super().saved_params() | ({"wordlist": self.lexicon_.words} if from_file else {})

    def state(self) -> dict[str, Any]:
        return super().state() | {"lexicon": self.lexicon_.state()}

    def restore(self, state: State) -> None:
        super().restore(state)
        self.lexicon_ = Lexicon.restored(state.part("lexicon"))


def _listed(counts: Counted | Tabled, wordlist: Wordlist, allowed: np.ndarray | bool) -> np.ndarray:
    """As in stylo, a listed word that no text has is dropped."""
    if isinstance(wordlist, str | os.PathLike):
        from stylome.tasks.classic.files import read_wordlist

        wordlist = read_wordlist(wordlist)
    columns = np.array([*dict.fromkeys(counts.columns(list(wordlist)).tolist())], np.int64)
    columns = columns[columns >= 0]
    return columns[allowed[columns]] if isinstance(allowed, np.ndarray) else columns


def _blocks(counts: Counted | Tabled, columns: np.ndarray, texts: int) -> Iterator[np.ndarray]:
    step = min(2048, max(1, _BLOCK_CELLS // len(columns)))
    with progress.stage("Counting words", texts) as advance:
        for first in range(0, texts, step):
            yield counts.percentages(columns, first, first + step)
            advance(min(step, texts - first))
