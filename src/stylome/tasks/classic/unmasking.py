"""Unmasking (Koppel and Schler): how fast two texts become alike as their most telling words are removed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_known, joined
from stylome.engine.screening import agree, languages_of
from stylome.errors import StylomeError
from stylome.learn.splits import with_copies
from stylome.results import Table
from stylome.tasks.classic.distances import Metric
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.classic.impostors import candidate_among
from stylome.tasks.classic.sampling import require_count, sampled
from stylome.tasks.cluster.result import listed
from stylome.tasks.headlined import Headlined
from stylome.tasks.paragraphs import only_document
from stylome.text.analysis import analyse

FEWEST_CHUNKS, MOST_CHUNKS, MOST_CANDIDATES = 10, 100, 100
_FOLDS = 10


@dataclass(frozen=True)
class Degradation:
    """`accuracies[i]` is how well the text is told from the candidate's after `i` rounds of removal."""

    candidate: str
    accuracies: list[float]

    @property
    def mean(self) -> float:
        return float(np.mean(self.accuracies))


@dataclass(repr=False)
class Unmasking(Headlined):
    """`curves` has the lowest first."""

    id: str
    curves: list[Degradation]
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def headline(self) -> str:
        lowest, *others = self.curves
        fall = f"from {lowest.accuracies[0]:.0%} to {lowest.accuracies[-1]:.0%}"
        return f"The curve of {lowest.candidate} {'is the lowest, going' if others else 'goes'} {fall}."

    def data(self) -> list[dict[str, Any]]:
        return [{"id": self.id, **vars(one), "mean": one.mean} for one in self.curves]

    def table(self) -> Table:
        rows = [(one.candidate, *point) for one in self.curves for point in enumerate(one.accuracies)]
        return Table("", ["candidate", "round", "accuracy"], rows)

    def overview(self) -> Table:
        rows = [(one.candidate, one.accuracies[0], one.accuracies[-1], one.mean) for one in self.curves]
        return Table("", ["Candidate", "At first", "At last", "Mean accuracy"], rows)

    def summary(self) -> Sequence[str | Table]:
        closing = (
            "The author's curve tends to fall well below the rest. But some curve is always the lowest, so "
            "this names nobody."
        )
        return [f"{self.id}: {self.headline}", *self.cautions, self.overview(), closing]


def unmask(
    known: Texts,
    text: str | Texts,
    candidate: Any = None,
    *,
    chunk: int = 500,
    words: int = 250,
    rounds: int = 10,
    remove: int = 3,
    tokens: str = "stylo",
    delete_pronouns: bool = False,
) -> Unmasking:
    """Draw an unmasking curve between a long text and each candidate's writing.

    Args:
        known: A Corpus with authors. Each needs ten chunks.
        text: One text of ten chunks or more, or a Corpus of one.
        candidate: Only this author.
        chunk: The words in a chunk.
        words: How many of the pair's most frequent words to start with.
        rounds: How many times to remove words.
        remove: How many of the strongest words of each side go in a round.
        tokens, delete_pronouns: What is counted, as for `Delta`.

    Returns:
        For each candidate, a linear SVM's cross-validated accuracy after each round.

    Example:
        >>> stylome.unmask(stylome.read("known/"), novel).curves[0].candidate
    """
    document, known = only_document(text), as_known(known)
    require_count("The number of rounds", rounds, 1, 100)
    require_count("The number of words to remove", remove)
    asked = _chunks(document, chunk)
    if len(asked) < FEWEST_CHUNKS:
        raise StylomeError(
            f"The text gives {len(asked)} chunks of {chunk:,} words, and unmasking needs {FEWEST_CHUNKS}. "
            "Lower --chunk or, for a short text, use `stylome verify`."
        )
    if not agree(languages_of(document.texts), languages_of(known.texts)):
        raise StylomeError("The text is not in the language of the known texts. Give texts in one language.")
    candidates, cautions = _candidates(known, document, candidate, chunk)
    # Accuracy grows with the number of chunks, so every curve gets the same.
    count = min(MOST_CHUNKS, len(asked), *map(len, candidates.values()))
    curves = []
    with progress.stage("Unmasking", len(candidates)) as advance:
        for name, own in candidates.items():
            pair = joined(side[np.linspace(0, len(side) - 1, count).astype(int)] for side in (asked, own))
            table = frequency_table(pair, words, 0, None, tokens, delete_pronouns).percentages
            if table.shape[1] <= 2 * remove * rounds:
                raise StylomeError(
                    f"{rounds} rounds would remove all the {table.shape[1]:,} words. "
                    "Raise --words, or lower --rounds or --remove."
                )
            curves.append(Degradation(name, _accuracies(table, rounds, remove)))
            advance(1)
    settings = {"chunk": chunk, "chunks_a_side": count, "words": words, "rounds": rounds, "remove": remove}
    counting = {"tokens": tokens, "delete_pronouns": delete_pronouns}
    return Unmasking(document.ids[0], sorted(curves, key=lambda one: one.mean), cautions, settings | counting)


def _chunks(corpus: Corpus, size: int) -> Corpus:
    long = corpus[analyse(corpus.texts).words >= size] if isinstance(size, int) else corpus
    return sampled(long, size)[0]


def _candidates(known: Corpus, document: Corpus, only: Any, size: int) -> tuple[dict[str, Corpus], list[str]]:
    """The chunks of each author who has enough, and what was left out."""
    names = sorted(set(map(str, known.authors)))
    names = names if only is None else [names[candidate_among(names, only)]]
    if len(names) > MOST_CANDIDATES:
        raise StylomeError(
            f"There are {len(names):,} authors; unmasking takes up to {MOST_CANDIDATES}. Give the likeliest."
        )
    groups = with_copies(known.texts + document.texts, np.arange(len(known) + 1))
    copies = [known.ids[row] for row in np.flatnonzero(groups[:-1] == groups[-1])]
    rows = [row for row, name in enumerate(known.authors) if str(name) in names and groups[row] != groups[-1]]
    chunks = _chunks(known.select(sorted(rows, key=known.texts.__getitem__)), size)
    each = {name: chunks[np.array([str(own) == name for own in chunks.authors], bool)] for name in names}
    short = [name for name, own in each.items() if len(own) < FEWEST_CHUNKS]
    if short == names:
        raise StylomeError(
            f"No candidate has {FEWEST_CHUNKS} chunks of {size:,} words, besides copies of the text. "
            "Add texts, or lower --chunk."
        )
    left_out = {"as copies of the text": copies, f"with under {FEWEST_CHUNKS} chunks": short}
    cautions = [f"Left out, {why}: {listed(own, 5)}." for why, own in left_out.items() if own]
    return {name: own for name, own in each.items() if name not in short}, cautions


def _accuracies(percentages: np.ndarray, rounds: int, remove: int) -> list[float]:
    """The first half of the rows are one side's. Each fold removes words by its own model's weights."""
    from sklearn.svm import SVC

    half, scores = len(percentages) // 2, Metric.of("burrows", percentages).z_scores(percentages)
    sides, folds = np.repeat([0, 1], half), np.tile(np.arange(half) % _FOLDS, 2)
    right = np.zeros(rounds + 1)
    for fold in range(_FOLDS):
        held, left = folds == fold, scores
        for turn in range(rounds + 1):
            machine = SVC(kernel="linear").fit(left[~held], sides[~held])
            weights = machine.coef_[0]
            right[turn] += np.sum((left[held] @ weights + machine.intercept_[0] > 0) == sides[held])
            left = left[:, np.argsort(weights, kind="stable")[remove:-remove]]
    return (right / len(sides)).tolist()
