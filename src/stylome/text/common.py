"""The commonest tokens of a corpus, which stand in for a language's function words."""

import numpy as np

from stylome.allocation import zeros
from stylome.jit import kernel
from stylome.text.analysis import Analysis
from stylome.text.vocabulary import Vocabulary

_STRETCH = 100


def commonest(analysis: Analysis, count: int, words_only: bool = False) -> np.ndarray:
    """Indices of one occurrence each of the `count` commonest tokens, the commonest first.

    A token counts once in each stretch of 100, so that a name repeated in one passage does not qualify.
    """
    tokens = np.flatnonzero(analysis.is_word) if words_only else np.arange(len(analysis.hashes))
    vocabulary, columns = Vocabulary.of(analysis.hashes[tokens])
    stretches = (tokens - analysis.offsets[analysis.owners[tokens]]) // _STRETCH
    spread, firsts = _spread(columns, stretches, analysis.owners[tokens], len(vocabulary))
    return tokens[firsts[np.lexsort((vocabulary.keys, -spread))[:count]]]


@kernel
def _spread(
    columns: np.ndarray, stretches: np.ndarray, texts: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    spread, firsts, seen_in = zeros(size, np.int64), zeros(size, np.int64), zeros(size, np.int64)
    stretch = 0
    for at in range(len(columns)):
        stretch += at == 0 or stretches[at] != stretches[at - 1] or texts[at] != texts[at - 1]
        column = columns[at]
        if seen_in[column] == 0:
            firsts[column] = at
        spread[column] += seen_in[column] != stretch
        seen_in[column] = stretch
    return spread, firsts
