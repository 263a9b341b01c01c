"""What `stylome evaluate` and the workbench ask: attribution or verification, as the corpus calls for."""

from collections.abc import Sequence
from typing import Any

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.results import Result

# What an option for attribution is when nobody has set it.
_UNSET = {"split": "auto", "folds": 5, "paper": False, "groups": None}


def evaluated(
    corpus: Corpus,
    methods: Sequence[str] | None,
    verification: bool,
    features: dict[str, Any],
    **for_attribution: Any,
) -> Result:
    """`for_attribution` are the other options of `compare_methods`."""
    if verification or {"problem", "same"} <= corpus.columns.keys():
        from stylome.tasks.verify.evaluation import evaluate_verification

        if _UNSET | for_attribution != _UNSET:
            raise StylomeError("Verification builds its own problems. Drop the options for attribution.")
        return evaluate_verification(corpus, *([methods] if methods else []), **features)
    from stylome.evaluate.comparison import compare_methods

    return compare_methods(corpus, methods=methods, **for_attribution, **features)
