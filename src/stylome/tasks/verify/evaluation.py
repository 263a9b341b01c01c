"""How well each method of verification does on the user's own texts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from stylome.corpus import Corpus, as_known
from stylome.errors import StylomeError
from stylome.ingest.pan import Problem, problems_in
from stylome.learn.ratios import Validation
from stylome.results import Result, Table
from stylome.tasks.verify.claims import prepared
from stylome.tasks.verify.comparison import METHODS, check_methods
from stylome.tasks.verify.reference import FEWEST_WRITERS

_HALVES = (
    "Too few authors have two separate works, so same-author problems are halves of one work. They are far "
    "easier than real cases."
)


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
    verifier = prepared(reference, problems, **options)
    comparison = verifier.comparison
    models = {
        method: verifier.labelled(method) or (comparison and comparison.built(method)) for method in methods
    }
    # Labelled problems are scored whole, and built ones at the longest lengths that the corpus can supply.
    records = {
        method: model.whole_record() if problems else found[0]
        for method, model in models.items()
        if model and (found := model.record(*model.longest))
    }
    if not (comparison and records):
        raise StylomeError(
            f"There is too little text to verify. Give texts by {FEWEST_WRITERS} authors or more."
        )
    method, record = next(iter(records.items()))
    design = (
        f"{record.same_problems:,} same-author and {record.different_problems:,} different-author problems"
    )
    if problems or not (model := models[method]):
        return VerificationScores(records, design + ", each scored by weights learnt from others.")
    design += " of about {:,} known and {:,} questioned words, authors held out.".format(*model.longest)
    return VerificationScores(records, design, [] if comparison.has_works else [_HALVES])
