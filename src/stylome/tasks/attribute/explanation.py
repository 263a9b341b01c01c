"""An answer's evidence: the habits that can be counted, beside what the ensemble weighed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stylome.engine.concordance import Concordance, Side
from stylome.engine.ensemble import StackedEnsemble
from stylome.engine.evidence import Evidence, StyleAlone, by_family
from stylome.engine.habits import cited
from stylome.engine.stretches import stretches_of
from stylome.features.embedding import Embedding
from stylome.text.analysis import Analysis


def explained(
    text: Analysis,
    known: Concordance,
    names: Mapping[int, Any],
    pair: list[int],
    ensemble: StackedEnsemble,
    scores: np.ndarray,
    scale: float,
) -> Evidence:
    """Why the first of two writers stands above the second.

    Writers are numbered as in `known` and in the text's base `scores` `(n_writers, n_learners + 1)`.
    `names` has those who are candidates, and `scale` turns fused scores into natural log-odds.
    """
    first, second = pair
    contrast = np.zeros(len(scores))
    contrast[pair] = scale, -scale
    titles = [*(learner.family.title for learner in ensemble.learners), "Similarity ranking"]
    evidence = cited(
        str(names[first]),
        Side.of(Concordance(text, [""])),
        Side(known, known.writers == first),
        Side.of(known, without=[first]),
    )
    return evidence.weighed(
        by_family(titles, contrast @ scores * ensemble.weights),
        candidate=names[first],
        runner_up=names.get(second),
        passages=stretches_of(ensemble, text, contrast),
        left_out=ensemble.left_out,
        style_alone=_by_blind_learners(ensemble, scores, names, first),
    )


def _by_blind_learners(
    ensemble: StackedEnsemble, scores: np.ndarray, names: Mapping[int, Any], best: int
) -> StyleAlone | None:
    """None where the learners that never see a subject word are all there is."""
    families = [learner.family for learner in ensemble.learners]
    if not any(family.topical for family in families):
        return None
    is_blind = [not (family.topical or isinstance(family, Embedding)) for family in families]
    return style_alone(scores @ (ensemble.weights * [*is_blind, False]), names, best)


def style_alone(fused: np.ndarray, names: Mapping[int, Any], best: int) -> StyleAlone | None:
    """Where `best` stands by scores that see no subject word."""
    if not np.ptp(fused):
        return None
    place, opening = 1 + int((fused > fused[best]).sum()), "On style alone, without any subject word,"
    if place == 1:
        return StyleAlone(True, f"{opening} {names[best]} is also the closest of {len(fused):,} writers.")
    leader = names.get(int(fused.argmax()), "a writer in the reference")
    return StyleAlone(
        False,
        f"{opening} {leader} is the closest, and {names[best]} is number {place:,} of "
        f"{len(fused):,} writers. The lead may come from the subject.",
    )
