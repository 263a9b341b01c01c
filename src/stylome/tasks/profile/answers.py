"""From a profiler's scores to what it says of each text, and of each declared label."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from stylome.errors import StylomeError
from stylome.features.grammar.gender import first_person
from stylome.results import percent
from stylome.tasks.profile import claims
from stylome.tasks.profile.labels import key_of
from stylome.tasks.profile.result import Profile, Profiles, SelfReference
from stylome.text.analysis import Analysis

if TYPE_CHECKING:
    from stylome.tasks.profile.profiler import Profiler

_LOW_TRUST = 0.75


def not_judged(id: str, why: str) -> Profile:
    return Profile(id, None, None, {}, f"Not judged: {why}.", {}, [])


def estimate(model: "Profiler", id: str, log_probabilities: np.ndarray, trust: float = 1) -> Profile:
    names, shares = model.classes_.tolist(), np.exp(log_probabilities).tolist()
    likeliest, probability = names[log_probabilities.argmax()], max(shares)
    if model.validation_.balanced_accuracy.low <= 1 / len(names):
        label, reason = None, "Unsure: this model did no better than guessing."
    elif probability < model.threshold:
        label, reason = None, f"Unsure: {likeliest} is the likeliest, at only {percent(probability)}."
        reason += " The text is unusual for the kind that the model learnt from." * bool(trust < _LOW_TRUST)
    else:
        label, reason = likeliest, f"Reads as {likeliest} ({percent(probability)})."
    return Profile(id, label, likeliest, dict(zip(map(str, names), shares, strict=True)), reason, {}, [])


def self_references(analysis: Analysis) -> list[list[SelfReference]]:
    found = first_person(analysis) if analysis.tags is not None else [[] for _ in analysis.texts]
    return [[SelfReference(one.gender, one.word, one.sentence) for one in own] for own in found]


def checked(model: "Profiler", profiles: Profiles, evidence: np.ndarray, claimed: list[Any]) -> Profiles:
    """The profiles, each with its declared label and whether the text contradicts it."""
    names = model.classes_.tolist()
    numbers = {key_of(name): number for number, name in enumerate(names)}
    labels = [None if claim is None else numbers.get(key_of(claim)) for claim in claimed]
    if all(label is None for label in labels):
        raise StylomeError(
            f"No declared label is one of the model's: {', '.join(map(str, names))}. Use those."
        )
    odds = [claims.log_odds(evidence, label) for label in range(len(names))]
    documents, expected, skipped = [], 0.0, Counter[str]()
    for row, (profile, label) in enumerate(zip(profiles, labels, strict=True)):
        flagged = None
        if label is None:
            skipped["they declare none of the model's labels"] += 1
        elif profile.likeliest is None:
            skipped["they could not be judged"] += 1
        elif not profile.probabilities:  # Judged by its grammar.
            flagged = profile.label not in (None, names[label])
        elif limit := model.limits_[label]:
            flagged, expected = bool(odds[label][row] < limit.below), expected + limit.false_alarms
        else:
            skipped[f"the model saw under {claims.FEWEST_GROUPS} authors or groups of {names[label]}"] += 1
        documents.append(
            replace(profile, claimed=claimed[row] if label is None else names[label], flagged=flagged)
        )
    flags = [one for one in documents if one.flagged]
    is_measured = flags and all(one.probabilities for one in flags)
    return replace(
        profiles,
        documents=documents,
        checks_claims=True,
        wrong_flags=min(1.0, expected / len(flags)) if is_measured else None,
        notes=[f"{count:,} documents were not checked: {why}." for why, count in skipped.items()]
        + profiles.notes,
    )
