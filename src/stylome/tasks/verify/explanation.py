"""A verdict's habits against the reference's writers, and its ratio on style alone."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from stylome.corpus import Corpus
from stylome.engine.concordance import Concordance, Side
from stylome.engine.evidence import Evidence, StyleAlone
from stylome.engine.habits import UNNAMED, cited
from stylome.engine.screening import FEWEST_WORDS
from stylome.features.choice import FeatureChoice
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.reference import Reference
from stylome.tasks.verify.verdict import conclusion_for
from stylome.tasks.verify.weighing import Weighing
from stylome.text.normal import normalized


class Explainer:
    """`reference` is ready, or else a corpus's fields. `blind` weighs a case without subject words."""

    def __init__(
        self, reference: Reference | dict[str, Any] | None, blind: Callable[[Case, str], Weighing] | None
    ) -> None:
        self._given, self._blind = reference, blind

    def habits(self, case: Case, known: Corpus, method: str, log10_lr: float) -> Evidence:
        ids = dict(zip(map(normalized, known.texts), known.ids, strict=True))
        own = Concordance(case.analysis.wholly(case.known), [ids[text] for text in case.whole.texts[:-1]])
        others = None
        if self._population:
            reference, concordance = self._population
            rows = reference.rows_without(reference.involved(case.whole, case.names))
            others = Side(concordance, np.isin(np.arange(len(reference.corpus)), rows))
        name = str(next(iter(case.names))) if len(case.names) == 1 else UNNAMED
        asked = Side.of(Concordance(case.analysis.alone(case.questioned), [case.id]))
        evidence = cited(name, asked, Side.of(own), others)
        if not self._blind:
            return evidence
        alone = self._blind(case, method).log10_lr
        sentence = (
            f"On style alone, without any subject word, the result is {conclusion_for(alone)} "
            f"(log10 LR {alone:+.2f})."
        )
        return replace(evidence, style_alone=StyleAlone(alone * log10_lr > 0, sentence, alone))

    @cached_property
    def _population(self) -> tuple[Reference, Concordance] | None:
        """A reference too small to weigh by can still show what is rare."""
        reference = self._given
        if isinstance(reference, dict):
            reference = Reference(Corpus(**reference), FeatureChoice()) if reference["ids"] else None
        if reference is None:
            return None
        corpus = reference.corpus
        return reference, Concordance(reference.analysis, corpus.ids, np.array(corpus.columns["writer"]))


def copy_in(case: Case) -> str | None:
    """Why there is no ratio, if the questioned text is little but the known texts' own words."""
    if case.questioned_words >= FEWEST_WORDS or case.copied_words < FEWEST_WORDS:
        return None
    if case.text in case.whole.texts[:-1]:
        return "The questioned text is copied whole from a known text, and a copy is no evidence of style."
    return (
        "Nearly all of the questioned text is copied from the known texts or repeats itself, "
        "and a copy is no evidence of style."
    )
