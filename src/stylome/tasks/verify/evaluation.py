"""How well each method of verification does on the user's own texts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from stylome.corpus import Corpus, as_known
from stylome.errors import StylomeError
from stylome.ingest.pan import Problem, problems_in
from stylome.learn.ratios import Validation
from stylome.results import Result, Table
from stylome.tasks.verify.calibration import METHODS, check_methods
from stylome.tasks.verify.claims import prepared
from stylome.tasks.verify.examiner import Basis, Examiner
from stylome.tasks.verify.reference import FEWEST_WRITERS


@dataclass
class VerificationScores(Result):
    """Each method's record on held-out problems; `design` says how they were made."""

    methods: dict[str, Validation]
    design: str
    cautions: list[str] = field(default_factory=list)

    def data(self) -> dict[str, Any]:
        methods = [{"method": name, **asdict(record)} for name, record in self.methods.items()]
        return {"design": self.design, "cautions": self.cautions, "methods": methods}

    def table(self) -> Table:
        columns = ["auc", "c_at_1", "cllr", "misleading_same", "misleading_different"]
        rows = [(name, *(getattr(record, one) for one in columns)) for name, record in self.methods.items()]
        return Table("", ["method", *columns], rows)

    def summary(self) -> Sequence[str | Table]:
        titles = ["Method", "AUC", "c@1", "Cllr", "Misleading: same", "Misleading: different"]
        return [
            self.design,
            Table("", titles, self.table().rows),
            "A Cllr of 0 is perfect; 1 tells nothing.",
            *self.cautions,
        ]


def evaluate_verification(
    source: Corpus | Sequence[Problem], methods: Sequence[str] = tuple(METHODS), **options: Any
) -> VerificationScores:
    """Cross-validate on labelled problems, such as PAN's folders, or on a corpus with authors."""
    check_methods(methods)
    problems = problems_in(source) if isinstance(source, Corpus) else source
    reference = as_known(source) if isinstance(source, Corpus) and not problems else None
    examiner = prepared(reference, problems, **options).examiner
    basis = examiner and (examiner.labelled or _usual_basis(examiner))
    calibrations = {method: one for method in methods if basis and (one := basis.trial.calibration(method))}
    if not (basis and calibrations):
        raise StylomeError(
            f"There is too little text to verify. Give texts by {FEWEST_WRITERS} authors or more."
        )
    same = basis.trial.same
    design = f"{same.sum():,} same-author and {(~same).sum():,} different-author problems"
    if basis.is_built:
        design += f" of {basis.known:,} known and {basis.questioned:,} questioned words, authors held out."
    else:
        design += ", each scored by weights learnt from others."
    return VerificationScores(
        {name: one.validation for name, one in calibrations.items()}, design, basis.cautions
    )


def _usual_basis(examiner: Examiner) -> Basis:
    """A usual text, against the rest of a usual author's."""
    reference = examiner.reference
    total = np.median(reference.totals)
    questioned = min(np.median(np.repeat(reference.words, reference.words // 10 + 1)), total / 2)
    return examiner.basis(int(total - questioned), int(questioned))
