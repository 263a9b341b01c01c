"""A profiler's record, and what it says of texts."""

from typing import Any

from stylome.report.charts import bars
from stylome.report.pages.attribution import family_chart
from stylome.report.pages.evaluation import calibration_chart, confusion_chart
from stylome.report.pages.summary import answer_and_trust
from stylome.results import Table, percent
from stylome.tasks.profile.result import Profile, Profiles
from stylome.tasks.profile.validation import CAVEAT, Validation

_IN_FULL, _MOST_BARS = 3, 10


def context(result: Validation | Profiles) -> dict[str, Any]:
    if isinstance(result, Validation):
        score, chance = result.balanced_accuracy, 1 / len(result.labels)
        answer = f"The model recognises {result.column or 'the label'} in {score.value:.0%} of new texts."
        opening = {"answer": answer if score.low > chance else "The model does no better than guessing."}
        return (
            _record(result)
            | opening
            | {"trust": "", "has_record": True, "texts": None, "cases": [], "cautions": []}
        )
    shown = result.listed
    is_one = len(result) == 1 and not result.checks_claims
    opening = {"answer": result[0].reason, "trust": ""} if is_one else answer_and_trust(result.headline)
    return _record(result.validation) | {
        "answer": opening["answer"],
        "trust": f"{opening['trust']} {result.assumed * result.has_estimates}",
        "has_record": result.has_estimates,
        "texts": None if is_one else result.overview(),
        "cases": [_case(one) for one in shown if one.probabilities or one.first_person]
        if len(shown) <= _IN_FULL
        else [],
        "cautions": result.notes,
    }


def _case(one: Profile) -> dict[str, Any]:
    if not one.probabilities:
        return {"profile": one, "charts": []}
    ranked = sorted(one.probabilities.items(), key=lambda item: -item[1])
    rows = [bars.Bar(label, share, percent(share)) for label, share in ranked[:_MOST_BARS]]
    sides = f"To the right for {ranked[0][0]}, to the left for {ranked[1][0]}."
    charts = [
        bars.shares("labels", "The probability of each label.", rows, "Probability"),
        family_chart(one.families, sides, "Weight, in natural log-odds"),
    ]
    return {"profile": one, "charts": list(filter(None, charts))}


def _record(record: Validation) -> dict[str, Any]:
    names = [score.label for score in record.labels]
    counts = {
        (truth, answer): count
        for truth, row in zip(names, record.confusion, strict=True)
        for answer, count in zip(names, row, strict=True)
        if count
    }
    weightiest = sorted(record.families.items(), key=lambda item: -item[1])[:_MOST_BARS]
    rows = [bars.Bar(family, share, f"{share:.0%}") for family, share in weightiest]
    return {
        "record": record,
        "caveat": CAVEAT,
        "labels": next(part for part in record.summary() if isinstance(part, Table)),
        "confusion": confusion_chart(counts, "Rows are true labels, and columns the estimates."),
        "calibration": calibration_chart(record.calibration, "A larger dot holds more texts."),
        "families": bars.shares("families", "Each kind’s share of the decision.", rows, "Share"),
        "settings": {"label": record.column, "training_documents": record.documents, "groups": record.groups},
    }
