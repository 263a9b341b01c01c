"""The passages between changes: which share a writer, what sets each off, and who wrote them."""

from itertools import pairwise
from typing import Protocol

import numpy as np

from stylome.corpus import Texts
from stylome.features.family import Family
from stylome.features.tally import Tally
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.changes.result import Passage, Shift, Window
from stylome.tasks.changes.untrained import Untrained, units_of
from stylome.text import ragged
from stylome.text.analysis import Analysis

_SHIFTS, _LEAST_SURPRISE = 8, 4.0
_WINDOW_WORDS, _MOST_WINDOWS, _RANKED = 400, 300, 5


class Attributes(Protocol):
    """A fitted `Attributor`, or a `Library`."""

    def attribute(self, texts: Texts, *, top: int, evidence: bool) -> Answers: ...


def passages_of(changes: np.ndarray, untrained: Untrained) -> list[Passage]:
    offsets = np.array([0, *(np.flatnonzero(changes) + 1), len(changes) + 1])
    shifts = [[], *_shifts(untrained.paragraphs, offsets, untrained.choice.families())]
    writers = _writers(offsets, untrained)
    return list(map(Passage, offsets[:-1].tolist(), offsets[1:].tolist(), writers, shifts))


def _writers(offsets: np.ndarray, untrained: Untrained) -> list[int]:
    """A passage goes to the likest earlier writer but the last, if liker than the document's average."""
    units, writers = ragged.owners(untrained.units), list[int]()
    held: list[np.ndarray] = []
    for first, stop in pairwise(offsets):
        own = np.bincount(units[first:stop], minlength=len(untrained.likeness))
        towards = own @ untrained.likeness
        likeness = [towards @ other / other.sum() for other in held]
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


def rolling(
    paragraphs: Analysis, passages: list[Passage], known: Attributes
) -> tuple[list[Window], list[str | None]]:
    """The window around each paragraph, which never crosses a change, and each writer's name."""
    spans = _windows(paragraphs.words, passages)
    distinct = list(dict.fromkeys(spans))
    writings: dict[int, list[str]] = {}
    for passage in passages:
        writings.setdefault(passage.writer, []).extend(paragraphs.texts[passage.first : passage.stop])
    parts = [*(paragraphs.texts[first:stop] for first, stop in distinct), *writings.values()]
    answers = known.attribute(["\n\n".join(part) for part in parts], top=_RANKED, evidence=False)
    windows = {
        span: Window(*span, one.author, one.other, one.ranking)
        for span, one in zip(distinct, answers, strict=False)
    }
    return [windows[span] for span in spans], [answer.author for answer in answers[len(distinct) :]]


def _windows(words: np.ndarray, passages: list[Passage]) -> list[tuple[int, int]]:
    steps = np.union1d(units_of(words, _MOST_WINDOWS), [passage.first for passage in passages]).tolist()
    ends = ragged.offsets_of(words)
    bounds = [
        (passage.first, passage.stop) for passage in passages for _ in range(passage.first, passage.stop)
    ]
    spans = []
    for own_first, own_stop in pairwise(steps):
        (lowest, highest), first, stop = bounds[own_first], own_first, own_stop
        while ends[stop] - ends[first] < _WINDOW_WORDS and (first, stop) != (lowest, highest):
            first, stop = max(lowest, first - 1), min(highest, stop + 1)
        spans += [(first, stop)] * (own_stop - own_first)
    return spans
