"""Refit attribution's built-in coefficients: python -m scripts.fit_attribution --corpora FOLDER

Only training rows are read. The shipped coefficients come from all the corpora; for the benchmarks,
a set is also fitted without each one.
"""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Corpora
from scripts.attribution_cases import KINDS, Problem, problems
from stylome.corpus import as_known
from stylome.features.choice import FeatureChoice
from stylome.learn.logistic import fit_choice
from stylome.learn.network import Network
from stylome.tasks.attribute.direct import Direct
from stylome.tasks.attribute.finding import refusals
from stylome.tasks.attribute.panel import Opinions, among_rivals
from stylome.tasks.classifier import in_order

ROOT = Path(__file__).parents[1]
PROBLEMS_EACH = 110
_OPTIONS = 8


@dataclass
class Trial:
    """A problem after the first layer. `truth` is -1 for an outsider's text."""

    kind: str
    model: Direct
    held_out: tuple[Opinions, np.ndarray, np.ndarray]
    opinions: Opinions
    truth: np.ndarray


def tried(kind: str, problem: Problem) -> Trial:
    table = problem.known
    works = table["work"].to_list() if "work" in table.columns else None
    known, classes, labels, groups = in_order(
        as_known(table["text"].to_list(), table["author"].to_list()), works
    )
    model = Direct(classes.tolist(), FeatureChoice(problem.style_only))
    samples, held_out = model.fit_experts(known, labels, groups)
    whole = model.choice.analyse(problem.questioned)
    rest, shared = model.own_words(whole)
    rows = [row for row, why in enumerate(refusals(whole, rest, shared, model.sources)) if not why]
    numbers = {name: number for number, name in enumerate(model.names)}
    truth = np.array([numbers.get(problem.authors[row], -1) for row in rows])
    opinions = model.panel.judge(rest.select(rows))
    del model.wording, model.texts
    for expert in model.panel.experts:  # Only their names are needed from here on.
        expert.__dict__ = {"family": expert.family}
    return Trial(kind, model, (held_out, samples.labels, samples.tested), opinions, truth)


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


def signals_of(trial: Trial, weights: dict[str, float]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each text's signals, whether it is an outsider's, and whether its best match is right."""
    trial.model.weigh(*trial.held_out, weights)
    fused = trial.model.panel.fused(trial.opinions)
    return (
        trial.model.record.signals(trial.opinions, fused),
        trial.truth < 0,
        fused.argmax(axis=1) == trial.truth,
    )


def fitted_doubt(
    cases: list[tuple[np.ndarray, np.ndarray, np.ndarray]], strength: float = 100
) -> dict[str, Any]:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    corpora = Corpora(parser.parse_args().corpora)
    trials = [tried(kind, problem) for kind in KINDS for problem in problems(corpora, kind, PROBLEMS_EACH)]
    write(trials)


def write(trials: list[Trial]) -> None:
    (ROOT / "src/stylome/tasks/attribute/coefficients.json").write_text(json.dumps(fitted(trials)) + "\n")
    for kind in KINDS:
        without = fitted([trial for trial in trials if trial.kind != kind])
        (ROOT / f"benchmarks/held_out/attribution_without_{kind}.json").write_text(json.dumps(without) + "\n")


if __name__ == "__main__":
    main()
