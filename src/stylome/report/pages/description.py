"""What marks each author."""

from typing import Any

from stylome import progress
from stylome.report.charts import habits
from stylome.results import Table, counted
from stylome.tasks.describe.portraits import AT_A_GLANCE, Description, Portrait

_IN_FULL, _MOST_CURVES, _MOST_RANGES = 12, 7, 9


def context(result: Description) -> dict[str, Any]:
    authors = result.authors
    shown, cases = authors[:_IN_FULL], []
    with progress.stage("Drawing the authors", len(shown)) as advance:
        for portrait in shown:
            cases.append(_case(result, portrait))
            advance(1)
    rows = [
        (one.author, one.texts, one.words, one.habits[0].sentence if one.habits else "None stands out.")
        for one in authors
    ]
    curves = {one.author: one.ranges.mean for one in authors[:_MOST_CURVES]}
    whole = {"(the whole corpus)": result.corpus.mean} if result.has_others else {}
    return {
        "result": result,
        "answer": _answer(result),
        "overview": Table("", ["Author", "Texts", "Words", "Clearest habit"], rows),
        "word_lengths": habits.word_lengths(result.features, curves, whole),
        "all_curves": len(curves) == len(authors),
        "cases": cases,
        "settings": {"features_measured": len(result.features), "left_out": result.left_out},
    }


def _answer(result: Description) -> str:
    first, *others = result.authors
    if others:
        marked = sum(bool(one.habits) for one in result.authors)
        return f"{marked:,} of {len(result.authors):,} authors show habits that set them apart."
    if not result.has_others:
        return f"How {first.author} writes, in {counted(first.words, 'word')}."
    return f"{first.author} has {counted(len(first.habits), 'habit')} both steady and rare."


def _case(result: Description, portrait: Portrait) -> dict[str, Any]:
    own = [habit.feature for habit in portrait.habits]
    usual = [feature for feature in result.features if feature.name in AT_A_GLANCE]
    places = (result.features.index(feature) for feature in usual + own)
    shown = list(dict.fromkeys(at for at in places if portrait.ranges.count[at]))[:_MOST_RANGES]
    ranges = habits.ranges({at: result.features[at] for at in shown}, portrait.ranges, result.corpus)
    return {"portrait": portrait, "charts": [ranges, habits.fingerprint(portrait.commonest)]}
