"""Ways to hold documents out that never part a group."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from stylome.corpus import author_name


def numbered(names: Iterable[Any]) -> np.ndarray:
    """A group for each name, in order of first appearance. A document without one is a group of its own."""
    seen: dict[Any, int] = {}
    keys = ((row,) if name is None else name for row, name in enumerate(map(author_name, names)))
    return np.array([seen.setdefault(key, len(seen)) for key in keys])


def joined_groups(*groupings: np.ndarray) -> np.ndarray:
    """Groups, numbered from 0, that keep together whatever any of the numbered `groupings` does."""
    joined = np.arange(len(groupings[0]))
    while True:
        before = joined
        for groups in groupings:
            least = np.full(groups.max(initial=0) + 1, len(joined))
            np.minimum.at(least, groups, joined)
            joined = least[groups]
        joined = joined[joined]
        if np.array_equal(joined, before):
            return np.unique(joined, return_inverse=True)[1]


def grouped_folds(labels: np.ndarray, groups: np.ndarray, folds: int = 5) -> np.ndarray:
    """A fold for each document. Groups stay whole, and each label is spread as evenly as they allow.

    With fewer groups than `folds`, each group is a fold.
    """
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    held, sizes = np.zeros((labels.max() + 1, folds), np.int64), np.zeros(folds, np.int64)
    assigned = np.empty(len(labels), np.int64)
    for own in sorted(members, key=len, reverse=True):
        fold = np.argmin(held[labels[own]].sum(axis=0) * len(labels) + sizes)
        assigned[own] = fold
        sizes[fold] += len(own)
        np.add.at(held[:, fold], labels[own], 1)
    return assigned


def latest(labels: np.ndarray, groups: np.ndarray, times: np.ndarray, share: float) -> np.ndarray:
    """Which documents are among the latest `share` of their label's. Every label keeps its earliest group."""
    begun = np.full(groups.max() + 1, np.inf)
    np.minimum.at(begun, groups, times)
    order = np.lexsort((groups, begun[groups], labels))
    is_early = np.zeros(len(begun), bool)
    for own in np.split(groups[order], np.flatnonzero(np.diff(labels[order])) + 1):
        early = own[: max(1, int(len(own) * (1 - share) + 1e-9))]
        is_early[early[(early != own[-1]) | (early == own[0])]] = True
    return ~is_early[groups]


def with_copies(texts: Sequence[str], groups: np.ndarray) -> np.ndarray:
    """The groups, joined wherever they hold near duplicates. Short texts repeat by chance, and join none."""
    from stylome.ingest.duplicates import SHORTEST, duplicate_groups

    is_long = np.array([len(text) >= SHORTEST for text in texts])
    return joined_groups(
        groups, np.where(is_long, duplicate_groups(texts), len(texts) + np.arange(len(texts)))
    )


def linked_groups(groups: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The groups, numbered from 0, joined wherever `pairs` `(n_pairs, 2)` links two of their documents."""
    size, ends = len(groups), np.asarray(pairs, np.int64).ravel()
    # Each pair becomes two further documents, in a group of their own and in their originals' groups.
    links = np.append(np.arange(size), size + np.arange(len(ends)) // 2)
    return joined_groups(np.append(groups, groups[ends]), links)[:size]
