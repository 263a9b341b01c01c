"""From a profiler's scores to what it says of each text, and of each declared label."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from stylome.errors import StylomeError
from stylome.features.grammar.gender import first_person
from stylome.results import percent
from stylome.tasks.profile import claims
from stylome.tasks.profile.labels import key_of
from stylome.tasks.profile.result import Profile, Profiles, SelfReference
from stylome.text.analysis import Analysis
from stylome.text.language import languages

if TYPE_CHECKING:
    from stylome.tasks.profile.profiler import Profiler

_SHORTEST_SHARE = 0.25


@dataclass(eq=False)
class ScoredBatch:
    """A batch of texts. `evidence` is `log_probabilities` under a uniform prior over the labels."""

    ids: list[str]
    words: np.ndarray
    base_scores: np.ndarray
    evidence: np.ndarray
    log_probabilities: np.ndarray
    languages: list[str | None] = field(default_factory=list)
    statements: list[list[SelfReference]] = field(default_factory=list)

    def explained(self, analysis: Analysis) -> "ScoredBatch":
        found = first_person(analysis) if analysis.tags is not None else [[] for _ in self.ids]
        statements = [[SelfReference(one.gender, one.word, one.sentence) for one in own] for own in found]
        return replace(self, languages=languages(analysis.texts), statements=statements)


def described(model: "Profiler", batch: ScoredBatch) -> Iterator[Profile]:
    names, stacker = model.classes_.tolist(), model.stacker_
    parts = batch.base_scores * stacker.weights * stacker.scale(batch.words)[..., None]
    for row, row_probabilities in enumerate(np.exp(batch.log_probabilities)):
        id, statements = batch.ids[row], batch.statements[row]
        if refusal := _refusal(model, int(batch.words[row]), batch.languages[row]):
            yield Profile(id, None, None, {}, f"Not judged: {refusal}", {}, statements)
            continue
        best, second = np.argsort(-row_probabilities, kind="stable")[:2]
        families: dict[str, float] = {}
        for learner, part in zip(
            model.learners_, (parts[row, best] - parts[row, second]).tolist(), strict=True
        ):
            families[learner.title] = families.get(learner.title, 0) + part
        label, reason = _decision(model, names[best], float(row_probabilities[best]))
        probabilities = dict(zip(map(str, names), row_probabilities.tolist(), strict=True))
        yield Profile(id, label, names[best], probabilities, reason, families, statements)


def _refusal(model: "Profiler", words: int, language: str | None) -> str | None:
    if words < (least := int(np.ceil(_SHORTEST_SHARE * model.stacker_.short))):
        return f"too little text. It has {words:,} words, and this model needs {least:,}."
    if language and model.languages_ and language not in model.languages_:
        return f"it is in another language ({language}) than the training texts."
    return None


def _decision(model: "Profiler", likeliest: Any, probability: float) -> tuple[Any, str]:
    if model.validation_.balanced_accuracy.low <= 1 / len(model.classes_):
        return None, "Unsure: this model did no better than guessing."
    if probability < model.threshold:
        return None, f"Unsure: {likeliest} is the likeliest, at only {percent(probability)}."
    return likeliest, f"Reads as {likeliest} ({percent(probability)})."


def checked(
    model: "Profiler", profiles: Profiles, batches: list[ScoredBatch], claimed: list[Any]
) -> Profiles:
    """The profiles, each with its declared label and whether the text contradicts it."""
    names = model.classes_.tolist()
    numbers = {key_of(name): number for number, name in enumerate(names)}
    labels = [None if claim is None else numbers.get(key_of(claim)) for claim in claimed]
    if all(label is None for label in labels):
        raise StylomeError(
            f"No declared label is one of the model's: {', '.join(map(str, names))}. Use those."
        )
    evidence = np.concatenate([batch.evidence for batch in batches])
    odds = [claims.log_odds(evidence, label) for label in range(len(names))]
    documents, expected, skipped = [], 0.0, Counter[str]()
    for row, (profile, label) in enumerate(zip(profiles, labels, strict=True)):
        flagged = None
        if label is None:
            skipped["they declare none of the model's labels"] += 1
        elif profile.likeliest is None:
            skipped["they are too short, or in another language"] += 1
        elif limit := model.limits_[label]:
            flagged, expected = bool(odds[label][row] < limit.below), expected + limit.false_alarms
        else:
            skipped[f"the model saw under {claims.FEWEST_GROUPS} authors or groups of {names[label]}"] += 1
        documents.append(
            replace(profile, claimed=claimed[row] if label is None else names[label], flagged=flagged)
        )
    flags = sum(bool(one.flagged) for one in documents)
    return replace(
        profiles,
        documents=documents,
        checks_claims=True,
        wrong_flags=min(1.0, expected / flags) if flags else None,
        notes=[f"{count:,} documents were not checked: {why}." for why, count in skipped.items()],
    )
