"""What a method makes of a case, and the verdict that follows from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stylome.learn.ratios import Validation
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.samples import Span
from stylome.tasks.verify.verdict import Evidence, Passage, Verdict, reason_for


@dataclass
class Weighing:
    """`parts` has each family's part of the log10 LR, before that is held within `bounds`.

    `alone` gives the log10 LR that each of some passages would get by itself.
    """

    parts: dict[str, float]
    bounds: tuple[float, float]
    alone: Callable[[list[list[Span]]], list[float]]
    calibration: str
    cautions: list[str]
    validation: Validation | None = None
    left_out: dict[str, str] = field(default_factory=dict)

    def verdict(self, case: Case, settings: dict[str, Any]) -> Verdict:
        unbounded = sum(self.parts.values())
        log10_lr = float(np.clip(unbounded, *self.bounds)) + 0.0  # Never minus zero.

        def explain() -> Evidence:
            passages = case.passages()
            scores = self.alone(passages) if len(passages) > 1 else [log10_lr]
            return Evidence(
                {family: part * log10_lr / (unbounded or 1) for family, part in self.parts.items()},
                [Passage(*case.place(one), score) for one, score in zip(passages, scores, strict=True)],
                case.shared,
                self.left_out,
            )

        rival = "someone else in the reference population" if self.validation else "someone else"
        reason = reason_for(log10_lr, log10_lr != unbounded, rival)
        cautions = list(self.cautions)
        if case.copied_words:
            cautions.append(
                f"{case.copied_words:,} words of the questioned text are also in the known texts, or repeat "
                "earlier ones, and were not weighed."
            )
        settings = settings | {"calibration": self.calibration}
        return Verdict(
            case.id, case.text, log10_lr, reason, self.bounds, self.validation, cautions, settings, explain
        )
