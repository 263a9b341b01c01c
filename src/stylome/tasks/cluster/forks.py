"""The tree of a collection, and what its forks show about whether one author wrote both sides."""

from dataclasses import dataclass

import numpy as np

from stylome.engine.background import Background, Profiles, capped
from stylome.engine.calibration import LENGTHS, built_in, entry, shortness
from stylome.engine.population import standardised
from stylome.engine.sampling import Cutter, Samples
from stylome.engine.scoring.chunks import ChunkContrasts
from stylome.engine.scoring.collection import FEWEST_TEXTS, Collection, spread_of
from stylome.features.choice import FeatureChoice
from stylome.tasks.cluster.merges import Merges
from stylome.text.analysis import Analysis

_PAIRS_A_FORK, _AMPLE_TEXTS, _CHUNKS = 6, 2500, 12
# Among a few texts each merge is a finding, so it must be clearly likelier than not.
_LIKELY = 0.6
_QUANTILES = {"least": 0.0, "low": 0.15, "median": 0.5, "high": 0.85}


@dataclass(eq=False, repr=False)
class Forks:
    """`distances` are in deviations, from 1 for the likest pair. `inputs` has a value for each merge."""

    distances: np.ndarray
    merges: Merges
    inputs: dict[str, np.ndarray]
    left_out: dict[str, str]
    ceiling: float

    @classmethod
    def of(cls, analysis: Analysis, choice: FeatureChoice) -> "Forks":
        """For two texts or more."""
        samples, background = Samples.of(analysis), Background(choice)
        if len(samples) < FEWEST_TEXTS:
            return cls._of_few(analysis, choice, background)
        collection = Collection(samples, choice.families())
        whole, style = collection.likeness()
        distances, likest = _distances(standardised(whole))
        merges = Merges.of(distances)
        likeness = {
            "standard": likest - merges.heights,
            "plain": merges.means(whole) / (spread_of(whole) + 1e-6),
            # Texts on one subject are alike whoever wrote them, but not in style alone.
            "style": merges.means(standardised(style, in_place=True)),
        }
        del whole, style
        profiles = background.profiles(samples)
        likeness["background"] = _across(merges, background, profiles)
        # More texts bring colleagues of their own, who show what is usual.
        ceiling = background.ceilings(profiles).mean() + 2 * np.log(len(samples) / FEWEST_TEXTS)
        return cls(distances, merges, _inputs(merges, likeness, collection), collection.left_out, ceiling)

    @classmethod
    def _of_few(cls, analysis: Analysis, choice: FeatureChoice, background: Background) -> "Forks":
        """They cannot show what is usual, so the built-in writers and each text's own chunks do."""
        size, profiles = len(analysis), background.profiles(Samples.of(analysis))
        outside = background.log_odds(profiles, profiles, np.argwhere(np.ones((size, size)))).reshape(
            size, size
        )
        chunks = ChunkContrasts(
            Cutter(analysis), [[row] for row in range(size)], [_CHUNKS] * size, choice.families()
        )
        inputs = {"background": outside, "score": chunks.fused()}
        usual = shortness(analysis.words).mean()
        pair = dict.fromkeys(LENGTHS, usual) | {
            "several_known": 0,
            "chunk_shortness": chunks.shortness,
        }
        distances, _ = _distances(built_in("pair").log_odds(inputs | pair).astype(np.float32))
        merges = Merges.of(distances)
        inputs = {name: merges.means(own.astype(np.float32)) for name, own in inputs.items()}
        inputs |= {f"{name}_above_the_rest": own - own[-1] for name, own in inputs.items()}
        overall = {"texts": np.log(size), "shortness": usual}
        inputs |= {name: np.full(size - 1, value) for name, value in overall.items()}
        return cls(
            distances, merges, inputs, chunks.collection.left_out, background.ceilings(profiles).mean()
        )

    def least_share(self) -> float:
        """The probability from which a merge improves the groups: lower where the evidence is weaker."""
        if self.merges.size < FEWEST_TEXTS:
            return _LIKELY
        found = entry("fork")["thresholds"]
        return float(np.interp(self.inputs["shortness"][0], found["shortness"], found["share"]))

    def log_odds(self) -> np.ndarray:
        """For each merge, that a text from each side have one author."""
        if self.merges.size < FEWEST_TEXTS:
            return capped(built_in("fork_of_few").log_odds(self.inputs), self.ceiling)
        one, several = (built_in(name).log_odds(self.inputs) for name in ("one_writer", "fork"))
        either = np.logaddexp(np.logaddexp(one, several), one + several)
        return capped(either, self.ceiling)


def _distances(likeness: np.ndarray) -> tuple[np.ndarray, float]:
    """In place, with the likeness that distance 0 stands for. Only a copy is at no distance."""
    np.fill_diagonal(likeness, likeness.min())
    likest = float(likeness.max()) + 1
    np.subtract(likest, likeness, out=likeness)
    np.fill_diagonal(likeness, 0)
    return likeness, likest


def _across(merges: Merges, background: Background, profiles: Profiles) -> np.ndarray:
    """For each merge, the mean log likelihood ratio of a few of the pairs that it brings together."""
    sizes = merges.counts[merges.pairs]
    counts = np.minimum(sizes.prod(axis=1), _PAIRS_A_FORK)
    forks = np.repeat(np.arange(len(sizes)), counts)
    turns = np.arange(len(forks)) - np.repeat(np.cumsum(counts) - counts, counts)
    cells = ((turns + 0.5) * sizes.prod(axis=1)[forks] / counts[forks]).astype(np.int64)
    places = np.column_stack(
        [cells // sizes[forks, 1], (cells + turns * (counts == _PAIRS_A_FORK)[forks]) % sizes[forks, 1]]
    )
    pairs = merges.order[merges.starts[merges.pairs[forks]] + places]
    return np.bincount(forks, background.log_odds(profiles, profiles, pairs)) / counts


def _inputs(merges: Merges, likeness: dict[str, np.ndarray], collection: Collection) -> dict[str, np.ndarray]:
    above, sizes = merges.parents[merges.size :], np.sort(merges.counts[merges.pairs], axis=1)
    lengths = np.sort((merges.totals(shortness(collection.words)) / merges.counts)[merges.pairs], axis=1)
    pairs = collection.sampled(collection.weights)
    pairs /= spread_of(pairs) + 1e-9
    values = np.linalg.eigvalsh(pairs)
    inputs: dict[str, np.ndarray | float] = {
        "texts": np.log(min(merges.size, _AMPLE_TEXTS)),
        "shortness": shortness(collection.words).mean(),
        "crowding": collection.conditions["crowding"],
        "agreement": collection.agreement(),
        # Few authors with many texts show in a strong direction, and many with a few in the skew.
        "strongest_direction": values[-1] / (np.linalg.norm(values) + 1e-9),
        "skew": np.cbrt(np.mean(pairs**3)),
        "style_shortfall": np.mean((likeness["standard"] - likeness["style"])[: 1 + merges.size // 4]),
        "fewer": np.log(sizes[:, 0]),
        "more": np.log(sizes[:, 1]),
        "longer": lengths[:, 0],
        "shorter": lengths[:, 1],
        "growth": np.log(merges.counts[merges.size + above] / sizes.sum(axis=1)),
        "lateness": np.arange(1, merges.size) / merges.size,
        # Of more texts, the nearest stranger is nearer.
        "beyond_chance": likeness["standard"] / np.sqrt(2 * np.log(merges.size)),
    }
    for name, own in likeness.items():
        below = np.append(np.full(merges.size, np.nan), own)[merges.pairs] - own[:, None]
        inputs |= {
            name: own,
            f"{name}_lead": own - own[above],
            f"{name}_drop": np.nan_to_num(np.fmin(*below.T)),
        }
        inputs |= {f"{name}_{which}": np.quantile(own, share) for which, share in _QUANTILES.items()}
    # Colleagues all look alike to the built-in writers, so among several only unlikeness counts in itself.
    inputs |= {
        "unlikeness": np.maximum(-likeness["background"], 0),
        "background_excess": likeness["background"] - inputs["background_median"],
        "background_spread": inputs["background_high"] - inputs["background_least"],
    }
    return {name: np.broadcast_to(own, len(above)) for name, own in inputs.items()}
