"""A small neural network, for log-odds that are no weighted sum of their inputs."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from stylome import parallel

_FURTHEST = 5.0


@dataclass(eq=False, repr=False)
class Network:
    """One hidden layer over standardised inputs. It holds plain arrays, and needs only numpy to run."""

    mean: np.ndarray
    deviation: np.ndarray
    hidden: np.ndarray
    thresholds: np.ndarray
    weights: np.ndarray
    constant: float

    @classmethod
    def fitted(
        cls,
        inputs: np.ndarray,
        truth: np.ndarray,
        importance: np.ndarray | None = None,
        strength: float = 10.0,
        units: int = 12,
        members: int = 4,
        steps: int = 200,
    ) -> "Network":
        """The mean of `members` networks. `truth` may be a share; `strength` counts against summed loss."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mean, deviation = inputs.mean(axis=0), inputs.std(axis=0)
        deviation = np.where(deviation > 1e-6, deviation, 1)
        shares = np.stack([1 - truth, truth]) * (1 if importance is None else importance)
        outcomes, cases = np.nonzero(shares)
        scaled = _standard(inputs, mean, deviation).astype(np.float32)[cases]

        def member(seed: int) -> Any:
            network = MLPClassifier(
                (units,), solver="lbfgs", alpha=strength, max_iter=steps, random_state=seed
            )
            return network.fit(scaled, outcomes, sample_weight=shares[outcomes, cases].astype(np.float32))

        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            networks = parallel.each(member, range(members))
        return cls(
            mean,
            deviation,
            np.hstack([network.coefs_[0] for network in networks]),
            np.concatenate([network.intercepts_[0] for network in networks]),
            np.concatenate([network.coefs_[1][:, 0] for network in networks]) / members,
            float(np.mean([network.intercepts_[1] for network in networks])),
        )

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        active = _standard(inputs, self.mean, self.deviation) @ self.hidden + self.thresholds
        return np.maximum(active, 0) @ self.weights + self.constant

    def data(self) -> dict[str, Any]:
        """Plain lists, from which `of` makes the network again."""
        return {name: np.round(np.float64(value), 5).tolist() for name, value in vars(self).items()}

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Network":
        arrays = {name: np.array(value) for name, value in data.items() if name != "constant"}
        return cls(**arrays, constant=data["constant"])


def _standard(inputs: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    # Clipped, so that a case unlike any seen in training does not get a wild answer.
    return ((inputs - mean) / deviation).clip(-_FURTHEST, _FURTHEST)
