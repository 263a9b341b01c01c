"""From what a route found out about a text to the answer that the user's terms allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stylome.errors import StylomeError
from stylome.fingerprint.scorer import best_first
from stylome.learn.logistic import sigmoid
from stylome.results import percent
from stylome.tasks.attribute.answer import Answer, Evidence
from stylome.tasks.attribute.doubt import LONGEST_LOG_ODDS
from stylome.text.analysis import Analysis
from stylome.text.tokens import NUMBER

FEWEST_WORDS = 25
_FEWEST_DISTINCT_WORDS = 12


@dataclass(eq=False)
class Finding:
    """`shares` are the probabilities of `names` if the author is a candidate; `other` is the log
    likelihood ratio for someone else. A `refusal` says why there can be no name."""

    names: Sequence[Any] | np.ndarray
    shares: np.ndarray
    other: float = 0.0
    refusal: str | None = None
    cautions: list[str] = field(default_factory=list)
    explain: Callable[[], Evidence] | None = None


@dataclass(frozen=True)
class Terms:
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

    def answer(self, name: str, text: str, finding: Finding) -> Answer:
        settings = {
            **self.facts,
            "threshold": self.threshold,
            "prior_other": self.prior_other,
            "closed": self.closed,
        }
        if finding.refusal:
            return Answer(name, text, None, f"No name: {finding.refusal}", 1.0, [], settings=settings)
        other = 0.0
        if self.prior_other and not self.closed:
            bounded = np.clip(finding.other, -LONGEST_LOG_ODDS, LONGEST_LOG_ODDS)
            other = float(sigmoid(bounded + np.log(self.prior_other / (1 - self.prior_other))))
        order = best_first(finding.shares, self.top).tolist()
        ranking = [(finding.names[at], float(finding.shares[at]) * (1 - other)) for at in order]
        (best, probability), author = ranking[0], None
        if probability >= self.threshold:
            author, reason = best, f"{best} is the likeliest author ({percent(probability)})."
        elif other > probability:
            reason = f"No name: someone else ({percent(other)}) is likelier than any candidate."
        else:
            reason = (
                f"No name: {best} is the likeliest ({percent(probability)}), "
                f"but a name needs {self.threshold:.0%}."
            )
        explain = finding.explain if self.evidence else None
        return Answer(name, text, author, reason, other, ranking, finding.cautions, settings, explain)


def too_little(analysis: Analysis, row: int, which: str = "") -> str | None:
    tokens = slice(analysis.offsets[row], analysis.offsets[row + 1])
    words = analysis.hashes[tokens][analysis.kinds[tokens] < NUMBER]
    if not len(words) and not which:
        return "the text has no words." if analysis.texts[row] else "the text is empty."
    if len(words) < FEWEST_WORDS:
        return f"too little text. It has {len(words)} words{which}, and needs {FEWEST_WORDS}."
    if len(set(words[:2000].tolist())) < _FEWEST_DISTINCT_WORDS:
        return "too little text. It only repeats a few words."
    return None
