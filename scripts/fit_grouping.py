"""Refit the built-in coefficients of clustering, change detection and links.

python scripts/fit_grouping.py --corpora FOLDER [cluster] [changes] [links]
"""

import argparse
import json
from collections.abc import Iterable
from functools import partial
from itertools import compress
from pathlib import Path

import grouping_problems as problems
import numpy as np

import stylome.tasks
from stylome.corpus import as_corpus
from stylome.features.catalogue import deciding_families
from stylome.features.choice import FeatureChoice
from stylome.features.family import Family
from stylome.learn.logistic import Logistic, fit_choice
from stylome.learn.network import Network
from stylome.tasks.affinity import Affinity
from stylome.tasks.changes.contrasts import Contrasts, continuity
from stylome.tasks.changes.untrained import chances, worth_reporting
from stylome.tasks.cluster.forks import Forks
from stylome.tasks.cluster.grouping import link_inputs
from stylome.tasks.cluster.selection import Selection
from stylome.tasks.links import Search
from stylome.text.analysis import analyse

HOME = Path(stylome.tasks.__file__).parent / "coefficients"
# The tuning problems hold no long works, so those take the weights of the length below, and this for Delta.
FREQUENT_IF_LONG = 6.0
# The share of one-writer documents in which a change may be reported.
FALSE_ALARMS = 0.035

Case = tuple[Affinity, np.ndarray]


def collection_cases(collections: Iterable[tuple[list[str], list[int]]]) -> list[Case]:
    cases = []
    for number, (texts, authors) in enumerate(collections):
        selection = Selection(analyse(texts))
        if len(selection.judged) > 1:
            affinity = Affinity(selection.analysis, _families(number))
            cases.append((affinity, np.array(authors)[selection.judged]))
    return cases


def family_weights(cases: list[Case]) -> dict[str, list[float]]:
    """Weights under which a text picks one by its own author from among fifteen by others."""
    draw = np.random.default_rng(0)
    names = list(dict.fromkeys(name for affinity, _ in cases for name in affinity.likeness))
    choices = []
    for affinity, authors in cases:
        if len(set(authors)) < 2 or not 12 <= len(authors) <= 400:
            continue
        matrices = np.zeros((len(authors), len(authors), len(names)), np.float32)
        for name, likeness in affinity.likeness.items():
            matrices[..., names.index(name)] = likeness.matrix
        scales = 1 / (matrices.sum(axis=2).std(axis=1) + 1e-6)
        matrices *= ((scales + scales[:, None]) / 2 / scales.mean())[..., None]
        fellows = np.argwhere((authors[:, None] == authors) & ~np.eye(len(authors), dtype=bool))
        for text, fellow in draw.permutation(fellows)[:20]:
            options = matrices[text, [fellow, *draw.choice(np.flatnonzero(authors != authors[text]), 15)]]
            choices.append(
                np.kron(options, [affinity.lengths[0], 1 - affinity.lengths[0]]).astype(np.float32)
            )
    chosen, prior = np.zeros(len(choices), int), np.zeros(2 * len(names))
    weights = fit_choice(np.array(choices), chosen, prior, 30.0, non_negative=True).round(3).reshape(-1, 2)
    return {
        name: [short, middle, FREQUENT_IF_LONG if name == "frequent" else middle]
        for name, (short, middle) in zip(names, weights.tolist(), strict=True)
    }


def cluster_coefficients(folder: Path) -> dict:
    corpora = {name: problems.pools(folder, name) for name in problems.LONGEST}
    cases = collection_cases(problems.collections(corpora, 1500, seed=5))
    weights = family_weights(cases)
    cases += collection_cases(problems.reviews(corpora, 220, seed=6))
    trees = [Forks.of(affinity, affinity.weights(weights)) for affinity, _ in cases]
    return {"weights": weights, **fork_coefficients(trees, [authors for _, authors in cases])}


def fork_coefficients(trees: list[Forks], authors: list[np.ndarray]) -> dict:
    same = [own[:, None] == own for own in authors]
    shares = [forks.merges.means(truth) for forks, truth in zip(trees, same, strict=True)]
    # A merge counts by the texts that it moves, and a large collection for less than its size.
    importance = [np.sqrt(20 * f.merges.counts[f.merges.pairs].min(axis=1) / f.merges.size) for f in trees]
    inputs = np.vstack([forks.inputs for forks in trees])
    network = Network.fitted(inputs, np.concatenate(shares), np.concatenate(importance))
    links = [link_inputs(forks, network.log_odds(forks.inputs)) for forks in trees]
    truths = [truth[pair] for (pairs, _), truth in zip(links, same, strict=True) for pair in pairs]
    logistic = Logistic([1, 0]).fit(
        np.vstack([inputs for _, inputs in links]), np.array(truths), balanced=False
    )
    return {"forks": network.data(), "links": _plain(logistic)}


def document_cases(folder: Path, count: int) -> list[tuple[Case, np.ndarray]]:
    # The benchmark's documents are from news_pt.
    names = sorted({*problems.LONGEST, *problems.LONG_WORKS} - {"news_pt"})
    corpora = {name: problems.pools(folder, name) for name in names}
    analysed = ((analyse(texts), writers) for texts, writers in problems.documents(corpora, count, seed=1))
    return [
        ((Affinity(analysis, _families(number)), writers), continuity(analysis))
        for number, (analysis, writers) in enumerate(analysed)
    ]


def changes_coefficients(documents: list[tuple[Case, np.ndarray]]) -> dict:
    cases = [case for case, _ in documents]
    weights = family_weights(cases)
    found = [Contrasts.of(case[0], case[0].weights(weights), carried) for case, carried in documents]
    several = np.array([writers.any() for _, writers in cases])
    boundaries = np.vstack([one.boundaries for one in compress(found, several)])
    changes = np.concatenate([np.diff(writers) != 0 for _, writers in cases if writers.any()])
    whether = partial(Network.fitted, truth=several * 1.0, strength=15.0, units=8)
    networks = {
        "document": whether(np.array([one.document for one in found])),
        "order": whether(np.array([one.order for one in found])),
        "boundaries": Network.fitted(boundaries, changes * 1.0, strength=20.0, members=3),
    }
    alarms = [worth_reporting(*chances(one, networks)) for one in compress(found, ~several)]
    return {
        "weights": weights,
        "threshold": round(float(np.quantile(alarms, 1 - FALSE_ALARMS)), 3),
        "networks": {name: network.data() for name, network in networks.items()},
    }


def link_cases(folder: Path, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    corpora = {name: problems.pools(folder, name) for name in problems.LONGEST}
    cases = []
    for texts, writers in problems.libraries(corpora, count, seed=2):
        search = Search(as_corpus(texts, range(len(texts))), FeatureChoice())
        pairs, inputs = search.evidence(1200)
        cases.append((inputs, np.equal(*np.array(writers)[pairs].T)))
    return cases


def links_coefficients(cases: list[tuple[np.ndarray, np.ndarray]]) -> dict:
    inputs, same = map(np.concatenate, zip(*cases, strict=True))
    return {"pairs": Network.fitted(inputs, same * 1.0, units=6, members=3).data()}


def _families(number: int) -> list[Family]:
    """Mostly the default, now and then one of the options."""
    return deciding_families(style_only=number % 12 == 7, file_habits=number % 12 == 3)


def _plain(logistic: Logistic) -> list:
    return [logistic.weights.round(4).tolist(), round(logistic.constant, 4)]


def write(task: str, coefficients: dict) -> None:
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in coefficients.items())
    (HOME / f"{task}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


FITS = {
    "cluster": cluster_coefficients,
    "changes": lambda folder: changes_coefficients(document_cases(folder, 12_000)),
    "links": lambda folder: links_coefficients(link_cases(folder, 200)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of Parquet corpora")
    parser.add_argument("tasks", nargs="*", help=f"default: all of {', '.join(FITS)}")
    arguments = parser.parse_args()
    for task in arguments.tasks or FITS:
        write(task, FITS[task](arguments.corpora))


if __name__ == "__main__":
    main()
