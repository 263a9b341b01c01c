"""What a document alone shows about its boundaries, from the likeness of its paragraphs."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from stylome.engine.background import Background
from stylome.engine.calibration import shortness
from stylome.engine.sampling import Samples
from stylome.engine.scoring.collection import Collection, centred, in_spreads
from stylome.features.choice import FeatureChoice
from stylome.features.index import Index
from stylome.features.scaling import TfIdf
from stylome.features.views.characters import Characters
from stylome.learn.logistic import log_sum_exp
from stylome.text.analysis import Analysis

# How many paragraphs on each side of a boundary are compared.
_WIDTHS = [1, 3, 10]
# How far likeness is trusted, and how much a change costs, in weighing all ways to cut the document.
_TRUST, _COST = 0.7, 1.0
# The share of likeness that lasts from one paragraph to the next, in a quick drift and a slow one.
_DRIFTS = [0.3, 0.8]
_INSERTION_EDGES = 12
_SLIGHT = 0.004
_ALIKE = 1.0  # A log likelihood ratio.


@dataclass(eq=False, repr=False)
class Contrasts:
    """Named inputs: `boundaries` has a value for each, and `document` one for whether there is any change.

    `collection` has the compared units.
    """

    collection: Collection
    likeness: np.ndarray
    boundaries: dict[str, np.ndarray]
    document: dict[str, float]

    @classmethod
    def of(cls, units: Analysis, choice: FeatureChoice) -> "Contrasts":
        """For two paragraphs, or runs of them, or more."""
        collection, carried = Collection(Samples.of(units), choice.families()), _continuity(units)
        whole, style = map(in_spreads, collection.likeness())
        lengths, places = shortness(units.words), np.arange(1, len(units))
        own = {
            "shortness": (lengths[:-1] + lengths[1:]) / 2,
            "edge": 1 / np.minimum(places, places[::-1]),
            **carried,
        }
        document = {
            "units": np.log(len(units)),
            "mean_shortness": lengths.mean(),
            "agreement": collection.agreement(),
            "crowding": collection.conditions["crowding"],
            "least_continuity": carried["continuity"].min(),
            # High where each paragraph has a subject of its own, so that drift explains nothing.
            "separateness": (carried["cohesion"] - carried["continuity"]).mean(),
            **{f"mean_{name}": values.mean() for name, values in carried.items()},
        }
        for name, matrix in (("", whole), ("style_", style)):
            sums = np.pad(matrix.cumsum(axis=0, dtype=np.float64).cumsum(axis=1), (1, 0))
            gaps = {f"{name}gap_{width}": _gaps(sums, width) for width in _WIDTHS}
            marginals, evidence = _segmentations(sums, _TRUST, _COST)
            own |= gaps | {f"{name}marginal": marginals, f"{name}rival_marginal": _neighbours_most(marginals)}
            document |= {f"widest_{gap}": values.max() for gap, values in gaps.items()}
            document |= {
                f"{name}segmentation": np.arcsinh(evidence),
                f"{name}direction": _strongest_direction(matrix),
            }
        steps, summary = _steps(whole)
        own |= {"step": steps, "step_shortfall": steps - steps.max(), "same_company": _alike_to_others(whole)}
        outside, overall = _against_background(units, choice, int(own["marginal"].argmax()))
        document |= summary | overall
        return cls(
            collection,
            whole,
            own | outside | {name: np.full(len(places), value) for name, value in document.items()},
            document,
        )


def _against_background(
    units: Analysis, choice: FeatureChoice, likeliest: int
) -> tuple[dict[str, np.ndarray], dict[str, float]]:
    """Log likelihood ratios of one writer across each boundary, by the built-in writers."""
    background, size = Background(choice), len(units)
    profiles, pairs = background.profiles(Samples.of(units)), np.column_stack(np.triu_indices(size, 1))
    matrix = np.zeros((size, size))
    matrix[tuple(pairs.T)] = background.log_odds(profiles, profiles, pairs)
    sums, at = np.pad(matrix.cumsum(axis=0).cumsum(axis=1), (1, 0)), np.arange(1, size)
    first, stop = np.maximum(at - _WIDTHS[1], 0), np.minimum(at + _WIDTHS[1], size)
    across = _block(sums, first, at, at, stop) / ((at - first) * (stop - at))
    # The likeliest seam's two sides are weighed whole, which says far more than their paragraphs do.
    sides = background.profiles(Samples(units, np.array([0, likeliest + 1, size])))
    # In some settings everyone is alike, so a high level says nothing, and the rest is taken beside it.
    near = matrix.diagonal(1).mean()
    return {"background": matrix.diagonal(1) - near, "background_across": across - near}, {
        "unlike_neighbours": max(0, _ALIKE - near),
        "mean_background": matrix[tuple(pairs.T)].mean() - near,
        "least_background": across.min() - near,
        "seam_background": background.log_odds(sides, sides, np.array([[0, 1]]))[0] - near,
    }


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


def _steps(matrix: np.ndarray) -> tuple[np.ndarray, dict[str, float]]:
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
    return np.arcsinh(steps[: len(matrix) - 1]), {
        "best_step": np.arcsinh(steps.max()),
        "drift": np.arcsinh(_along(drifts, likeness).mean()),
        "drift_beyond_cut": np.arcsinh(_along(drifts, beyond_cut).mean()),
        "explained_by_cut": plain[best] / np.sqrt(len(likeness)),
        "explained_by_step": steps.max() / np.sqrt(len(likeness)),
    }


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


def _continuity(paragraphs: Analysis) -> dict[str, np.ndarray]:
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
    found = {"continuity": across.diagonal(-1), "onward": onward, "cohesion": (own[:-1] + own[1:]) / 2}
    return {name: np.log((values + _SLIGHT) / (usual + _SLIGHT)) for name, values in found.items()}
