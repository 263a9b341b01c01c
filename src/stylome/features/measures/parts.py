"""What several families read off an analysis, worked out once for each."""

from collections.abc import Callable
from functools import reduce, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from stylome.features.tally import Found
from stylome.jit import kernel
from stylome.text import boundaries, ragged, tokens
from stylome.text.analysis import Analysis
from stylome.text.tags import straightened
from stylome.text.vocabulary import Vocabulary

Part = TypeVar("Part")


def once(work: Callable[[Analysis], Part]) -> Callable[[Analysis], Part]:
    """Keep the result for as long as the analysis lives. It must not refer to the analysis."""
    done: WeakKeyDictionary[Analysis, Part] = WeakKeyDictionary()

    @wraps(work)
    def remembered(analysis: Analysis) -> Part:
        if analysis not in done:
            done[analysis] = work(analysis)
        return done[analysis]

    return remembered


class Stretches(NamedTuple):
    """Runs of tokens first..last, none without a word."""

    firsts: np.ndarray
    lasts: np.ndarray
    words: np.ndarray

    def sized(self, analysis: Analysis, sizes: np.ndarray) -> Found:
        return Found.at(analysis, self.firsts, sizes, self.lasts)

    def holding(self, inner: "Stretches") -> np.ndarray:
        """How many of the smaller stretches end in each."""
        return np.searchsorted(inner.lasts, self.lasts, "right") - np.searchsorted(inner.lasts, self.firsts)


@once
def words_before(analysis: Analysis) -> np.ndarray:
    """For each token, and for the end, the number of words before it in all the texts."""
    return ragged.offsets_of(analysis.is_word)


@once
def word_tokens(analysis: Analysis) -> np.ndarray:
    return np.flatnonzero(analysis.is_word)


def stretches(analysis: Analysis, is_last: np.ndarray) -> Stretches:
    lasts = np.flatnonzero(is_last)
    firsts = analysis.offsets[analysis.owners[lasts]]
    firsts[1:] = np.maximum(firsts[1:], lasts[:-1] + 1)
    words = words_before(analysis)[lasts + 1] - words_before(analysis)[firsts]
    return Stretches(firsts[words > 0], lasts[words > 0], words[words > 0])


@once
def sentences(analysis: Analysis) -> Stretches:
    return stretches(analysis, analysis.flags & boundaries.SENTENCE > 0)


def openers(analysis: Analysis) -> np.ndarray:
    """The first word of each sentence."""
    return word_tokens(analysis)[words_before(analysis)[sentences(analysis).firsts]]


def letters_at(analysis: Analysis, chosen: np.ndarray, step: int = 0) -> np.ndarray:
    """The character `step` places into each of these tokens."""
    return analysis.characters[analysis.bounds[analysis.owners[chosen]] + analysis.starts[chosen] + step]


def plain_word(analysis: Analysis, token: int) -> str:
    return straightened(analysis.spelling(token).lower())


def distinct(analysis: Analysis, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One token for each different word among these, and for each of these its word's number."""
    vocabulary, columns = Vocabulary.of(analysis.hashes[chosen])
    examples = np.empty(len(vocabulary), np.int64)
    examples[columns] = chosen
    return examples, columns


def judged(analysis: Analysis, chosen: np.ndarray, test: Callable[[str], bool]) -> np.ndarray:
    """Those of the tokens that pass a test, which sees each different word once."""
    examples, columns = distinct(analysis, chosen)
    return chosen[np.array([test(plain_word(analysis, token)) for token in examples], bool)[columns]]


def positions_of(analysis: Analysis, characters: str) -> np.ndarray:
    """Where any of a few characters stands in `analysis.characters`."""
    return np.flatnonzero(reduce(np.logical_or, (analysis.characters == ord(one) for one in characters)))


def holders(analysis: Analysis, positions: np.ndarray) -> np.ndarray:
    """The words, each once, that hold these ascending positions in `analysis.characters`."""
    if not len(positions):
        return positions
    found = np.searchsorted(_token_ends(analysis), positions, "right")
    found = found[np.diff(found, prepend=-1) > 0]
    return found[analysis.kinds[found] < tokens.NUMBER]


@once
def _token_ends(analysis: Analysis) -> np.ndarray:
    return np.repeat(analysis.bounds[:-1], np.diff(analysis.offsets)) + analysis.ends


@once
def earlier_uses(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    return earlier(analysis.hashes[word_tokens(analysis)], ragged.offsets_of(analysis.words))


def earlier(keys: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each key, the index of its last use before in the same row (or -1), and the number of such uses."""
    vocabulary, columns = Vocabulary.of(keys)
    return _earlier(
        columns, offsets, np.full(len(vocabulary), -1, np.int32), *np.empty((2, len(keys)), np.int32)
    )


@kernel
def _earlier(
    columns: np.ndarray, offsets: np.ndarray, latest: np.ndarray, previous: np.ndarray, uses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            before = latest[columns[at]]
            seen = before >= offsets[row]
            previous[at] = before if seen else -1
            uses[at] = uses[before] + 1 if seen else 0
            latest[columns[at]] = at
    return previous, uses
