"""How likely a stream of events is for each actor, and for someone else.

Actors' distributions scatter round the population's, and a stream's round its actor's, each as a Dirichlet.
The first scatter is measured on the cohort. The second is unknown, so a range of it is averaged over.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array
from scipy.special import gammaln, logsumexp

from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.tally import runs
from stylome.text import ragged

# A stream's concentration round an actor, in multiples of the actors' round the population. A stream that
# is no closer to an actor than the second range allows is taken for a look-alike's.
_OWN, _LOOK_ALIKE = np.array([20.0, 100, 10_000]), np.array([1.0, 3, 8])
_LOOK_ALIKE_CHANCE = 0.05
_NEIGHBOURS = 12
_STRANGER = np.array([0.25, 0.5, 1, 2, 4])
_MOST_MEASURED = 64
_UNSEEN_KINDS = 100
_BLOCK_ENTRIES, _BLOCK_SCORES = 2_000_000, 8_000_000


class Population:
    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self.size = len(sketches)
        self.keys, columns = np.unique(np.concatenate([own.keys for own in sketches]), return_inverse=True)
        self.shares = np.bincount(
            columns, np.concatenate([_sure(own) / _sure(own).sum() for own in sketches])
        )
        measured = [
            (_sure(own), self._usual(own.keys, _sure(own) / _sure(own).sum()))
            for own in sketches[:_MOST_MEASURED]
        ]

        def misfit(log_concentration: float) -> float:
            return -sum(_log_chance(*pair, np.exp([log_concentration]))[0] for pair in measured)

        self.concentration = float(
            np.exp(minimize_scalar(misfit, bounds=(-2, 12), method="bounded", options={"xatol": 0.05}).x)
        )

    def likeliest(self, streams: Sequence[Sketch], actors: Iterable[Sketch], count: int) -> np.ndarray:
        """For each stream, the places of the actors whose rates fit it best. They pass by once."""
        keys = np.unique(np.concatenate([stream.keys for stream in streams]))
        asked, priors = _matrix(streams, keys), self.concentration * self._usual(keys)
        best, places, first = np.zeros((len(streams), 0)), np.zeros((len(streams), 0), np.int64), 0
        for run in runs(actors, lambda actor: len(actor) / _BLOCK_ENTRIES + len(streams) / _BLOCK_SCORES, 1):
            gains = _matrix(run, keys)
            gains.data = np.log1p(gains.data / priors[gains.indices])
            sizes = np.log([_sure(actor).sum() + self.concentration for actor in run])
            best = np.hstack([best, (asked @ gains.T).toarray() - np.outer(asked.sum(axis=1), sizes)])
            places = np.hstack([places, np.tile(first + np.arange(len(run)), (len(streams), 1))])
            kept = np.argsort(-best, axis=1, kind="stable")[:, :count]
            best, places = np.take_along_axis(best, kept, 1), np.take_along_axis(places, kept, 1)
            first += len(run)
        return places

    def weigh(self, stream: Sketch, actors: Sequence[Sketch], everyone: int) -> tuple[np.ndarray, float]:
        """The log likelihood of each of these best actors out of `everyone`, and of someone else."""
        usual = self._usual(stream.keys)
        own, alike = np.transpose([self._fits(stream, actor, usual) for actor in actors])
        # Someone else may be a look-alike, or fit as the runners-up do, or be one more of their kind.
        rivals = np.argsort(-own, kind="stable")[1 : _NEIGHBOURS + 1]
        others = [*(alike + np.log(_LOOK_ALIKE_CHANCE)), *own[rivals]]
        if len(rivals) > 1:
            others.append(Population([actors[at] for at in rivals]).stranger(stream) + np.log(len(rivals)))
        return own, float(np.logaddexp(self.stranger(stream), logsumexp(others) - np.log(everyone)))

    def stranger(self, stream: Sketch) -> float:
        """The log likelihood of a new member of this population."""
        return _log_mean(_log_chance(_sure(stream), self._usual(stream.keys), self.concentration * _STRANGER))

    def contrasts(self, stream: Sketch, actor: Sketch, rival: Sketch | None) -> np.ndarray:
        """For each event of the stream, the log ratio of its rates for the two, times its count."""
        usual = self._usual(stream.keys)
        other = usual if rival is None else self._expected(stream.keys, rival, usual)
        return _sure(stream) * np.log(self._expected(stream.keys, actor, usual) / other)

    def _fits(self, stream: Sketch, actor: Sketch, usual: np.ndarray) -> tuple[float, float]:
        seen = _sure(actor).sum() + self.concentration
        concentrations = 1 / (1 / seen + 1 / (self.concentration * np.append(_OWN, _LOOK_ALIKE)))
        chances = _log_chance(_sure(stream), self._expected(stream.keys, actor, usual), concentrations)
        return _log_mean(chances[: len(_OWN)]), _log_mean(chances[len(_OWN) :])

    def _expected(self, keys: np.ndarray, actor: Sketch, usual: np.ndarray) -> np.ndarray:
        order, counts = np.argsort(actor.keys), _sure(actor)
        own = _looked_up(actor.keys[order], counts[order], keys)
        return (own + self.concentration * usual) / (counts.sum() + self.concentration)

    def _usual(self, keys: np.ndarray, left_out: np.ndarray | None = None) -> np.ndarray:
        """The population's rates, with one more actor who has every event alike."""
        shares = _looked_up(self.keys, self.shares, keys) - (0 if left_out is None else left_out)
        return (shares.clip(0) + 1 / (len(self.keys) + _UNSEEN_KINDS)) / (self.size + (left_out is None))


def _sure(sketch: Sketch) -> np.ndarray:
    return np.maximum(sketch.counts - sketch.errors, 1e-300)


def _matrix(sketches: Sequence[Sketch], keys: np.ndarray) -> csr_array:
    """A row of counts for each sketch, and a column for each of the sorted keys."""
    own, counts = np.concatenate([one.keys for one in sketches]), np.concatenate(list(map(_sure, sketches)))
    rows = ragged.owners(ragged.offsets_of(list(map(len, sketches))))
    columns = keys.searchsorted(own).clip(max=len(keys) - 1)
    held = keys[columns] == own
    return csr_array((counts[held], (rows[held], columns[held])), (len(sketches), len(keys)))


def _looked_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return values[places] * (keys[places] == wanted)


def _log_chance(counts: np.ndarray, rates: np.ndarray, concentrations: np.ndarray) -> np.ndarray:
    """Dirichlet-multinomial, for each concentration, but for a term of the counts alone."""
    priors = concentrations[:, None] * rates
    each = (gammaln(priors + counts) - gammaln(priors)).sum(axis=1)
    return each + gammaln(concentrations) - gammaln(concentrations + counts.sum())


def _log_mean(logarithms: np.ndarray) -> float:
    return float(np.logaddexp.reduce(logarithms) - np.log(len(logarithms)))
