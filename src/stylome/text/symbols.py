"""A text as a sequence of symbols, from which n-grams are counted."""

from dataclasses import dataclass

import numpy as np

from stylome.allocation import empty, zeros
from stylome.jit import kernel
from stylome.text import ragged, unicode
from stylome.text.analysis import Analysis

_SPACE, _NEWLINE = ord(" "), ord("\n")


@dataclass(eq=False, repr=False)
class Symbols:
    """uint32 `ids`, the `offsets` that bound each text's, and each one's characters within its text."""

    ids: np.ndarray
    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray | None = None  # None: each symbol is one character.

    def spans(self, firsts: np.ndarray, size: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the n-grams that begin at these symbols start and end."""
        lasts = firsts + size - 1
        return self.starts[firsts], self.starts[lasts] + 1 if self.ends is None else self.ends[lasts]


def token_symbols(analysis: Analysis, ids: np.ndarray | None = None) -> Symbols:
    """Words and punctuation in lower case, or `ids` standing in for them."""
    return Symbols(analysis.hashes if ids is None else ids, analysis.offsets, analysis.starts, analysis.ends)


def word_symbols(analysis: Analysis) -> Symbols:
    """Words alone."""
    kept = analysis.is_word
    offsets = ragged.offsets_of(analysis.words)
    return Symbols(analysis.hashes[kept], offsets, analysis.starts[kept], analysis.ends[kept])


def character_symbols(analysis: Analysis, table: np.ndarray = unicode.PLAIN, spaces: int = 2) -> Symbols:
    """Characters through one of the Unicode tables.

    Space around a line break becomes one line break, and any other run at most `spaces` spaces.
    """
    return Symbols(*_mapped(analysis.characters, analysis.bounds, table, spaces))


@kernel
def _mapped(
    characters: np.ndarray, bounds: np.ndarray, table: np.ndarray, spaces: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ids = empty(len(characters), np.uint32)
    starts = empty(len(characters), np.int32)
    offsets = zeros(len(bounds), np.int64)
    count = 0
    for number in range(len(bounds) - 1):
        text = characters[bounds[number] : bounds[number + 1]]
        run = spaces
        for at in range(len(text)):
            symbol = table[text[at]]
            if symbol == _NEWLINE:
                while count > offsets[number] and ids[count - 1] <= _SPACE:
                    count -= 1
                run = spaces
            else:
                run = (run + 1) * (symbol == _SPACE)
            ids[np.uint64(count)], starts[np.uint64(count)] = symbol, at
            count += run <= spaces
        offsets[number + 1] = count
    return ids[:count], offsets, starts[:count]
