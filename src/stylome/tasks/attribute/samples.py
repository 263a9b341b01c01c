"""Known documents of any length, recut as samples of similar length for the model to learn from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from stylome.corpus import Corpus
from stylome.features.choice import FeatureChoice
from stylome.features.shared import Wording, copies, without
from stylome.learn.splits import grouped_folds
from stylome.text.analysis import Analysis
from stylome.text.normal import normalized

SAMPLE_WORDS = 600
# Past this many, samples grow longer instead, so that no matrix grows with the square of the corpus.
MOST_SAMPLES = 3000
_FEWEST_EACH = 3
_FOLDS = 6
_ALWAYS_KEPT, _MOST_TIMES_USUAL = 40, 10
CHARACTERS_A_WORD = 6


@dataclass(eq=False)
class Samples:
    """Sorted by author. `groups` are held out together. `tested` marks authors with several real groups."""

    analysis: Analysis
    labels: np.ndarray
    groups: np.ndarray
    tested: np.ndarray
    words: float
    wording: Wording
    sources: list[str]  # The id of each text in `wording`,
    source_labels: np.ndarray  # and its author.

    @cached_property
    def targets(self) -> np.ndarray:
        return np.eye(self.labels.max() + 1, dtype=np.float32)[self.labels]

    @cached_property
    def centred_targets(self) -> np.ndarray:
        return self.targets - self.targets.mean(axis=0)

    @cached_property
    def folds(self) -> np.ndarray:
        """Held out a fold at a time, every author loses a like share, which keeps the contest fair."""
        count = np.clip(np.median(groups_of_each(self.labels, self.groups)), 2, _FOLDS)
        return np.unique(grouped_folds(self.labels, self.groups, int(count)), return_inverse=True)[1]

    @cached_property
    def averaging(self) -> np.ndarray:
        """Folds x samples x authors: what takes each author's mean outside a fold. The last is for all."""
        outside = self.folds != np.arange(self.folds.max() + 2)[:, None]
        kept = outside[..., None] * self.targets
        return kept / kept.sum(axis=1, keepdims=True).clip(1)

    @cached_property
    def in_folds(self) -> list[np.ndarray]:
        return [np.flatnonzero(self.folds == fold) for fold in range(self.folds.max() + 1)]


def groups_of_each(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.bincount(np.unique(labels * (groups.max() + 1) + groups) // (groups.max() + 1))


def samples_of(known: Corpus, labels: np.ndarray, groups: np.ndarray, choice: FeatureChoice) -> Samples:
    """`known` is sorted by label. Passages that several authors share are left out."""
    words = max(SAMPLE_WORDS, sum(map(len, known.texts)) / CHARACTERS_A_WORD / MOST_SAMPLES)
    # Tags from a file and a file's own habits belong to single documents.
    if not choice.file_habits and "conllu" not in known.columns:
        known, labels, groups = _packed(known, labels, groups, words * CHARACTERS_A_WORD)
    analysis = choice.analyse(known)
    wording = Wording(analysis, labels)
    analysis = without(analysis, wording.shared())
    groups = _with_copies_joined(groups, copies(analysis, wording.repeated(), share=0.5))

    totals = np.bincount(labels, analysis.words)
    documents = np.bincount(labels)
    lengths = np.where(documents < _FEWEST_EACH, np.clip(totals / _FEWEST_EACH, 1, words), words)
    rows, firsts, stops = analysis.passage_bounds(lengths[labels])
    kept = _evened(labels[rows])
    if len(rows) > len(analysis) or not kept.all():
        rows = rows[kept]
        analysis = analysis.cut(rows, firsts[kept], stops[kept])
    tested = groups_of_each(labels[rows], groups[rows]) > 1
    source_labels, labels, groups = labels, labels[rows], groups[rows]
    # An author with one work can only be held out a sample at a time.
    groups = np.where(tested[labels], groups, groups.max() + 1 + np.arange(len(rows)))
    return Samples(
        analysis, labels, groups, tested, float(np.median(analysis.words)), wording, known.ids, source_labels
    )


def _evened(labels: np.ndarray) -> np.ndarray:
    """Which samples to keep, evenly spaced, so that one prolific author does not become the whole corpus."""
    sizes = np.bincount(labels)
    most = max(_ALWAYS_KEPT, _MOST_TIMES_USUAL * np.quantile(sizes, 0.5, method="lower"))
    places, step = np.arange(len(labels)) - np.searchsorted(labels, labels), (most / sizes)[labels]
    return np.floor(places * step) != np.floor((places - 1) * step)


def _packed(
    known: Corpus, labels: np.ndarray, groups: np.ndarray, characters: float
) -> tuple[Corpus, np.ndarray, np.ndarray]:
    """Short documents joined: those of one group, and those that each stand alone."""
    lengths = np.fromiter(map(len, known.texts), np.int64, len(known))
    wanted = np.minimum(characters, np.bincount(labels, lengths) / _FEWEST_EACH)
    in_short_group = np.bincount(groups, lengths)[groups] < wanted[labels] / 2
    pools = np.where(in_short_group, -1, groups)
    rows = [row for row in np.lexsort((groups, pools, labels)).tolist() if not _repeats(known, labels, row)]
    packs: list[list[int]] = []
    for (label, _), members in groupby(rows, lambda row: (labels[row], pools[row])):
        own = np.array(list(members))
        ends = np.cumsum(lengths[own])
        count = (
            len(own)
            if lengths[own].min() >= wanted[label] / 3
            else max(1, round(ends[-1] / max(1, wanted[label])))
        )
        numbers = (
            np.arange(count) if count == len(own) else (ends - lengths[own] / 2) * count // (ends[-1] + 1)
        )
        packs += [pack.tolist() for pack in np.split(own, np.flatnonzero(np.diff(numbers)) + 1)]
    firsts = [pack[0] for pack in packs]
    texts = [
        known.texts[pack[0]] if len(pack) == 1 else "\n\n".join(normalized(known.texts[row]) for row in pack)
        for pack in packs
    ]
    ids = [known.ids[pack[0]] if len(pack) == 1 else f"a text by {known.authors[pack[0]]}" for pack in packs]
    return Corpus(ids, texts, [known.authors[row] for row in firsts]), labels[firsts], groups[firsts]


def _repeats(known: Corpus, labels: np.ndarray, row: int) -> bool:
    return row > 0 and labels[row] == labels[row - 1] and known.texts[row] == known.texts[row - 1]


def _with_copies_joined(groups: np.ndarray, originals: dict[int, int]) -> np.ndarray:
    groups = groups.copy()
    for copy, original in originals.items():
        groups[groups == groups[copy]] = groups[original]
    return groups
