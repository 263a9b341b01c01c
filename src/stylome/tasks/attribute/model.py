"""The two-layer model of a set of authors, and what it makes of a text."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from stylome.corpus import Corpus
from stylome.features.choice import FeatureChoice
from stylome.features.family import Span
from stylome.features.shared import Passage, copies, without
from stylome.saving import Stored
from stylome.tasks.attribute import doubt, languages
from stylome.tasks.attribute.answer import Evidence
from stylome.tasks.attribute.evidence import by_family, habits_and_passages, leaning_of
from stylome.tasks.attribute.finding import FEWEST_WORDS, too_little
from stylome.tasks.attribute.panel import Opinions, Panel
from stylome.tasks.attribute.samples import Samples, samples_of
from stylome.text.analysis import Analysis

_QUOTED_CHARACTERS = 60_000
_EXPLAINED_PASSAGES = 16
_STRANGE_DEVIATIONS = 2.0
_SHORT_SHARE = 0.35


@dataclass(eq=False)
class Hearing:
    """Texts before a model. `rest` lacks what they share with known texts, unless they are copies."""

    whole: Analysis
    rest: Analysis
    shared: dict[int, list[Span]]
    originals: dict[int, int]
    opinions: Opinions
    fused: np.ndarray


class AuthorModel(Stored):
    """Labels below `len(names)` are candidates; any above are outsiders from a reference population."""

    def __init__(self, names: list[Any], choice: FeatureChoice) -> None:
        self.names, self.choice = names, choice

    def fit(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> Self:
        samples, held_out = self.fit_experts(known, labels, groups)
        self.weigh(held_out, samples.tested, doubt.built_in()["weights"])
        return self

    def fit_experts(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> tuple[Samples, Opinions]:
        samples = samples_of(known, labels, groups, self.choice)
        families = self.choice.families()
        self.left_out = {
            family.title: why for family in families if (why := family.missing(samples.analysis))
        }
        self.panel = Panel([family for family in families if family.title not in self.left_out])
        self.wording, self.sources, self.source_labels = (
            samples.wording,
            samples.sources,
            samples.source_labels,
        )
        self.texts, self.labels, self.groups = samples.analysis.texts, samples.labels, samples.groups
        self.words = np.bincount(samples.labels, samples.analysis.words)
        return samples, self.panel.fit(samples)

    def weigh(self, held_out: Opinions, tested: np.ndarray, weights: dict[str, float]) -> None:
        self.panel.weigh(held_out, self.labels, tested, weights)
        fused = self.panel.fused(held_out)
        self.record = doubt.Record(held_out, fused, self.labels, tested, self.choice.style_only)

    def hear(self, whole: Analysis) -> Hearing:
        passages: list[Passage] = self.wording.found_in(whole)
        originals, shared = copies(whole, passages), defaultdict(list)
        for passage in passages:
            shared[passage.text].append((passage.start, passage.end))
        rest = without(whole, [passage for passage in passages if passage.text not in originals])
        opinions = self.panel.judge(rest)
        return Hearing(whole, rest, dict(shared), originals, opinions, self.panel.fused(opinions))

    def texts_of(self, author: int) -> list[str]:
        return self.texts[slice(*np.searchsorted(self.labels, [author, author + 1]))]

    def speakers(self, language: str) -> list[int]:
        """The authors who have known texts in a language."""
        return [author for author, spoken in enumerate(self._spoken) if languages.speaks(spoken, language)]

    @cached_property
    def _spoken(self) -> list[set[str | None]]:
        return [languages.spoken_in(self.texts_of(author)) for author in range(len(self.words))]

    def refusal(self, hearing: Hearing, row: int, best: int | None = None) -> str | None:
        """Why a text cannot be given a name, whatever its scores."""
        if why := too_little(hearing.whole, row):
            return why
        if row in hearing.originals:
            original = self.sources[hearing.originals[row]]
            return f"most of it is a copy of {original}, and a copy is no evidence of style."
        if best is not None and self.words[best] < FEWEST_WORDS:
            return f"the closest candidate, {self.names[best]}, has too little known text."
        return too_little(hearing.rest, row, " that no known text has too") if row in hearing.shared else None

    def cautions(self, hearing: Hearing) -> list[list[str]]:
        strangeness = self.record.strangeness(hearing.opinions).max(axis=0)
        cautions: list[list[str]] = []
        for whole, words, strange in zip(hearing.whole.words, hearing.rest.words, strangeness, strict=True):
            own = []
            if words < whole:
                own.append(
                    f"{whole - words:,} of its words also stand in a known text, and were not weighed."
                )
            if words < _SHORT_SHARE * self.record.sample_words:
                own.append(
                    f"At {words} words it is far shorter than the known texts, which lowers confidence."
                )
            elif strange > _STRANGE_DEVIATIONS:
                own.append("It is unlike all the known texts, perhaps in genre, which lowers confidence.")
            cautions.append(own)
        return cautions

    def evidence(self, hearing: Hearing, row: int, pair: list[int], sharpness: float) -> Evidence:
        """Why the first of two authors stands above the second, once scores are scaled by `sharpness`."""
        text = hearing.rest.alone(row)
        contrast = np.zeros(len(self.words))
        contrast[pair] = sharpness, -sharpness
        passages = self.panel.passages(text)[0]
        if len(passages) > _EXPLAINED_PASSAGES:
            passages = passages.select(np.linspace(0, len(passages) - 1, _EXPLAINED_PASSAGES).astype(int))
        leanings = [
            leaning_of(expert, passages, contrast * weight)
            for expert, weight in zip(self.panel.experts, self.panel.weights[:-1], strict=True)
            if weight > 0
        ]
        quoted = ["\n\n".join(self.texts_of(author))[:_QUOTED_CHARACTERS] for author in pair]
        habits, stretches = habits_and_passages(
            leanings, text, [self.choice.analyse([one]) for one in quoted]
        )
        titles = [*(expert.family.title for expert in self.panel.experts), "Similarity ranking"]
        families = by_family(titles, contrast @ hearing.opinions.scores[row] * self.panel.weights)
        first, second = self.names[pair[0]], self.names[pair[1]] if pair[1] < len(self.names) else None
        return Evidence(
            first, second, families, habits, stretches, hearing.shared.get(row, []), self.left_out
        )
