"""The built-in population: how alike two samples are, beside the writers whom the encoder has kept.

The encoder's cosine is normalised as in adaptive s-norm (Matějka et al., 2017), by each side's cohort of
nearest writers. Where the encoder knows little, n-gram cosines count, each beside that of a sample's halves.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from stylome import parallel
from stylome.encoder.features import feature_symbols, regrouped
from stylome.encoder.model import BLOCK_TOKENS, DIMENSIONS, Encoder, load_encoder, register_of, style_of, unit
from stylome.engine.calibration import Calibration, built_in, entry, shortness
from stylome.engine.sampling import Samples
from stylome.features.choice import FeatureChoice
from stylome.features.index import paired_products
from stylome.features.scaling import TfIdf
from stylome.learn.ratios import bounded
from stylome.text import ragged
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows

OWN_ENCODER = "The calibration and its error rates were measured with the built-in encoder, not this one."
_COHORT = 60
_VECTORS = ("style", "manner", "register", "cohort", "kind", "sources")
# The two kinds of feature, each with what is added to its cosine before the logarithm.
NGRAMS = {"style_ngrams": 0.01, "wording": 0.003}
_HALVES = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


@dataclass(eq=False, repr=False)
class Profiles:
    """What is kept of each of some samples. Vectors have length 1, but for `cohort`.

    `manner` is the style without wording. `cohort` is the mean style of the built-in writers who are nearest
    in register, `kind` their mean register, and `sources` the share of them from each of the encoder's
    kinds of text. `ngrams` has two rows for a sample, one for each half.
    """

    samples: Samples
    style: np.ndarray
    manner: np.ndarray
    register: np.ndarray
    cohort: np.ndarray
    kind: np.ndarray
    sources: np.ndarray
    ngrams: list[Rows]
    measures: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(self.style)

    @property
    def words(self) -> np.ndarray:
        return self.samples.words


@dataclass(frozen=True, eq=False)
class _Writers:
    style: np.ndarray
    register: np.ndarray
    whitening: np.ndarray
    scalings: tuple[TfIdf, TfIdf]


@lru_cache(maxsize=8)
def _writers_of(encoder: Encoder, style_only: bool) -> _Writers:
    vectors, idf = (
        encoder.writers[int(style_only)].astype(np.float32),
        np.append(encoder.idf, encoder.idf.max()),
    )
    scalings = TfIdf.of(encoder.vocabulary, idf**0), TfIdf.of(encoder.vocabulary, idf)
    # Within-class covariance normalisation: what varies among writers of one kind says little of the kind.
    register, members = register_of(vectors), np.eye(len(encoder.kind_names), dtype=np.float32)[encoder.kinds]
    variances, axes = np.linalg.eigh(
        np.cov((register - members @ (members.T @ register / members.sum(axis=0).clip(1)[:, None])).T)
    )
    whitening = (axes / np.sqrt(variances + variances.mean() / 20)).astype(np.float32)
    return _Writers(style_of(vectors), unit(register @ whitening), whitening, scalings)


class Background:
    def __init__(self, choice: FeatureChoice) -> None:
        self._encoder, self._style_only = load_encoder(choice.encoder), bool(choice.style_only)
        self._writers = _writers_of(self._encoder, self._style_only)
        self._whole = Background(replace(choice, style_only=False)) if choice.style_only else None

    def profiles(self, samples: Samples) -> Profiles:
        blocks = parallel.blocks(samples.pieces.offsets[samples.offsets], BLOCK_TOKENS)
        parts = parallel.each(
            lambda block: self._profiles(samples, *block), [one for one in blocks if one[0] < one[1]]
        )
        return Profiles(
            samples=samples,
            ngrams=[Rows.stacked(own) for own in zip(*(part.ngrams for part in parts), strict=True)],
            measures={
                name: np.concatenate([part.measures[name] for part in parts]) for name in parts[0].measures
            },
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in _VECTORS},
        )

    def with_wording(self, profiles: Profiles) -> Profiles:
        """Style alone may weigh a case, but it takes all features to tell what kind of text it has."""
        return self._whole.profiles(profiles.samples) if self._whole else profiles

    def scores(self, left: Profiles, right: Profiles, pairs: np.ndarray) -> dict[str, np.ndarray]:
        """Named scores for `pairs` `(n_pairs, 2)` of a left and a right sample. None depends on the order."""
        ours, theirs = pairs.T

        def cosines(one: np.ndarray, other: np.ndarray) -> np.ndarray:
            return np.einsum("ij,ij->i", one[ours], other[theirs])

        scores = {
            name: (left.measures[name][ours] + right.measures[name][theirs]) / 2 for name in left.measures
        }
        halves = (2 * pairs[:, None] + _HALVES).reshape(-1, 2)
        for (name, slight), one, other in zip(NGRAMS.items(), left.ngrams, right.ngrams, strict=False):
            scores[name] = np.log(paired_products(one, other, halves).reshape(-1, 4).mean(axis=1) + slight)
        return scores | {
            "cosine": cosines(left.style, right.style),
            "manner": cosines(left.manner, right.manner),
            "cohort_cosine": (cosines(left.style, right.cohort) + cosines(left.cohort, right.style)) / 2,
            "register": cosines(left.register, right.register),
            "kind": cosines(left.kind, right.kind),
            "reliability": np.sqrt(
                left.measures["reliability"][ours] * right.measures["reliability"][theirs]
            ),
            "shorter": shortness(np.minimum(left.words[ours], right.words[theirs])),
            "longer": shortness(np.maximum(left.words[ours], right.words[theirs])),
        }

    def log_odds(self, left: Profiles, right: Profiles, pairs: np.ndarray) -> np.ndarray:
        """The natural log likelihood ratio of one writer against two, for each pair."""
        return self.calibration.log_odds(self.scores(left, right, pairs))

    def ceilings(self, profiles: Profiles) -> np.ndarray:
        """For each sample, the highest log ratio that holds for its kind of text among close colleagues.

        Two people who hold one office or write one genre of formal prose look just like one writer.
        """
        found = entry("ceilings")
        each = np.array([found["kinds"].get(str(name), found["other"]) for name in self._encoder.kind_names])
        return -np.log(profiles.sources @ np.exp(-each))

    @property
    def calibration(self) -> Calibration:
        return built_in("background_of_style" if self._style_only else "background")

    def _profiles(self, samples: Samples, first: int, stop: int) -> Profiles:
        pieces, count, writers = samples.offsets[first : stop + 1], stop - first, self._writers
        sums, ngrams, measures = np.zeros((2 * count, DIMENSIONS), np.float32), [], {}
        parts = feature_symbols(samples.pieces, self._encoder.common_words, pieces[0], pieces[-1])[
            : 2 - self._style_only
        ]
        styles = []
        for (name, slight), symbols, scaling in zip(NGRAMS.items(), parts, writers.scalings, strict=False):
            halves = regrouped(
                replace(symbols, offsets=symbols.offsets[pieces - pieces[0]]), np.full(count, 2)
            )
            self._encoder.add(halves, sums)
            styles.append(style_of(sums[::2] + sums[1::2]))
            ngrams.append(rows := scaling.scaled(count_ngrams(halves, 1, 1)))
            measures[f"own_{name}"] = np.log(
                paired_products(rows, rows, np.arange(2 * count).reshape(-1, 2)) + slight
            )
        known = ragged.row_sums(self._encoder.vocabulary.columns(rows.keys) >= 0, rows.offsets[::2])
        style, register = styles[-1], unit(register_of(sums[::2] + sums[1::2]) @ writers.whitening)
        halves_cosine = np.einsum("ij,ij->i", style_of(sums[::2]), style_of(sums[1::2])).clip(0.02)
        size, likeness = min(_COHORT, len(writers.style)), register @ writers.register.T
        nearest = np.argpartition(likeness, -size, axis=1)[:, -size:]
        cohort = writers.style[nearest].mean(axis=1)
        measures |= {
            "known_features": known / np.diff(rows.offsets[::2]).clip(1),
            "reliability": 2 * halves_cosine / (1 + halves_cosine),  # By the Spearman-Brown formula.
            "familiarity": np.take_along_axis(likeness, nearest, 1).mean(axis=1),
            "nearest_writers": np.partition(style @ writers.style.T, -size, axis=1)[:, -size:].mean(axis=1),
            "own_cohort": np.einsum("ij,ij->i", style, cohort),
            "cohort_crowding": np.einsum("ij,ij->i", cohort, cohort),
        }
        return Profiles(
            samples,
            style,
            styles[0],
            register,
            cohort,
            unit(writers.register[nearest].mean(axis=1)),
            np.eye(len(self._encoder.kind_names), dtype=np.float32)[self._encoder.kinds[nearest]].mean(
                axis=1
            ),
            ngrams,
            measures,
        )


def capped(log_odds: np.ndarray, ceilings: np.ndarray | float) -> np.ndarray:
    """Eased under `Background.ceilings`, so that the order stays."""
    return np.where(log_odds > 0, bounded(log_odds, (-ceilings, ceilings)), log_odds)
