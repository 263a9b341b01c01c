"""The passages between changes: which share a writer, and what sets each off."""

from itertools import pairwise

import numpy as np

from stylome.features.family import Family
from stylome.features.tally import Tally
from stylome.tasks.changes.result import Passage, Shift
from stylome.tasks.changes.untrained import Untrained
from stylome.text import ragged
from stylome.text.analysis import Analysis

_SHIFTS, _LEAST_SURPRISE = 8, 4.0


def passages_of(
    changes: np.ndarray, untrained: Untrained, names: list[str | None] | None = None
) -> list[Passage]:
    """`names` has each passage's likeliest known author, where one stands out."""
    offsets = np.array([0, *(np.flatnonzero(changes) + 1), len(changes) + 1])
    shifts = [[], *_shifts(untrained.paragraphs, offsets, untrained.choice.families())]
    writers = _writers(offsets, untrained, names or [None] * (len(offsets) - 1))
    return list(map(Passage, offsets[:-1].tolist(), offsets[1:].tolist(), writers, shifts))


def _writers(offsets: np.ndarray, untrained: Untrained, names: list[str | None]) -> list[int]:
    """A passage goes to the likest earlier writer but the last, if liker than the document's average."""
    units, writers = ragged.owners(untrained.units), list[int]()
    held: list[np.ndarray] = []
    for (first, stop), name in zip(pairwise(offsets), names, strict=True):
        own = np.bincount(units[first:stop], minlength=len(untrained.likeness))
        towards = own @ untrained.likeness
        likeness = [towards @ other / other.sum() for other in held]
        for writer, earlier in zip(writers, names, strict=False):
            if earlier or name:  # Known authors settle it.
                likeness[writer] = np.inf if earlier == name else 0
        if writers:
            likeness[writers[-1]] = 0
        if max(likeness, default=0) > 0:
            writers.append(int(np.argmax(likeness)))
            held[writers[-1]] += own
        else:
            writers.append(len(held))
            held.append(own)
    return writers


def _shifts(paragraphs: Analysis, offsets: np.ndarray, families: list[Family]) -> list[list[Shift]]:
    """At each change, the counts that the two passages' lengths explain worst."""
    if len(offsets) < 3:
        return []
    tallies = [
        one.fit(paragraphs) for one in families if isinstance(one, Tally) and not one.missing(paragraphs)
    ]
    features = [(family, key) for family in tallies for key in range(len(family.names))]
    counts = np.hstack(
        [family.find(paragraphs).counts(len(paragraphs), len(family.names)) for family in tallies]
    )
    counts, words = (
        np.add.reduceat(counts, offsets[:-1]),
        np.maximum(ragged.row_sums(paragraphs.words, offsets), 1),
    )
    shifts = []
    for at in range(len(words) - 1):
        found, sizes = counts[at : at + 2], words[at : at + 2, None]
        expected = found.sum(axis=0) * sizes / sizes.sum()
        surprise = 2 * (found * np.log(np.maximum(found, 1) / np.maximum(expected, 1e-9))).sum(axis=0)
        strongest = [
            column for column in np.argsort(-surprise)[:_SHIFTS] if surprise[column] > _LEAST_SURPRISE
        ]
        rates = (1000 * found / sizes).T.tolist()
        shifts.append([_shift(features[column], rates[column]) for column in strongest])
    return shifts


def _shift(feature: tuple[Tally, int], rates: list[float]) -> Shift:
    family, key = feature
    return Shift(family.title, family.label(key, ""), *rates)
