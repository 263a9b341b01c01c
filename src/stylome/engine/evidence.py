"""Why one candidate stands above another, in features and passages that a reader can check."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from stylome.engine.scoring.ridge import Learner
from stylome.features.family import Family, Measures, Span, View
from stylome.text import boundaries
from stylome.text.analysis import Analysis

_EACH_WAY = 3
_TRIED = 12
_MOST_PLACES = 50
_MOST_STRETCHES = 400
_CONTEXT, _LONGEST_QUOTED = 35, 200


@dataclass(frozen=True)
class Habit:
    """A feature of the questioned text. A positive weight favours the first candidate over the runner-up."""

    family: str
    feature: str
    weight: float
    places: list[tuple[int, int]] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)  # From the known texts of the one it favours,
    marks: list[tuple[int, int]] = field(default_factory=list)  # and where it stands in each.


@dataclass(frozen=True)
class Stretch:
    """Characters start..end of the questioned text, weighed like a habit."""

    start: int
    end: int
    weight: float


@dataclass(eq=False)
class Contributions:
    """What each of a family's features adds to the log-odds. Measures also have their z-scores."""

    family: Family
    keys: np.ndarray
    weights: np.ndarray
    values: np.ndarray | None = None


def contributions_of(learner: Learner, passages: Analysis, contrast: np.ndarray) -> Contributions:
    """The mean over a text's passages, as its scores are."""
    counts = learner.family.count(passages)
    parts = [learner.contributions(counts.part(row, row + 1), contrast) for row in range(len(counts))]
    keys, numbers = np.unique(np.concatenate([keys for keys, _ in parts]), return_inverse=True)
    weights = np.bincount(numbers, np.concatenate([weights for _, weights in parts])) / len(counts)
    if isinstance(learner.family, View):
        return Contributions(learner.family, keys, weights)
    return Contributions(
        learner.family, keys, weights, np.bincount(numbers, learner.scaling.scaled(counts).values)
    )


def habits_and_passages(
    by_learner: Sequence[Contributions], text: Analysis, known: Sequence[Analysis]
) -> tuple[list[Habit], list[Stretch]]:
    """`text` holds one text; `known` one of the candidate's and one of the runner-up's."""
    last_tokens = np.flatnonzero(text.flags & boundaries.SENTENCE)
    step = -(-len(last_tokens) // _MOST_STRETCHES) or 1
    last_tokens = last_tokens[::-step][::-1]
    starts, ends = text.starts[np.append(0, last_tokens[:-1] + 1)], text.ends[last_tokens]
    sums = np.zeros(len(starts))
    habits: dict[str, Habit] = {}
    for added in by_learner:
        if isinstance(added.family, View):
            occurrences = added.family.occurrences(text, 0)
            stretches = np.searchsorted(starts, occurrences[1], side="right") - 1
            sums += np.bincount(stretches.clip(0), _shared_out(added, occurrences[0]), len(starts))
            found = _ngram_habits(added, added.family, text, occurrences, known)
        elif isinstance(added.family, Measures):
            found = _measured_habits(added, text, known)
        else:  # An embedding's dimensions have no names.
            continue
        habits |= {habit.feature: habit for habit in found if habit.feature not in habits}
    passages = [Stretch(*row) for row in zip(starts.tolist(), ends.tolist(), sums.tolist(), strict=False)]
    return sorted(habits.values(), key=lambda habit: -abs(habit.weight)), passages


def by_family(titles: Iterable[str], weights: Iterable[float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for title, weight in zip(titles, weights, strict=True):
        totals[title] += float(weight)
    return dict(sorted(totals.items(), key=lambda item: -abs(item[1])))


def quotations(text: str, places: Iterable[Span]) -> tuple[list[str], list[Span]]:
    """Each place with a few words on either side, and where it stands in that."""
    quoted, marks = [], []
    for start, end in places:
        end = min(end, start + _LONGEST_QUOTED)
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if start > _CONTEXT:
            before = "…" + before.split(" ", 1)[-1]
        if end + _CONTEXT < len(text):
            after = after.rsplit(" ", 1)[0] + "…"
        quoted.append((before + text[start:end] + after).replace("\n", " "))
        marks.append((len(before), len(before) + int(end - start)))
    return quoted, marks


def _shared_out(added: Contributions, keys: np.ndarray) -> np.ndarray:
    """Each feature's weight, divided among its occurrences."""
    distinct, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    _, here, there = np.intersect1d(distinct, added.keys, assume_unique=True, return_indices=True)
    weights = np.zeros(len(distinct))
    weights[here] = added.weights[there] / counts[here]
    return weights[numbers]


def _ngram_habits(
    added: Contributions,
    view: View,
    text: Analysis,
    occurrences: tuple[np.ndarray, ...],
    known: Sequence[Analysis],
) -> Iterator[Habit]:
    keys, starts, ends = occurrences
    present = np.isin(added.keys, keys)
    for sign, theirs in zip((1, -1), known, strict=True):
        their_keys, their_starts, their_ends = view.occurrences(theirs, 0)
        weights = sign * added.weights * present
        covered = np.zeros(len(text.texts[0]) + 1, bool)
        left = _EACH_WAY
        for at in np.argsort(-weights)[:_TRIED]:
            mine, shown = (np.flatnonzero(own == added.keys[at]) for own in (keys, their_keys))
            # Overlapping n-grams are one habit, and a habit needs an example from the known texts.
            if (
                not (left and weights[at] > 0 and len(shown))
                or covered[starts[mine[0]] : ends[mine[0]]].any()
            ):
                continue
            places = list(
                zip(starts[mine[:_MOST_PLACES]].tolist(), ends[mine[:_MOST_PLACES]].tolist(), strict=True)
            )
            for start, end in places:
                covered[start:end] = True
            left -= 1
            yield Habit(
                view.title,
                view.label(int(added.keys[at]), text.texts[0][slice(*places[0])]),
                float(added.weights[at]),
                places,
                *quotations(
                    theirs.texts[0],
                    [(their_starts[one], their_ends[one]) for one in shown[:: -(-len(shown) // 2)]],
                ),
            )


def _measured_habits(added: Contributions, text: Analysis, known: Sequence[Analysis]) -> Iterator[Habit]:
    assert added.values is not None
    for sign, theirs in zip((1, -1), known, strict=True):
        at = int(np.argmax(sign * added.weights))
        if sign * added.weights[at] > 0:
            family, key, high = added.family, int(added.keys[at]), added.values[at] > 0
            yield Habit(
                family.title,
                f"{family.label(key, '')}: {'high' if high else 'low'}",
                float(added.weights[at]),
                family.places(text, 0, key)[:_MOST_PLACES] if high else [],
                *quotations(theirs.texts[0], family.places(theirs, 0, key)[:2] if high else []),
            )
