"""A `Profiler` that comes trained."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.tasks.profile.answers import estimate, not_judged
from stylome.tasks.profile.built_in import grammar
from stylome.tasks.profile.built_in.listing import KINDS, YEARS
from stylome.tasks.profile.built_in.machine import Part, machine_parts
from stylome.tasks.profile.built_in.model import THRESHOLD, LinearModel, Scored, models_of, stored
from stylome.tasks.profile.profiler import Profiler
from stylome.tasks.profile.result import Profile
from stylome.tasks.profile.scope import UNLIKE
from stylome.text.language import languages
from stylome.text.normal import normalized
from stylome.text.taggers import tagger_file

_LANGUAGES = {"en": "English", "cs": "Czech"}


class BuiltInProfiler(Profiler):
    """What `Profiler.built_in` gives. It has a linear model for each of its languages."""

    def __init__(
        self, name: str, threshold: float = THRESHOLD, tagger: str | os.PathLike[str] | None = None
    ) -> None:
        if name not in KINDS:
            raise StylomeError(f"There is no built-in profile {name!r}. Choose one of: {', '.join(KINDS)}.")
        if tagger and name != "gender":
            raise StylomeError(f"The profile {name} uses no tagger. Leave that option out.")
        super().__init__(threshold, tagger=tagger and tagger_file(tagger))
        self.name, self.models_ = name, models_of(name)
        self.languages_ = list(self.models_)
        self._restore_record(stored(name))

    def fit(self, *arguments: Any, **options: Any) -> NoReturn:
        raise StylomeError(f"The profile {self.name} is trained already. To train one, use Profiler().fit.")

    def save(self, path: str | os.PathLike[str]) -> NoReturn:
        raise StylomeError(f"The profile {self.name} needs no saving: Profiler.built_in gives it anywhere.")

    def _check_options(self) -> None:
        super()._check_options()
        if self.as_trained:
            raise StylomeError(
                f"The mix of labels that {self.name} was trained on says nothing of your texts. "
                "Leave out --as-trained."
            )

    def _evidence(self, corpus: Corpus) -> np.ndarray:
        evidence = self._no_evidence(len(corpus))
        for language, rows, part in self._by_language(corpus):
            if model := self.models_.get(language):
                evidence[rows] = model.bounded(self._weighed(model, part.texts)[1])
        return evidence

    def _judged(self, corpus: Corpus) -> tuple[list[Profile], np.ndarray, list[str]]:
        profiles: dict[int, Profile] = {}
        evidence, notes = self._no_evidence(len(corpus)), []
        for language, rows, part in self._by_language(corpus):
            if model := self.models_.get(language):
                own, evidence[rows] = self._by_weights(model, part)
                notes += [f"{_LANGUAGES[language]}: {model.record}"] * any(one.probabilities for one in own)
            elif self.name == "gender" and language in grammar.LANGUAGES:
                own = grammar.by_grammar(part, language, self.tagger)
            else:
                why = (
                    f"it is in another language ({language}) than this profile's ({', '.join(self.models_)})"
                )
                own = [not_judged(id, why) for id in part.ids]
            profiles |= zip(rows, own, strict=True)
        if notes and len(self.models_) > 1:
            pooled = " and ".join(_LANGUAGES[language] for language in self.models_)
            notes.append(f"The model's balanced accuracy is that of {pooled} together.")
        return [profiles[row] for row in range(len(corpus))], evidence, notes

    def _weighed(self, model: LinearModel, texts: list[str]) -> tuple[Scored, np.ndarray, dict[int, Part]]:
        """A passage that clearly reads as machine-written speaks for a text that otherwise does not."""
        scored, parts = model.scored(texts), {}
        evidence = model.log_probabilities(scored)
        if self.name == "machine-written":
            rest = np.flatnonzero(model.margins(scored) <= 0).tolist()
            for at, part in machine_parts([texts[row] for row in rest]).items():
                parts[rest[at]], evidence[rest[at]] = part, part.evidence
        return scored, evidence, parts

    def _by_weights(self, model: LinearModel, corpus: Corpus) -> tuple[list[Profile], np.ndarray]:
        scored, evidence, parts = self._weighed(model, corpus.texts)
        cleared, shares, profiles = model.margins(scored) > 0, np.exp(model.bounded(evidence)), []
        for row, refusal in enumerate(model.refusals(corpus.texts, scored.middles)):
            if refusal and row not in parts:
                why = f"{refusal}, which was {KINDS[self.name]}" if refusal == UNLIKE else refusal
                profiles.append(not_judged(corpus.ids[row], why))
                continue
            profile = estimate(self, corpus.ids[row], evidence[row])
            if model.bar:
                bounded = dict(zip(profile.probabilities, shares[row].tolist(), strict=True))
                profile = self._of_machines(
                    replace(profile, probabilities=bounded), cleared[row], parts.get(row)
                )
            elif years := YEARS.get(profile.likeliest):
                profile = replace(profile, reason=f"{profile.reason} That band is {years} years old.")
            profiles.append(profile)
        return profiles, evidence

    def _of_machines(self, profile: Profile, cleared: bool, part: Part | None) -> Profile:
        if part:
            why = (
                f"Part of it reads as machine-written: about {max(part.share, 0.01):.0%}. "
                "`stylome changes` shows which paragraphs do."
            )
            return replace(profile, label=None, reason=why)
        if profile.label == "human":
            return replace(profile, reason="No sign of a machine, which does not show that there was none.")
        if profile.likeliest == "human":
            return replace(profile, reason="Unsure: it leans to a person, but only weakly.")
        if profile.label == "machine" and cleared:
            return replace(profile, reason=f"Reads as {self.name}.")
        if profile.label == "machine":
            why = "Unsure: it leans to a machine, but so do too many people's texts in some genres."
            return replace(profile, label=None, reason=why)
        return profile

    def _by_language(self, corpus: Corpus) -> Iterator[tuple[str, list[int], Corpus]]:
        """A text whose language cannot be told goes to the English model, whose scope then decides."""
        corpus = replace(corpus, texts=list(map(normalized, corpus.texts)))
        rows: dict[str, list[int]] = {}
        for row, language in enumerate(languages(corpus.texts)):
            rows.setdefault(language or "en", []).append(row)
        for language, own in rows.items():
            yield language, own, corpus.select(own)

    def _no_evidence(self, texts: int) -> np.ndarray:
        return np.full((texts, len(self.classes_)), -np.log(len(self.classes_)))
