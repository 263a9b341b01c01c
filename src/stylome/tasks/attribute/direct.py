"""The route for up to a few hundred candidates: one model learns them all."""

from collections import defaultdict
from functools import cached_property, partial
from typing import Any

import numpy as np

from stylome.corpus import Corpus, as_corpus
from stylome.features.choice import FeatureChoice
from stylome.features.family import View
from stylome.features.shared import Passage, copies, without
from stylome.saving import Stored
from stylome.tasks.attribute import doubt, languages
from stylome.tasks.attribute.answer import Evidence
from stylome.tasks.attribute.evidence import Leaning, by_family, habits_and_passages
from stylome.tasks.attribute.finding import FEWEST_WORDS, Finding, refusals, shared_caution
from stylome.tasks.attribute.panel import Opinions, Panel
from stylome.tasks.attribute.samples import Samples, samples_of
from stylome.text.analysis import Analysis
from stylome.text.language import language_of

_QUOTED_CHARACTERS = 60_000
_STRANGE_DEVIATIONS = 2.0
_SHORT_SHARE = 0.35


class Direct(Stored):
    """Labels below `len(names)` are candidates; any above are outsiders from a reference population."""

    def __init__(self, names: list[Any], choice: FeatureChoice) -> None:
        self.names, self.choice = names, choice

    def fit(
        self, known: Corpus, labels: np.ndarray, groups: np.ndarray, coefficients: dict[str, Any]
    ) -> "Direct":
        samples, held_out = self.fit_experts(known, labels, groups)
        self.weigh(held_out, samples.labels, samples.tested, coefficients["weights"])
        self.doubt = doubt.Doubt(coefficients["direct"])
        return self

    def fit_experts(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> tuple[Samples, Opinions]:
        samples = samples_of(known, labels, groups, self.choice)
        families = self.choice.families()
        self.left_out = {
            family.title: why for family in families if (why := family.missing(samples.analysis))
        }
        self.panel = Panel([family for family in families if family.title not in self.left_out])
        self.wording, self.sources = samples.wording, samples.sources
        self.texts, self.labels, self.groups = samples.analysis.texts, samples.labels, samples.groups
        self.words = np.bincount(samples.labels, samples.analysis.words)
        return samples, self.panel.fit(samples)

    def weigh(
        self, held_out: Opinions, labels: np.ndarray, tested: np.ndarray, weights: dict[str, float]
    ) -> None:
        self.panel.weigh(held_out, labels, tested, weights)
        self.record = doubt.Record(
            held_out, self.panel.fused(held_out), labels, tested, self.choice.style_only
        )

    def own_words(self, whole: Analysis) -> tuple[Analysis, list[Passage]]:
        """The texts without what they share with known ones. A copy stays whole, having nothing else."""
        shared = self.wording.found_in(whole)
        copied = copies(whole, shared)
        return without(whole, [passage for passage in shared if passage.text not in copied]), shared

    def find(self, whole: Analysis) -> list[Finding]:
        rest, shared = self.own_words(whole)
        opinions = self.panel.judge(rest)
        fused = self.panel.fused(opinions)
        shares, other, sharpness = self.doubt.calibrated(self.record.signals(opinions, fused), fused)
        shares, other = self._among_candidates(shares, other)
        strangeness = self.record.strangeness(opinions).max(axis=0)
        spans: list[list[tuple[int, int]]] = [[] for _ in whole.texts]
        for passage in shared:
            spans[passage.text].append((passage.start, passage.end))
        findings = []
        for row, refusal in enumerate(refusals(whole, rest, shared, self.sources)):
            pair = np.argsort(-fused[row, : len(self.names)], kind="stable")[:2].tolist()
            if len(pair) < 2:
                pair.append(1 + int(fused[row, 1:].argmax()))
            if self.words[pair[0]] < FEWEST_WORDS:
                refusal = (
                    refusal or f"the closest candidate, {self.names[pair[0]]}, has too little known text."
                )
            lead = (
                (opinions.scores[row, pair[0]] - opinions.scores[row, pair[1]])
                * self.panel.weights
                * sharpness[row]
            )
            explain = partial(self._evidence, rest, row, pair, lead, sharpness[row], spans[row])
            cautions = self._cautions(rest.words[row], strangeness[row], whole.words[row] - rest.words[row])
            findings.append(Finding(self.names, shares[row], other[row], refusal, cautions, explain))
        return findings

    def find_in_language(self, whole: Analysis) -> list[Finding]:
        """As `find`, but where only some candidates write a text's language it is judged among those."""
        findings = self.find(whole)
        by_language = defaultdict(list)
        for row, text in enumerate(whole.texts):
            if not findings[row].refusal and (language := language_of(text)):
                by_language[language].append(row)
        for language, rows in by_language.items():
            speakers = [
                author for author, spoken in enumerate(self._spoken) if languages.speaks(spoken, language)
            ]
            candidates = [self.names[author] for author in speakers if author < len(self.names)]
            if len(speakers) < 2 or not candidates:
                for row in rows:
                    findings[row].refusal = languages.language_refusal(language, candidates)
                continue
            if len(speakers) >= languages.COMMON_SHARE * len(self.words):
                rows = [row for row in rows if findings[row].shares.argmax() not in speakers]
            if rows:
                for row, finding in zip(rows, self._among(speakers).find(whole.select(rows)), strict=True):
                    finding.cautions.append(
                        f"Compared only with the {len(candidates)} who write its language ({language})."
                    )
                    findings[row] = finding
        return findings

    @cached_property
    def _spoken(self) -> list[set[str | None]]:
        return [languages.spoken_in(self.texts_of(author)) for author in range(len(self.words))]

    def _among(self, authors: list[int]) -> "Direct":
        models = vars(self).setdefault("_models", {})
        if tuple(authors) not in models:
            rows = np.flatnonzero(np.isin(self.labels, authors))
            known = as_corpus([self.texts[row] for row in rows])
            labels, groups = np.searchsorted(authors, self.labels[rows]), self.groups[rows]
            names = [self.names[author] for author in authors if author < len(self.names)]
            models[tuple(authors)] = Direct(names, self.choice).fit(known, labels, groups, doubt.built_in())
        return models[tuple(authors)]

    def texts_of(self, author: int) -> list[str]:
        return self.texts[slice(*np.searchsorted(self.labels, [author, author + 1]))]

    def _among_candidates(self, shares: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Count the reference population's authors as "someone else", and restore even odds beforehand."""
        count = len(self.names)
        shares = shares + 1e-12
        inside, part = shares[:, :count].sum(axis=1), count / shares.shape[1]
        outside = (np.exp(other) + shares[:, count:].sum(axis=1)) / (2 - part)
        return shares[:, :count] / inside[:, None], np.log(outside * part / inside)

    def _cautions(self, words: int, strangeness: float, masked: int) -> list[str]:
        cautions = [shared_caution(masked)] if masked else []
        if words < _SHORT_SHARE * self.record.sample_words:
            cautions.append(
                f"At {words} words it is much shorter than the known texts, which lowers confidence."
            )
        elif strangeness > _STRANGE_DEVIATIONS:
            cautions.append("It is unlike all the known texts, perhaps in genre, which lowers confidence.")
        return cautions

    def _evidence(
        self,
        rest: Analysis,
        row: int,
        pair: list[int],
        lead: np.ndarray,
        sharpness: float,
        shared: list[tuple[int, int]],
    ) -> Evidence:
        text = rest.alone(row)
        contrast = np.zeros(len(self.words))
        contrast[pair] = sharpness, -sharpness
        leanings = []
        for expert, weight in zip(self.panel.experts, self.panel.weights, strict=False):
            if weight > 0:
                counts = expert.family.count(text)
                values = None if isinstance(expert.family, View) else expert.scaling.scaled(counts).values
                leanings.append(
                    Leaning(expert.family, *expert.contributions(counts, contrast * weight), values)
                )
        known = [
            self.choice.analyse(["\n\n".join(self.texts_of(author))[:_QUOTED_CHARACTERS]]) for author in pair
        ]
        titles = [*(expert.family.title for expert in self.panel.experts), "Similarity ranking"]
        runner_up = self.names[pair[1]] if pair[1] < len(self.names) else None
        habits, passages = habits_and_passages(leanings, text, known)
        families = by_family(titles, lead.tolist())
        return Evidence(self.names[pair[0]], runner_up, families, habits, passages, shared, self.left_out)
