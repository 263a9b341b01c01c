"""Which of many claims to doubt, allowing for how many were screened."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import NormalDist

from stylome.results import Table, counted
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.verify.verdict import MEANING, Verdict, Verdicts

FALSE_FLAGS = 0.1
# Real writers stray further than a normal curve allows, but most who do are still among the closest to their
# own text. So a ratio alone gets this margin, and one that the ranking bears out gets this much credit.
MARGIN = 3
FEWEST_RANKED, _CLOSEST_SHARE = 6, 1 / 3


def threshold_for(screened: int, is_ranked: bool) -> float:
    """The log10 LR under which a text is doubted, so that so many honest ones give `FALSE_FLAGS` flags.

    A calibrated, normal ln LR has mean m and variance 2m for one writer (van Leeuwen and Brümmer, 2013).
    Whatever m is, it falls below -z²/2 with a chance of at most Φ(-z). Bonferroni's rule gives z.
    """
    chance = FALSE_FLAGS / max(1, screened) * (MARGIN if is_ranked else 1 / MARGIN)
    return -(NormalDist().inv_cdf(min(chance, FALSE_FLAGS)) ** 2) / 2 / math.log(10)


def flagged(verdicts: Iterable[Verdict], writers: int, rank: Callable[[list[str], int], Answers]) -> "Claims":
    """A doubted text is flagged unless its author is among the closest third of the known `writers`.

    `rank` gives so many of the closest writers for each of some texts.
    """
    claims, is_ranked = Claims(verdicts), writers >= FEWEST_RANKED
    threshold = threshold_for(claims.screened, is_ranked)
    for verdict in claims:
        verdict.flagged = verdict.log10_lr < 0 and verdict.unbounded < threshold
    if is_ranked and (doubted := [verdict for verdict in claims if verdict.flagged]):
        answers = rank([verdict.text for verdict in doubted], int(_CLOSEST_SHARE * writers))
        for verdict, answer in zip(doubted, answers, strict=True):
            verdict.flagged = bool(answer.ranking) and verdict.author not in dict(answer.ranking)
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
