"""From what a route found out about a text to the answer that the user's terms allow."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from stylome.errors import StylomeError
from stylome.features.shared import Passage, copies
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
    likelihood ratio for someone else. With a `refusal`, only the order of the shares means anything."""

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
    top: int | None = None
    evidence: bool = True

    def __post_init__(self) -> None:
        if not 0 <= self.prior_other < 1:
            raise StylomeError(
                f"The prior for someone else is {self.prior_other}. Give a probability below 1."
            )
        if not 0 <= self.threshold <= 1:
            raise StylomeError(f"The threshold is {self.threshold}. Give a probability, such as 0.8.")
        if self.top is not None and self.top < 1:
            raise StylomeError(f"top is {self.top}. Ask for at least one candidate.")

    def answer(self, name: str, text: str, finding: Finding) -> Answer:
        settings = {key: value for key, value in asdict(self).items() if key not in ("top", "evidence")}
        if finding.refusal:
            return Answer(name, text, None, f"No name: {finding.refusal}", 1.0, [], settings=settings)
        other = 0.0
        if self.prior_other and not self.closed:
            bounded = np.clip(finding.other, -LONGEST_LOG_ODDS, LONGEST_LOG_ODDS)
            other = float(sigmoid(bounded + np.log(self.prior_other / (1 - self.prior_other))))
        order = np.argsort(-finding.shares, kind="stable")[: self.top].tolist()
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


def refusals(
    whole: Analysis, rest: Analysis, shared: list[Passage], sources: Sequence[str]
) -> list[str | None]:
    """For each text, why it cannot show a style. `rest` is the texts without their `shared` passages."""
    originals = copies(whole, shared)
    return [
        too_little(whole, row)
        or (
            row in originals
            and f"most of it is a copy of {sources[originals[row]]}, which is no evidence of style."
        )
        or too_little(rest, row, " that are not also in a known text")
        for row in range(len(whole))
    ]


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


def shared_caution(words: int) -> str:
    return f"{words:,} of its words also stand in a known text, and were not weighed."
