"""How a profiler did on documents that it had not seen. It is stored with the model."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from stylome.learn import metrics
from stylome.learn.metrics import Bin, Share
from stylome.results import Result, Table
from stylome.tasks.profile.claims import FALSE_ALARMS, Limit, log_odds

CAVEAT = "These are estimates about groups of writers like those in training, never findings about a person."


@dataclass(frozen=True)
class LabelScore:
    """`caught` is the share of false claims to this label that are flagged; None if none can be."""

    label: str
    documents: int
    recognised: float
    caught: float | None


@dataclass(repr=False)
class Validation(Result):
    """Every label counts alike in these figures. `confusion[true][predicted]` follows `labels`.

    `answered` is the share of documents that were not unsure, and `right_when_answered` their accuracy.
    `families` gives each one's share of the decision.
    """

    column: str | None
    documents: int
    groups: int
    balanced_accuracy: Share
    macro_f1: float
    answered: float
    right_when_answered: float | None
    labels: list[LabelScore]
    confusion: list[list[int]]
    calibration: list[Bin]
    calibration_error: float
    families: dict[str, float]

    @property
    def headline(self) -> str:
        chance = 1 / len(self.labels)
        kept = f"{self.groups:,} authors or groups each kept whole" if self.groups < self.documents else ""
        return (
            f"Balanced accuracy on {self.documents:,} held-out documents{kept and f', with {kept}'}: "
            f"{self.balanced_accuracy}; guessing gets {chance:.0%}."
        ) + (" That is no better than guessing." if self.balanced_accuracy.low <= chance else "")

    def __repr__(self) -> str:
        return f"<Validation: {self.headline}>"

    def data(self) -> dict[str, Any]:
        return asdict(self)

    def table(self) -> Table:
        rows = [list(asdict(score).values()) for score in self.labels]
        return Table("", ["label", "documents", "recognised", "false_claims_caught"], rows)

    def summary(self) -> Sequence[str | Table]:
        names = [score.label for score in self.labels]
        sure = f"It was sure of {self.answered:.0%} of them"
        sure += (
            "."
            if self.right_when_answered is None
            else f", and right for {self.right_when_answered:.0%} of those."
        )
        caught = f"False claims caught at {FALSE_ALARMS:.0%} false alarms"
        return [
            self.headline,
            f"{sure} Calibration error: {self.calibration_error:.3f}.",
            Table("", [self.column or "Label", "Documents", "Recognised", caught], self.table().rows),
            Table(
                "Taken for",
                ["", *names],
                [[name, *row] for name, row in zip(names, self.confusion, strict=True)],
            ),
            CAVEAT,
        ]


def validated(
    column: str | None,
    names: Sequence[Any],
    labels: np.ndarray,
    groups: np.ndarray,
    log_probabilities: np.ndarray,
    is_sure: np.ndarray,
    limits: list[Limit | None],
    families: dict[str, float],
) -> Validation:
    """`log_probabilities` are held out, and `limits` are each label's."""
    predicted, confidence, sizes = (
        log_probabilities.argmax(axis=1),
        np.exp(log_probabilities.max(axis=1)),
        np.bincount(labels),
    )
    right, weights = predicted == labels, 1 / sizes[labels]
    confusion = np.bincount(labels * len(sizes) + predicted, minlength=len(sizes) ** 2).reshape(
        len(sizes), -1
    )
    scores = [
        LabelScore(
            str(names[label]),
            int(sizes[label]),
            float(right[labels == label].mean()),
            float(np.mean(log_odds(log_probabilities[labels != label], label) < limit.below))
            if limit
            else None,
        )
        for label, limit in enumerate(limits)
    ]
    return Validation(
        column,
        len(labels),
        len(np.unique(groups)),
        metrics.balanced_accuracy(labels, predicted, groups),
        metrics.macro_f1(labels, predicted),
        float(np.average(is_sure, weights=weights)),
        float(np.average(right[is_sure], weights=weights[is_sure])) if is_sure.any() else None,
        scores,
        confusion.tolist(),
        metrics.calibration_bins(confidence, right, weights=weights),
        metrics.calibration_error(confidence, right, weights=weights),
        families,
    )
