"""The tokens and the similarity of Homem and Carvalho's fuzzy fingerprints."""

from collections.abc import Callable

import numpy as np

from stylome import parallel
from stylome.jit import kernel
from stylome.text import boundaries, ragged
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols, character_symbols, token_symbols
from stylome.text.vocabulary import Vocabulary

CLAUSE_LENGTHS = np.array([*range(0, 31, 3), 40, 50, 60, 80, 100])
_BLOCK_TOKENS = 1 << 15


def stylometric_symbols(analysis: Analysis) -> Symbols:
    """Words and punctuation, a token for each clause's length, and one for each sentence's clauses."""
    ends_clause = analysis.flags & boundaries.CLAUSE > 0
    clauses, sentences = np.flatnonzero(ends_clause), np.flatnonzero(analysis.flags & boundaries.SENTENCE)
    words = np.diff(np.cumsum(analysis.is_word)[clauses], prepend=0)
    lengths = np.searchsorted(CLAUSE_LENGTHS, words, side="right") - 1
    parts = np.diff(np.cumsum(ends_clause)[sentences], prepend=0)
    places = np.append(clauses, sentences)
    ids = np.insert(analysis.hashes, places, np.append(lengths, parts + len(CLAUSE_LENGTHS)))
    offsets = analysis.offsets + np.searchsorted(np.sort(places), analysis.offsets)
    return Symbols(ids, offsets, np.insert(analysis.starts, places, analysis.starts[places]))


# How a text is read, and how many symbols make a token.
TOKENS: dict[str, tuple[Callable[[Analysis], Symbols], int]] = {
    "words": (token_symbols, 1),
    "stylometric": (stylometric_symbols, 1),
    "4grams": (character_symbols, 4),
}


class Overlaps:
    """Fingerprints arranged by token, for summing the smaller membership of each shared one."""

    def __init__(self, prints: Rows) -> None:
        self.size = len(prints)
        self.vocabulary, columns = Vocabulary.of(prints.keys)
        order = np.sort(columns.astype(np.int64) << 32 | np.arange(len(columns))).astype(np.uint32)
        holders = ragged.owners(prints.offsets).view(np.uint32)
        self.postings = ragged.offsets_of(self.vocabulary.counts), holders[order], prints.values[order]

    def of(self, prints: Rows) -> np.ndarray:
        sums = np.zeros((len(prints), self.size))

        def walk(block: tuple[int, int]) -> None:
            part = prints.part(*block)
            columns = self.vocabulary.columns(part.keys)
            _add_smaller(part.offsets, columns, part.values, *self.postings, sums[slice(*block)])

        parallel.each(walk, parallel.blocks(prints.offsets, _BLOCK_TOKENS))
        return sums


@kernel
def _add_smaller(
    rows: np.ndarray,
    columns: np.ndarray,
    memberships: np.ndarray,
    offsets: np.ndarray,
    holders: np.ndarray,
    held: np.ndarray,
    sums: np.ndarray,
) -> None:
    for row in range(len(rows) - 1):
        own = sums[row]
        for at in range(rows[row], rows[row + 1]):
            column, membership = columns[at], memberships[at]
            if column >= 0:
                for posting in range(np.uint64(offsets[column]), np.uint64(offsets[column + 1])):
                    own[holders[posting]] += min(membership, held[posting])
