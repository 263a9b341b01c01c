"""Which of many claims to doubt, allowing for how many were screened."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

from stylome.results import Table, counted
from stylome.tasks.verify.verdict import MEANING, Verdict, Verdicts

FALSE_FLAGS = 0.1
# Real writers stray further than a normal curve allows. Training writers of four genres need this margin.
TAIL_MARGIN = 3


def threshold_for(screened: int) -> float:
    """The log10 LR below which all of so many honest texts together should give about `FALSE_FLAGS` flags.

    A calibrated, normal ln LR has mean m and variance 2m for one writer (van Leeuwen and Brümmer, 2013).
    Whatever m is, it falls below -z²/2 with a chance of at most Φ(-z). Bonferroni's rule gives z.
    """
    return -(NormalDist().inv_cdf(FALSE_FLAGS / TAIL_MARGIN / max(1, screened)) ** 2) / 2 / math.log(10)


def flagged(verdicts: Iterable[Verdict]) -> "Claims":
    claims = Claims(verdicts)
    threshold = threshold_for(claims.screened)
    for verdict in claims:
        verdict.flagged = verdict.log10_lr < 0 and verdict.unbounded < threshold
    return claims


class Claims(Verdicts):
    """Verdicts on texts, each against the author that it claims."""

    @property
    def screened(self) -> int:
        """The texts that could be weighed."""
        return sum(verdict.explain is not None for verdict in self)

    @property
    def expected_false(self) -> float:
        """How many flags to expect, if every claim is honest."""
        return FALSE_FLAGS * bool(self.screened)

    def table(self) -> Table:
        table = super().table()
        rows = [(*row, one.flagged, self.expected_false) for row, one in zip(table.rows, self, strict=True)]
        return Table("", [*table.columns, "flagged", "false_flags_expected"], rows)

    def headline(self) -> str:
        count, unweighed = sum(bool(one.flagged) for one in self), len(self) - self.screened
        rest = f", and {unweighed:,} more could not be weighed" * bool(unweighed)
        flags = f"{count:,} of {counted(self.screened, 'text')} {'is' if count == 1 else 'are'} flagged"
        return f"{flags} as unlike the claimed author's writing{rest}."

    def in_order(self) -> list[Verdict]:
        return sorted(self, key=lambda one: (not one.flagged, not one.explain, one.unbounded))

    def overview(self) -> Table:
        rows = [
            (
                one.id,
                str(one.author or ""),
                "flagged" if one.flagged else "",
                f"{one.log10_lr:+.2f}",
                one.conclusion if one.explain else f"not weighed. {one.reason}",
            )
            for one in self.in_order()
        ]
        return Table("", ["Text", "Claimed author", "Flag", "log10 LR", "Conclusion"], rows)

    def notes(self) -> list[str]:
        return [
            f"Flags allow for the {counted(self.screened, 'text')} screened. If every claim is honest, "
            f"expect about {FALSE_FLAGS:g} false flags: one in {1 / FALSE_FLAGS:.0f} such screenings.",
            "A flag is a reason to ask, not a finding: help, editing and a new kind of task also change a "
            "style. A text without a flag is not cleared.",
            MEANING,
        ]

    def summary(self) -> Sequence[str | Table]:
        return [self.headline(), self.overview(), *self.notes(), *self.cautions()]
