"""The tree of a collection, and what its forks show about whether one author wrote both sides."""

from dataclasses import dataclass

import numpy as np

from stylome import parallel
from stylome.tasks.affinity import Affinity, spread_of
from stylome.tasks.cluster.merges import Merges
from stylome.tasks.similarity import standardised

_SHARES = [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0]
_SPECTRUM = 4
# Past this, how clearly authors stand apart depends on the kind of text and hardly on its length.
_AMPLE_WORDS = 700
_AMPLE_TEXTS = 2500


@dataclass(eq=False, repr=False)
class Forks:
    """`distances` are in deviations below the likest pair. `inputs` has a row of evidence for each merge."""

    distances: np.ndarray
    merges: Merges
    inputs: np.ndarray

    @classmethod
    def of(cls, affinity: Affinity, weights: dict[str, float]) -> "Forks":
        """For two texts or more."""
        of_style = affinity.of_style(weights)
        topical = {name: weight for name, weight in weights.items() if name not in of_style}
        fused, style = parallel.each(affinity.fused, [topical, of_style])
        fused += style
        distances = standardised(fused)
        np.fill_diagonal(distances, 0)
        likest = distances.max()
        np.subtract(likest, distances, out=distances)
        np.fill_diagonal(distances, 0)
        merges = Merges.of(distances)
        standard, plain = likest - merges.heights, merges.means(fused) / (spread_of(fused) + 1e-6)
        del fused
        # Texts on one subject are alike whoever wrote them, but not in style alone.
        stylish = merges.means(standardised(style))
        lengths = np.log1p(np.minimum(affinity.words, _AMPLE_WORDS))
        overall = [
            np.log(min(merges.size, _AMPLE_TEXTS)),
            lengths.mean(),
            affinity.agreement(),
            *affinity.yardsticks,
            *np.quantile(standard, _SHARES),
            *np.quantile(plain, _SHARES),
            *(np.mean((stylish - standard)[: 1 + len(standard) // part]) for part in (2, 8)),
            *_spectrum(affinity.sampled(weights)),
        ]
        own = [*_around(merges, standard), *_around(merges, plain), *_sides(merges, lengths)]
        # Of more texts, the nearest stranger is nearer.
        own += [likeness / np.sqrt(2 * np.log(merges.size)) for likeness in (standard, stylish)]
        own += [stylish, stylish - standard]
        return cls(distances, merges, np.column_stack([*own, np.tile(overall, (len(standard), 1))]))


def _around(merges: Merges, likeness: np.ndarray) -> list[np.ndarray]:
    """Each merge's likeness, how far above the next one up it is, and how far below its children's."""
    above = merges.parents[merges.size :]
    below = np.append(np.full(merges.size, np.nan), likeness)[merges.pairs] - likeness[:, None]
    return [
        likeness,
        likeness - likeness[above],
        likeness[above] - likeness[above[above]],
        np.nan_to_num(np.fmin(*below.T)),
        np.nan_to_num(np.fmax(*below.T)),
    ]


def _sides(merges: Merges, lengths: np.ndarray) -> list[np.ndarray]:
    """How many texts each side holds, how long they are, and how late the merge comes."""
    counts = np.sort(merges.counts[merges.pairs], axis=1)
    means = np.sort((merges.totals(lengths) / merges.counts)[merges.pairs], axis=1)
    above = merges.counts[merges.size + merges.parents[merges.size :]]
    return [
        *np.log(counts).T,
        *(counts == 1).T,
        *means.T,
        np.log(above / counts.sum(axis=1)),
        counts.sum(axis=1) / merges.size,
        np.arange(1, merges.size) / merges.size,
    ]


def _spectrum(matrix: np.ndarray) -> np.ndarray:
    """The shares of the strongest directions, and the skew: few authors with many texts show in both."""
    values = np.linalg.eigvalsh(matrix)[::-1]
    length = np.linalg.norm(values) + 1e-9
    pairs = matrix / (spread_of(matrix) + 1e-9)
    return np.append(np.pad(values / length, (0, _SPECTRUM))[:_SPECTRUM], np.cbrt(np.mean(pairs**3)))
