"""What a document alone shows about its boundaries, from the likeness of its paragraphs."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from stylome.features.index import Index
from stylome.features.scaling import TfIdf
from stylome.features.views.characters import Characters
from stylome.learn.logistic import log_sum_exp, sigmoid
from stylome.tasks.affinity import Affinity, centred, in_spreads
from stylome.text.analysis import Analysis

# How many paragraphs on each side of a boundary are compared.
_WIDTHS = [1, 2, 3, 6, 15]
# How far likeness is trusted, and how much a change costs, in each weighing of all ways to cut the document.
_TEMPERS = [(0.4, 0.5), (1.0, 1.5)]
# The share of likeness that lasts from one paragraph to the next, in a quick drift and a slow one.
_DRIFTS = [0.3, 0.8]
_MOST_PARAGRAPHS, _MOST_WORDS, _INSERTION_EDGES = 60, 500, 12
_SLIGHT = 0.004


@dataclass(eq=False, repr=False)
class Contrasts:
    """`boundaries` has a row of evidence for each boundary, and `document` the evidence for any change.

    `order` is that without how varied the paragraphs are, which misleads where writers share a vocabulary.
    """

    likeness: np.ndarray
    boundaries: np.ndarray
    document: np.ndarray
    order: np.ndarray

    @classmethod
    def of(cls, affinity: Affinity, weights: dict[str, float], carried: np.ndarray) -> "Contrasts":
        """For two paragraphs or more. `carried` is their `continuity`."""
        whole = affinity.sampled(weights)
        style = affinity.sampled(affinity.of_style(weights))
        lengths = np.log1p(np.minimum(affinity.words, _MOST_WORDS))
        overall = [
            np.log(min(len(whole), _MOST_PARAGRAPHS)),
            lengths.mean(),
            lengths.std(),
            *carried.mean(axis=0),
            np.median(carried[:, 0] - carried[:, 2]),
            carried[:, 0].min(),
            carried[:, 0].std(),
        ]
        places = np.arange(1, len(whole))
        own = [lengths[:-1], lengths[1:], 1 / np.minimum(places, places[::-1]), *carried.T]
        for matrix in (in_spreads(whole), in_spreads(style)):
            sums = np.pad(matrix.cumsum(axis=0, dtype=np.float64).cumsum(axis=1), (1, 0))
            gaps = [_gaps(sums, width) for width in _WIDTHS]
            marginals, evidence = zip(*(_segmentations(sums, *temper) for temper in _TEMPERS), strict=True)
            own += [*gaps, *marginals, _alike_to_others(matrix), gaps[-1] - gaps[-1].max()]
            own += [_neighbours_most(values) for values in (gaps[0], gaps[2], marginals[-1])]
            overall += [*np.arcsinh(evidence), gaps[0].mean(), gaps[0].std(), *(gap.max() for gap in gaps)]
            overall += [sigmoid(marginals[-1]).mean(), _strongest_direction(matrix)]
        steps, summary = _steps(in_spreads(whole))
        own += [steps, steps - steps.max()]
        overall += summary
        document = np.array([*overall, affinity.agreement(), *affinity.yardsticks])
        rows = np.column_stack([*own, np.tile(document, (len(places), 1))])
        return cls(in_spreads(whole), rows, document, np.array(overall))


def _block(
    sums: np.ndarray, top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


def _gaps(sums: np.ndarray, width: int) -> np.ndarray:
    """How much more alike paragraphs are on one side of each boundary than across it, in units of chance."""
    at = np.arange(1, len(sums) - 1)
    first, stop = np.maximum(at - width, 0), np.minimum(at + width, len(sums) - 1)
    before, after = at - first, stop - at
    within = _block(sums, first, at, first, at) / before**2 + _block(sums, at, stop, at, stop) / after**2
    across = 2 * _block(sums, first, at, at, stop) / (before * after)
    chance = np.sqrt(2 * ((1 / before + 1 / after) ** 2 - 1 / before**3 - 1 / after**3))
    return np.arcsinh((within - across) / chance)


def _segmentations(sums: np.ndarray, trust: float, cost: float) -> tuple[np.ndarray, float]:
    """Over all ways to cut the document: each boundary's log-odds, and those of any cut against none."""
    ends = np.arange(len(sums))
    first, stop = ends[:, None], ends[None, :]
    sizes = np.maximum(stop - first, 1)
    scores = trust * _block(sums, first, stop, first, stop) / (sizes + 2) - cost - np.log(len(sums)) / 2
    forward, backward = np.zeros((2, len(sums)))
    for step in range(1, len(sums)):
        forward[step] = log_sum_exp(forward[:step] + scores[:step, step])
        backward[-1 - step] = log_sum_exp(scores[-1 - step, -step:] + backward[-step:])
    shares = np.exp(forward + backward - forward[-1])[1:-1].clip(1e-3, 1 - 1e-3)
    return np.log(shares / (1 - shares)), float(forward[-1] - scores[0, -1])


def _steps(matrix: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """How well a cut at each boundary explains likeness beyond what drift does, and a summary of the best.

    As a subject drifts, likeness fades with distance. At a new writer it falls in one step.
    """
    places, pairs = np.arange(len(matrix)), np.triu_indices(len(matrix), 1)
    distances, likeness = np.abs(places[:, None] - places), matrix[pairs]
    drifts = np.array([centred(share**distances)[pairs] for share in _DRIFTS])
    cuts = np.array([centred(1.0 * np.equal.outer(side, side))[pairs] for side in _sides(len(matrix))])
    drifting = np.linalg.solve(drifts @ drifts.T + np.eye(len(drifts)) / 2, drifts)

    def beyond_drift(values: np.ndarray) -> np.ndarray:
        return values - values @ drifting.T @ drifts

    plain, steps = _along(cuts, likeness), _along(beyond_drift(cuts), beyond_drift(likeness))
    best = int(plain.argmax())
    beyond_cut = likeness - cuts[best] * (cuts[best] @ likeness) / (cuts[best] @ cuts[best] + 1e-6)
    evidence = np.arcsinh([steps.max(), steps[best], *_along(drifts, likeness), *_along(drifts, beyond_cut)])
    explained = np.array([plain[best], steps.max()]) / np.sqrt(len(likeness))
    return np.arcsinh(steps[: len(matrix) - 1]), [*evidence, *explained]


def _sides(size: int) -> list[np.ndarray]:
    """Ways to part the paragraphs in two: at each boundary in turn, then around an insertion."""
    places, edges = np.arange(size), np.unique(np.linspace(1, size - 1, _INSERTION_EDGES).round())
    insertions = [(first <= places) & (places < stop) for first, stop in combinations(edges, 2)]
    return [places < at for at in places[1:]] + insertions


def _along(patterns: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """How far likeness follows each pattern, in units of chance. A faint pattern counts for less."""
    return patterns @ likeness / np.sqrt((patterns**2).sum(axis=1) + 0.3)


def _alike_to_others(matrix: np.ndarray) -> np.ndarray:
    """Whether neighbours resemble the same other paragraphs, which tells when writers take turns."""
    return np.arcsinh((matrix[:-1] * matrix[1:]).sum(axis=1) / np.sqrt(len(matrix)))


def _neighbours_most(values: np.ndarray) -> np.ndarray:
    padded = np.pad(values, 1, constant_values=values.min())
    return np.maximum(padded[:-2], padded[2:])


def _strongest_direction(matrix: np.ndarray) -> float:
    return float(np.log(1e-3 + max(0, np.linalg.eigvalsh(matrix)[-1]) / np.sqrt(len(matrix))))


def continuity(paragraphs: Analysis) -> np.ndarray:
    """How far wording carries on over each boundary, and over the middle of each paragraph beside it.

    One text drifts from subject to subject, and that must not pass for a change of writer.
    """
    firsts, stops = paragraphs.offsets[:-1], paragraphs.offsets[1:]
    middles = (firsts + stops) // 2
    rows = np.tile(np.arange(len(paragraphs)), 2)
    halves = paragraphs.cut(rows, np.append(firsts, middles), np.append(middles, stops))
    cosines = Index(TfIdf(power=2).fit(Characters(6, 6).count(halves))).gram()
    across = cosines[: len(paragraphs), len(paragraphs) :]
    own, usual = across.diagonal(), across[~np.eye(len(across), dtype=bool)].mean()
    onward = (across.diagonal(-1) + across.diagonal(1)) / 2
    found = np.column_stack([across.diagonal(-1), onward, (own[:-1] + own[1:]) / 2])
    return np.log((found + _SLIGHT) / (usual + _SLIGHT))
