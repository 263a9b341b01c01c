"""How likely a stream of events is for each actor, and for someone else.

Actors' distributions scatter round the population's, and a stream's round its actor's, each as a Dirichlet.
The first scatter is measured on the cohort. The second is unknown, so a range of it is averaged over.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array
from scipy.special import gammaln, logsumexp, softmax

from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.tally import runs
from stylome.text import ragged

# A stream's concentration round an actor, in multiples of the actors' round the population. The low end
# is for events that come in bursts, as words do.
_OWN = np.array([0.1, 0.3, 1, 3, 8, 20, 100, 10_000])
_NEIGHBOURS = 12
_STRANGER = np.array([0.08, 0.25, 0.5, 1, 2, 4])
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

    def weigh(self, stream: Sketch, actors: Sequence[Sketch]) -> tuple[np.ndarray, dict[str, float]]:
        """The log likelihood of each of these actors, and named inputs that say how the best stands out.

        Someone else may be any new member of the population, or one more of the runners-up's kind.
        """
        usual, stranger = self._usual(stream.keys), self.stranger(stream)
        chances = np.array([self._chances(stream, actor, usual) for actor in actors])
        own = logsumexp(chances, axis=1) - np.log(len(_OWN))
        best, *rivals = np.argsort(-own, kind="stable")[: _NEIGHBOURS + 1].tolist()
        field = own[rivals] if rivals else np.array([stranger])
        kindred = Population([actors[at] for at in rivals]).stranger(stream) if len(rivals) > 1 else stranger
        tightness = softmax(chances, axis=1) @ np.log(_OWN.clip(max=300))
        return own, {
            "beyond_stranger": np.arcsinh(own[best] - stranger),
            "beyond_kindred": np.arcsinh(own[best] - kindred),
            "margin": np.arcsinh(own[best] - field[0]),
            "standing": np.arcsinh((own[best] - field.mean()) / (field.std() + 3)),
            "runner_up": np.arcsinh(field[0] - stranger),
            "tightness": tightness[best],
            "rivals_tightness": tightness[rivals or [best]].mean(),
            "events": np.log(_sure(stream).sum()),
            "kinds_of_event": np.log(len(stream.keys)),
            "known_events": np.log(_sure(actors[best]).sum()),
        }

    def stranger(self, stream: Sketch) -> float:
        """The log likelihood of a new member of this population."""
        return _log_mean(_log_chance(_sure(stream), self._usual(stream.keys), self.concentration * _STRANGER))

    def contrasts(self, stream: Sketch, actor: Sketch, rival: Sketch | None) -> np.ndarray:
        """For each event of the stream, the log ratio of its rates for the two, times its count."""
        usual = self._usual(stream.keys)
        other = usual if rival is None else self._expected(stream.keys, rival, usual)
        return _sure(stream) * np.log(self._expected(stream.keys, actor, usual) / other)

    def _chances(self, stream: Sketch, actor: Sketch, usual: np.ndarray) -> np.ndarray:
        seen = _sure(actor).sum() + self.concentration
        concentrations = 1 / (1 / seen + 1 / (self.concentration * _OWN))
        return _log_chance(_sure(stream), self._expected(stream.keys, actor, usual), concentrations)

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
