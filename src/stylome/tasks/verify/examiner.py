"""Weighs cases against one reference."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from stylome import parallel, progress
from stylome.features.family import Family
from stylome.tasks.verify.calibration import Calibration, Trial
from stylome.tasks.verify.case import Case, commonest_of
from stylome.tasks.verify.comparer import GRAMMAR, Comparer, Scores
from stylome.tasks.verify.problems import Builder
from stylome.tasks.verify.reference import FEWEST_WORDS, FEWEST_WRITERS, Reference, chance_key
from stylome.tasks.verify.samples import LONGEST, Span, length, spaced, spans
from stylome.tasks.verify.weighing import Weighing

_MOST_KNOWN_SAMPLES, _MOST_QUESTIONED_SAMPLES = 8, 16
# Up to this much longer than the calibration's problems, a text is weighed whole.
_LEEWAY = 1.45
_LEAST_SHARE_OF_LANGUAGE = 1 / 3
_GRAMMAR_TITLE = "Grammar (LambdaG)"
_HALVES = (
    "Too few writers in the reference have several texts, so same-author problems were made from halves "
    "of one text. Name the reference's authors for a surer ratio."
)


@dataclass(frozen=True)
class Basis:
    """The problems that calibrate a case, and the words on each of their sides."""

    trial: Trial
    known: int
    questioned: int

    @property
    def is_built(self) -> bool:
        return self.trial.origin != "labelled"

    @property
    def cautions(self) -> list[str]:
        return [_HALVES] if self.trial.origin == "halves" else []


class Examiner:
    def __init__(self, reference: Reference, families: Sequence[Family], seed: int) -> None:
        self.reference, self._seed = reference, seed
        self.comparer = Comparer(reference, families, seed)
        self._titles = {family.name: family.title for family in families} | {GRAMMAR: _GRAMMAR_TITLE}
        self.labelled: Basis | None = None
        self._shortest = np.zeros(2)

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self.comparer, self._seed)

    def calibrate(self, cases: Sequence[Case], same: np.ndarray) -> None:
        """Prefer these problems to built ones, for any case that is not far shorter."""
        lengths = np.array([(case.known_words, case.questioned_words) for case in cases])
        known, questioned = np.minimum(np.quantile(lengths, 0.9, axis=0), LONGEST).astype(int).tolist()
        with progress.stage("Scoring the labelled problems", len(cases)) as advance:

            def score(case: Case) -> Scores:
                advance(1)
                without = self.involved(case)
                scores = self._scores(case, known, _fitting(case, [case.questioned], questioned), without)
                return scores.mean()

            scores = Scores.stacked(parallel.each(score, cases))
        # Problems with the same known texts are held out together.
        owners = np.unique([chance_key(case.whole.texts[0]) for case in cases], return_inverse=True)[1]
        writers = np.column_stack([owners, np.where(same, owners, -1 - np.arange(len(cases)))])
        self.labelled = Basis(Trial.of(scores, same, owners, writers, "labelled"), known, questioned)
        self._shortest = lengths.min(axis=0) / 2

    def involved(self, case: Case) -> tuple[int, ...]:
        """The writers to keep out of the reference for this case."""
        return self.reference.involved(case.whole, case.names)

    def suffices(self, case: Case) -> bool:
        return len(self.reference) - len(self.involved(case)) >= FEWEST_WRITERS

    def obstacle(self, case: Case) -> str | None:
        found, told = case.languages[1] or case.languages[0], [one for one in self.reference.languages if one]
        if found and sum(one in found for one in told) < _LEAST_SHARE_OF_LANGUAGE * len(told):
            return (
                f"The languages differ: the case is in {case.language}, and the reference mostly in "
                f"{commonest_of(told)}. Give a reference in the case's language, or none."
            )
        return None

    def weigh(self, case: Case, methods: Sequence[str]) -> dict[str, Weighing] | None:
        """By each method; None if too little of the reference is left."""
        without = self.involved(case)
        if len(self.reference) - len(without) < FEWEST_WRITERS:
            return None
        basis = self.basis(case.known_words, case.questioned_words)
        calibrations = [
            basis.trial.calibration(method, without if basis.is_built else ()) for method in methods
        ]
        if None in calibrations or min(basis.known, basis.questioned) < FEWEST_WORDS:
            return None
        samples = _fitting(case, [case.questioned], basis.questioned)
        values = basis.trial.values_of(self._scores(case, basis.known, samples, without))
        cautions = self._cautions(case, basis, len(without))
        return {
            method: Weighing(
                self._by_family(one, values),
                one.bounds,
                partial(self._passages, case, method),
                "reference" if basis.is_built else "labelled",
                cautions,
                one.validation,
                self.comparer.left_out,
            )
            for method, one in zip(methods, calibrations, strict=True)
            if one
        }

    def _passages(self, case: Case, method: str, passages: list[list[Span]]) -> list[float]:
        without = self.involved(case)
        basis = self.basis(case.known_words, length(passages[0]))
        if not (calibration := basis.trial.calibration(method, without if basis.is_built else ())):
            return [0.0] * len(passages)
        most = int(_LEEWAY * basis.questioned)
        samples = [
            spans(case.words, [row], min(most, stop - first), first) for [(row, first, stop)] in passages
        ]
        values = basis.trial.values_of(self._scores(case, basis.known, samples, without))
        log10_lrs = calibration.parts(values).sum(axis=1).reshape(-1, len(passages)).mean(axis=0)
        return log10_lrs.clip(*calibration.bounds).tolist()

    def basis(self, known: int, questioned: int) -> Basis:
        if self.labelled and (self._shortest <= (known, questioned)).all():
            return self.labelled
        lengths = self._builder.lengths(known, questioned)
        return Basis(self._builder.trial(lengths), lengths.known, lengths.questioned)

    def _scores(self, case: Case, known: int, questioned: list[list[Span]], without: Sequence[int]) -> Scores:
        """Of each known sample, of about `known` words, with each questioned one."""
        panel, ours = self.comparer.panel(without), _fitting(case, case.known, known)
        left, right = parallel.each(
            lambda side: self.comparer.sides(case.cutter.samples(side), panel), (ours, questioned)
        )
        return self.comparer.scores(left, right, np.argwhere(np.ones((len(ours), len(questioned)))), panel)

    def _by_family(self, calibration: Calibration, values: np.ndarray) -> dict[str, float]:
        parts: dict[str, float] = defaultdict(float)
        means = calibration.parts(values).mean(axis=0).tolist()
        for (_, family), part in zip(calibration.inputs, means, strict=True):
            parts[self._titles[family]] += part
        return dict(parts)

    def _cautions(self, case: Case, basis: Basis, involved: int) -> list[str]:
        cautions = basis.cautions
        if involved:
            cautions.append(
                f"Left out of the reference: {involved:,} of its writers, as the suspect or for wording "
                "that they share with the case."
            )
        for side, words, calibrated in (
            ("known", case.known_words, basis.known),
            ("questioned", case.questioned_words, basis.questioned),
        ):
            if words > _LEEWAY * calibrated:
                cautions.append(
                    f"The {side} text is longer than the calibration can match, so the ratio is the mean "
                    f"over samples of {calibrated:,} words."
                )
        return cautions


def _fitting(case: Case, rows: list[int], size: int) -> list[list[Span]]:
    """The texts whole or, as a ratio holds only at the length that it was calibrated for, in samples."""
    total = int(case.words[rows].sum())
    most = _MOST_KNOWN_SAMPLES if rows is case.known else _MOST_QUESTIONED_SAMPLES
    return spaced(case.words, rows, total if total <= _LEEWAY * size else size, most)
