"""From what a model predicts of a text to the answer that the user's terms allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stylome.engine.calibration import LONGEST_LOG_ODDS
from stylome.errors import StylomeError
from stylome.fingerprint.scorer import best_first
from stylome.learn.logistic import sigmoid
from stylome.results import percent
from stylome.tasks.attribute.answer import Answer, Evidence, percent_against
from stylome.tasks.names import case_questions

_RIVALS = 5


@dataclass(eq=False)
class Prediction:
    """`probabilities` are those of `names` if the author is a candidate, and `known` the log likelihood
    ratio of that.

    A `refusal` says why nothing could be weighed.
    """

    names: Sequence[Any] | np.ndarray
    probabilities: np.ndarray
    known: float = 0.0
    refusal: str | None = None
    cautions: list[str] = field(default_factory=list)
    explain: Callable[[], Evidence] | None = None

    @classmethod
    def refused(cls, refusal: str) -> "Prediction":
        return cls([], np.zeros(0), refusal=refusal)


@dataclass(frozen=True)
class DecisionPolicy:
    threshold: float = 0.8
    prior_other: float = 0.5
    closed: bool = False
    top: int = 100
    evidence: bool = True
    facts: dict[str, Any] = field(default_factory=dict)  # Of the model, for the record.

    def __post_init__(self) -> None:
        if not 0 <= self.prior_other < 1:
            raise StylomeError(
                f"The prior for someone else is {self.prior_other}. Give a probability below 1."
            )
        if not 0 <= self.threshold <= 1:
            raise StylomeError(f"The threshold is {self.threshold}. Give a probability, such as 0.8.")
        if self.top < 1:
            raise StylomeError(f"top is {self.top}. Ask for at least one candidate.")

    def answer(self, name: str, text: str, prediction: Prediction) -> Answer:
        settings = {
            **self.facts,
            "threshold": self.threshold,
            "prior_other": self.prior_other,
            "closed": self.closed,
        }
        if prediction.refusal:
            return Answer(name, text, None, f"No name: {prediction.refusal}", None, [], settings=settings)
        other = 0.0
        if self.prior_other and not self.closed:
            known = np.clip(prediction.known, -LONGEST_LOG_ODDS, LONGEST_LOG_ODDS)
            other = float(sigmoid(np.log(self.prior_other / (1 - self.prior_other)) - known))
        order = best_first(prediction.probabilities, self.top).tolist()
        ranking = [(prediction.names[at], float(prediction.probabilities[at]) * (1 - other)) for at in order]
        (best, probability), author = ranking[0], None
        if probability < self.threshold:
            shown = percent_against(probability, self.threshold)
            needed = f"{100 * self.threshold:g}%"
            reason = (
                f"No name: someone else ({percent(other)}) is likelier than any candidate."
                if other > probability
                else f"No name: {best} is the likeliest ({shown}), but a name needs {needed}."
            )
        else:
            author, reason = best, f"{best} is the likeliest author ({percent(probability)})."
        explain = prediction.explain if self.evidence else None
        cautions = [*prediction.cautions, *case_questions(name for name, _ in ranking[:_RIVALS])]
        return Answer(name, text, author, reason, other, ranking, cautions, settings, explain)
