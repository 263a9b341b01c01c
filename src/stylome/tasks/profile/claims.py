"""How strongly a text must contradict its declared label to be flagged."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from stylome.learn.logistic import log_sum_exp

FALSE_ALARMS = 0.01
FEWEST_GROUPS = 10
# The limit rests on a sample of true claims, so it is set to hold with this probability.
_ASSURANCE = 0.95
# The share to aim at where the groups are too few for that.
_RAREST = 0.002
_ODDS_AGAINST = 4


@dataclass(frozen=True)
class Limit:
    """A claim is flagged below the log-odds `below`, which befalls about `false_alarms` of true ones."""

    below: float
    false_alarms: float


def log_odds(log_probabilities: np.ndarray, label: int) -> np.ndarray:
    """Of one label against the mean of the others."""
    others = np.delete(log_probabilities, label, axis=1)
    return log_probabilities[:, label] - log_sum_exp(others) + np.log(others.shape[1])


def limits_for(log_probabilities: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> list[Limit | None]:
    """Each label's, from held-out log probabilities."""
    return [
        limit_for(log_odds(log_probabilities[labels == label], label), len(set(groups[labels == label])))
        for label in range(log_probabilities.shape[1])
    ]


def limit_for(true_claims: np.ndarray, groups: int) -> Limit | None:
    """From the held-out log-odds of a label's own documents. None if their groups are too few to tell."""
    if groups < FEWEST_GROUPS:
        return None
    size, highest = len(true_claims), -float(np.log(_ODDS_AGAINST))
    # A group's documents tend to look odd together, so only the groups count as independent trials.
    allowed = np.sum(special.bdtr(np.arange(groups // 50 + 1), groups, FALSE_ALARMS) <= 1 - _ASSURANCE)
    if rank := int(max(allowed * (size + 1) / (groups + 1), _RAREST * size)):
        below = min(float(np.sort(true_claims)[rank - 1]), highest)
        return Limit(below, min(rank, int(np.sum(true_claims < below)) + 1) / (size + 1))
    # Too few to show the rarest hundredth: go beyond them all, and beyond a normal tail fitted to them.
    reach = special.stdtrit(groups - 1, _RAREST) * true_claims.std(ddof=1) * (1 + 1 / groups) ** 0.5
    return Limit(float(min(true_claims.mean() + reach, true_claims.min(), highest)), FALSE_ALARMS)
