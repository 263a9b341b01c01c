"""The route for up to a few hundred candidates: one model learns them all."""

from collections import defaultdict
from functools import cached_property, partial

import numpy as np

from stylome.corpus import as_corpus
from stylome.saving import Stored
from stylome.tasks.attribute import doubt, languages
from stylome.tasks.attribute.finding import Finding
from stylome.tasks.attribute.model import AuthorModel
from stylome.text.analysis import Analysis
from stylome.text.language import language_of


class Direct(Stored):
    def __init__(self, model: AuthorModel) -> None:
        self.model, self.doubt = model, doubt.Doubt(doubt.built_in()["direct"])

    def shares(self, whole: Analysis) -> np.ndarray:
        """Texts by candidates: probabilities, if the author is a candidate."""
        hearing = self.model.hear(whole)
        return self._calibrated(self.model.record.signals(hearing.opinions, hearing.fused), hearing.fused)[0]

    def find(self, whole: Analysis) -> list[Finding]:
        findings, by_language = self.find_in_any_language(whole), defaultdict(list)
        for row, text in enumerate(whole.texts):
            if not findings[row].refusal and (language := language_of(text)):
                by_language[language].append(row)
        for language, rows in by_language.items():
            speakers = self.model.speakers(language)
            rows = [
                row
                for row in rows
                if languages.would_decide(speakers, len(self.model.words), int(findings[row].shares.argmax()))
            ]
            if rows:
                for row, finding in zip(
                    rows, self.find_among_speakers(whole.select(rows), language), strict=True
                ):
                    findings[row] = finding
        return findings

    def find_in_any_language(self, whole: Analysis) -> list[Finding]:
        model, findings = self.model, []
        hearing = model.hear(whole)
        shares, other, sharpness = self._calibrated(
            model.record.signals(hearing.opinions, hearing.fused), hearing.fused
        )
        for row, cautions in enumerate(model.cautions(hearing)):
            order = np.argsort(-hearing.fused[row], kind="stable")
            # Candidates first: an outsider is the runner-up only to a sole candidate.
            pair = order[np.argsort(order >= len(model.names), kind="stable")][:2].tolist()
            explain = partial(model.evidence, hearing, row, pair, sharpness[row])
            refusal = model.refusal(hearing, row, pair[0])
            findings.append(Finding(model.names, shares[row], other[row], refusal, cautions, explain))
        return findings

    def find_among_speakers(self, whole: Analysis, language: str) -> list[Finding]:
        """By a model of only those authors who write the texts' language."""
        model, speakers = self.model, self.model.speakers(language)
        names = [model.names[author] for author in speakers if author < len(model.names)]
        if len(speakers) < 2 or not names:
            return [Finding([], np.zeros(0), refusal=languages.refusal(language, names)) for _ in whole.texts]
        if language not in self._by_language:
            rows = np.flatnonzero(np.isin(model.labels, speakers))
            known, labels = (
                as_corpus([model.texts[row] for row in rows]),
                np.searchsorted(speakers, model.labels[rows]),
            )
            self._by_language[language] = Direct(
                AuthorModel(names, model.choice).fit(known, labels, model.groups[rows])
            )
        findings = self._by_language[language].find_in_any_language(whole)
        for finding in findings:
            finding.cautions.append(
                f"Compared only with the {len(names)} who write its language ({language})."
            )
        return findings

    @cached_property
    def _by_language(self) -> dict[str, "Direct"]:
        return {}

    def _calibrated(
        self, signals: np.ndarray, fused: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Counts the reference population's authors as "someone else", and restores even odds beforehand."""
        shares, other, sharpness = self.doubt.calibrated(signals, fused)
        count = len(self.model.names)
        inside, part = shares[:, :count].sum(axis=1), count / shares.shape[1]
        outside = (np.exp(other) + shares[:, count:].sum(axis=1)) / (2 - part)
        return shares[:, :count] / inside[:, None], np.log(outside * part / inside), sharpness
