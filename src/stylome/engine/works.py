"""Pieces of one work, found by the names and rare words that they share.

Such pieces are far more alike than two works by their writer, so they must never test each other.
"""

from itertools import pairwise

import numpy as np

from stylome.engine.calibration import built_in
from stylome.features.index import paired_products
from stylome.features.scaling import TfIdf
from stylome.learn.splits import linked_groups
from stylome.text import ragged, tokens
from stylome.text.analysis import Analysis
from stylome.text.ngrams import count_ngrams
from stylome.text.symbols import Symbols

_FEWEST_WORDS, _MOST_TEXTS = 120, 120
_SLIGHT = 0.01


def with_works_joined(analysis: Analysis, writers: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`groups`, joined wherever texts are likely from one work. `writers` are sorted, from 0 up.

    By average linkage, since a chain of texts on neighbouring subjects is no work.
    """
    pairs = pairs_within(np.where(analysis.words >= _FEWEST_WORDS, writers, -1))
    if (groups[pairs[:, 0]] == groups[pairs[:, 1]]).all():
        return groups
    log_odds, links = (
        built_in("same_work").log_odds(overlap(analysis, writers, pairs)),
        [np.zeros((0, 2), np.int64)],
    )
    # The pairs of one run of texts stand together, in the order of a condensed distance matrix.
    firsts = np.flatnonzero(pairs[:, 0] > np.append(-1, np.maximum.accumulate(pairs[:-1, 1])))
    for own, odds in zip(np.split(pairs, firsts[1:]), np.split(log_odds, firsts[1:]), strict=True):
        if odds.max() > 0:
            from scipy.cluster.hierarchy import cophenet, linkage

            links.append(own[cophenet(linkage(odds.max() - odds, "average")) < odds.max()])
    return linked_groups(groups, np.concatenate(links))


def pairs_within(writers: np.ndarray) -> np.ndarray:
    """`(n_pairs, 2)`: texts by one writer, of whose texts only so many are set against each other."""
    rows = np.flatnonzero(writers >= 0)
    firsts = np.flatnonzero(
        (np.arange(len(rows)) - np.searchsorted(writers[rows], writers[rows])) % _MOST_TEXTS == 0
    )
    runs = pairwise([*firsts.tolist(), len(rows)])
    found = [
        rows[first + np.column_stack(np.triu_indices(stop - first, 1))]
        for first, stop in runs
        if stop - first > 1
    ]
    return np.concatenate([np.zeros((0, 2), np.int64), *found])


def overlap(analysis: Analysis, writers: np.ndarray, pairs: np.ndarray) -> dict[str, np.ndarray]:
    """Cosines in names and in all words, each word weighted by how few of the writers use it."""
    is_name = (analysis.kinds == tokens.TITLE_WORD) & (np.roll(analysis.kinds, 1) == tokens.LOWER_WORD)
    inputs = {"writers": np.full(len(pairs), np.log(writers[-1] + 1))}
    for name, kept in (("names", is_name), ("words", analysis.kinds < tokens.NUMBER)):
        symbols = Symbols(
            analysis.hashes[kept], ragged.offsets_of(ragged.row_sums(kept, analysis.offsets)), kept
        )
        scaling = TfIdf(power=3)
        scaling.fit(count_ngrams(symbols, 1, 1, ragged.offsets_of(np.bincount(writers))))
        rows = scaling.scaled(count_ngrams(symbols, 1, 1))
        inputs[name] = np.log(paired_products(rows, rows, pairs) + _SLIGHT)
        inputs[f"count_of_{name}"] = np.log1p(np.diff(rows.offsets)[pairs]).mean(axis=1)
    return inputs
