"""Samples of a set length, drawn from counts by hash so that only content decides them.

A short text is mostly common tokens and a long one mostly rare ones, so a match depends on length. The
cohort is therefore sampled at two lengths, and a longer text stands for its mean sample.
"""

import numpy as np

from stylome.fingerprint.indexing import joined
from stylome.fingerprint.tally import Counts
from stylome.text import ragged
from stylome.text.rows import Rows

LENGTHS = LONG, SHORT = 500, 64  # Words.
_NEARLY_LONG = 1.3
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SCATTER = np.uint32(0x9E3779B1)


def samples(counts: Counts, each: int) -> Rows:
    """For each author, `each` times a sample of each length."""
    lengths = np.tile(LENGTHS, each)
    shares = np.minimum(lengths / np.maximum(counts.words, 1)[:, None], 0.5).astype(np.float32)
    contents = ragged.row_sums(counts.views[0].keys, counts.views[0].offsets).astype(np.uint64) * _MIXER
    salts = (contents[:, None] * np.arange(1, 2 * len(lengths), 2, dtype=np.uint64) >> 32).astype(np.uint32)
    drawn = [
        joined([_thinned(rows, shares[:, turn], salts[:, turn]) for rows in counts.views])
        for turn in range(len(lengths))
    ]
    return Rows.stacked(drawn).select(np.arange(shares.size).reshape(len(lengths), -1).T.ravel())


def as_if_sampled(weights: np.ndarray, queries: Rows, words: np.ndarray) -> np.ndarray:
    """Whole weights times each token's chance of being in a sample, for the queries that are longer."""
    if words.max(initial=0) <= _NEARLY_LONG * LONG:
        return weights
    is_long = words > _NEARLY_LONG * LONG
    missed = _missed(queries, np.where(is_long, LONG / np.maximum(words, 1), 0.5).astype(np.float32))
    chances = np.where(is_long[ragged.owners(queries.offsets)], 1 - missed, 1)
    return (weights * chances.astype(np.float64) + _draws(queries.keys) * 0.999).astype(np.uint8)


def shortness(words: int) -> float:
    """0 for a text as long as the long samples, 1 for one as short as the short."""
    return float(np.log(LONG / min(max(words, SHORT / 2), LONG)) / np.log(LONG / SHORT))


def _thinned(rows: Rows, shares: np.ndarray, salts: np.ndarray) -> Rows:
    kept = np.flatnonzero(_draws(rows.keys ^ salts.repeat(np.diff(rows.offsets))) >= _missed(rows, shares))
    offsets = np.searchsorted(kept, rows.offsets)
    return Rows(offsets, rows.keys[kept], rows.values[kept])


def _missed(rows: Rows, shares: np.ndarray) -> np.ndarray:
    """The chance that no occurrence of a token falls in that share of its row."""
    return np.exp(
        rows.values.astype(np.float32, copy=False) * np.log1p(-shares).repeat(np.diff(rows.offsets))
    )


def _draws(keys: np.ndarray) -> np.ndarray:
    return (keys * _SCATTER).astype(np.float32) * np.float32(2.0**-32)
