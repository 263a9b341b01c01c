"""Refit attribution's built-in coefficients: python -m scripts.fit_attribution --corpora FOLDER

Only training rows are read. The shipped coefficients come from all the corpora; for the benchmarks,
a set for the direct route is also fitted without each one.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Corpora
from scripts.attribution_cases import KINDS, Problem, crowded_problems, problems
from stylome.corpus import as_known
from stylome.features.choice import FeatureChoice
from stylome.fingerprint.scorer import Scorer
from stylome.learn.logistic import fit_choice
from stylome.learn.network import Network
from stylome.tasks.attribute import doubt
from stylome.tasks.attribute.fingerprints import fingerprint_signals
from stylome.tasks.attribute.model import AuthorModel
from stylome.tasks.attribute.panel import Opinions, among_rivals
from stylome.tasks.attribute.shortlist import SHORTLISTED, MemoryShelf, Round, Shortlist
from stylome.tasks.classifier import in_order
from stylome.text.analysis import Analysis, analyse

ROOT = Path(__file__).parents[1]
PROBLEMS_EACH = 160
_OPTIONS = 8

# Each text's signals, whether it is an outsider's, and whether its best match is right.
Cases = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass
class Trial:
    """A problem after the first layer. `truth` is -1 for an outsider's text."""

    kind: str
    model: AuthorModel
    held_out: tuple[Opinions, np.ndarray]
    opinions: Opinions
    truth: np.ndarray
    fingerprints: Cases


@dataclass
class Crowd:
    """A problem with many candidates, after the shortlist's model: each round with its true author."""

    kind: str
    words: np.ndarray
    rounds: list[tuple[Round, int]]
    fingerprints: Cases


def tried(kind: str, problem: Problem) -> Trial:
    table = problem.known
    works = table["work"].to_list() if "work" in table.columns else None
    known, classes, labels, groups = in_order(
        as_known(table["text"].to_list(), table["author"].to_list()), works
    )
    model = AuthorModel(classes.tolist(), FeatureChoice(problem.style_only))
    samples, held_out = model.fit_experts(known, labels, groups)
    model.weigh(held_out, samples.tested, {})
    hearing = model.hear(model.choice.analyse(problem.questioned))
    rows = [row for row in range(len(hearing.whole)) if not model.refusal(hearing, row)]
    truth = truths(model.names, problem.authors)[rows]
    scores, closeness, words = vars(hearing.opinions).values()
    opinions = Opinions(scores[rows], closeness[:, rows], words[rows])
    del model.wording, model.texts
    for expert in model.panel.experts:  # Only their names are needed from here on.
        expert.__dict__ = {"family": expert.family}
    alone = fingerprint_cases(Scorer.of(known), hearing.whole.select(rows), truth)
    return Trial(kind, model, (held_out, samples.tested), opinions, truth, alone)


def truths(names: list[str], authors: list[str]) -> np.ndarray:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(author, -1) for author in authors])


def fingerprint_cases(scorer: Scorer, texts: Analysis, truth: np.ndarray) -> Cases:
    scores = scorer.scores(texts)
    best = scores.argmax(axis=1)
    return fingerprint_signals(scores, best, texts.words, scorer.words), truth < 0, best == truth


def shortlisted(kind: str, problem: Problem) -> Crowd:
    known, _, _, groups = in_order(
        as_known(problem.known["text"].to_list(), problem.known["author"].to_list()), None
    )
    scorer, texts = Scorer.of(known), analyse(problem.questioned)
    route = Shortlist(scorer, MemoryShelf(known, groups), FeatureChoice(problem.style_only))
    truth, rounds = truths(scorer.authors, problem.authors), []
    for row, author in enumerate(truth):
        round = route.round(texts.alone(row))
        if not round.model.refusal(round.hearing, 0):
            del round.model.panel, round.model.wording, round.model.texts
            rounds.append((round, author))
    return Crowd(kind, scorer.words, rounds, fingerprint_cases(scorer, texts, truth))


def fitted_shortlist(crowds: list[Crowd]) -> dict[str, Any]:
    contests = [
        among_rivals(round.inputs()[None], np.searchsorted(round.chosen, [author]), np.ones(2))[
            0, :SHORTLISTED
        ]
        for crowd in crowds
        for round, author in crowd.rounds
        if author in round.chosen and not round.model.choice.style_only
    ]
    weights = fit_choice(np.array(contests), np.zeros(len(contests), int), np.ones(2), 1, None, True)
    weights /= weights[1]
    cases = []
    for crowd in crowds:
        fused = [round.fused(weights) for round, _ in crowd.rounds]
        signals = np.concatenate(
            [round.signals(own, crowd.words) for (round, _), own in zip(crowd.rounds, fused, strict=True)]
        )
        truth = np.array([author for _, author in crowd.rounds])
        cases.append((signals, truth < 0, np.argmax(fused, axis=1) == truth))
    return {"weights": weights.round(4).tolist(), **fitted_doubt(cases, strength=20)}


def fitted_weights(trials: list[Trial]) -> dict[str, float]:
    trials = [
        trial for trial in trials if not trial.model.choice.style_only and len(trial.model.names) >= _OPTIONS
    ]
    names = trials[0].model.panel.inputs
    contests, importance = [], []
    for trial in trials:
        cases = (trial.truth >= 0) & (trial.opinions.words >= 150)
        contests.append(
            among_rivals(trial.opinions.scores[cases], trial.truth[cases], np.ones(len(names)))[:, :_OPTIONS]
        )
        importance += [trial.kind] * cases.sum()
    sizes = Counter(importance)
    shares = np.array([400 / sizes[kind] for kind in importance])
    weights = fit_choice(
        np.concatenate(contests), np.zeros(len(shares), int), np.full(len(names), 0.05), 30, shares, True
    )
    return dict(zip(names, (weights / weights.sum()).round(4).tolist(), strict=True))


def signals_of(trial: Trial, weights: dict[str, float]) -> Cases:
    trial.model.weigh(*trial.held_out, weights)
    fused = trial.model.panel.fused(trial.opinions)
    return (
        trial.model.record.signals(trial.opinions, fused),
        trial.truth < 0,
        fused.argmax(axis=1) == trial.truth,
    )


def fitted_doubt(cases: list[Cases], strength: float = 100) -> dict[str, Any]:
    """Outsiders and candidates weigh the same within each problem, so that `other` is a likelihood ratio."""
    cases = [case for case in cases if 0 < case[1].sum() < len(case[1])]
    importance = np.concatenate(
        [np.bincount(other).min() / np.bincount(other)[other * 1] for _, other, _ in cases]
    )
    signals, other, right = map(np.concatenate, zip(*cases, strict=True))
    return {
        "other": Network.fitted(signals, other * 1.0, importance, strength, units=8, members=3).data(),
        "right": Network.fitted(
            signals[~other], right[~other] * 1.0, None, strength, units=6, members=3
        ).data(),
    }


def fitted(trials: list[Trial]) -> dict[str, Any]:
    weights = fitted_weights(trials)
    return {"weights": weights, "direct": fitted_doubt([signals_of(trial, weights) for trial in trials])}


def write(path: Path, coefficients: dict[str, Any]) -> None:
    path.write_text(json.dumps(coefficients, separators=(",", ":")) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    corpora = Corpora(parser.parse_args().corpora)
    trials = [tried(kind, problem) for kind in KINDS for problem in problems(corpora, kind, PROBLEMS_EACH)]
    coefficients = doubt.built_in()
    coefficients |= fitted(trials)  # In place: the shortlists' models below start from these weights.
    crowds = [shortlisted(kind, problem) for kind, problem in crowded_problems(corpora)]
    coefficients["shortlist"] = fitted_shortlist(crowds)
    coefficients["fingerprints"] = fitted_doubt([one.fingerprints for one in (*trials, *crowds)])
    write(ROOT / "src/stylome/tasks/attribute/coefficients.json", coefficients)
    for kind in KINDS:
        without = fitted([trial for trial in trials if trial.kind != kind])
        write(ROOT / f"benchmarks/held_out/attribution_without_{kind}.json", without)


if __name__ == "__main__":
    main()
