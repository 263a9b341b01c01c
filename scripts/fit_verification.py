"""Refit the built-in coefficients of verification: python -m scripts.fit_verification --corpora FOLDER

It learns from reference authors and training rows only, never from an author of a test problem.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Corpora
from stylome.corpus import as_corpus
from stylome.features.choice import FeatureChoice
from stylome.learn.logistic import Logistic
from stylome.tasks.verify import coefficients
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.unaided import Readings, Unaided
from stylome.tasks.verify.verifier import Verifier

Problem = tuple[list[str], str, bool]
Read = tuple[list[Readings], np.ndarray]

PAIRED = ("blogs", "tweets", "news_pt", "verse_cs")
_NOVELS = ("novels_en", "novels_de")
_PROBLEMS = 400
_UNAIDED_PULL = 150
_FUSION_PULL = 100
_LENGTHS = ((2000, 500), (500, 250))
# A family that the fit has not seen gets this share of its kind's mean weight.
_TRUST_IN_NEW_FAMILIES = 0.5


def labelled(corpora: Corpora, name: str, **chosen: str) -> list[Problem]:
    """A corpus's own verification problems, shuffled."""
    texts = dict(corpora.table(name).select("id", "text").iter_rows())
    pairs = corpora.table(f"{name}.pairs").filter(**chosen).sample(fraction=1, shuffle=True, seed=0)
    rows = pairs.select("known", "questioned", "same").iter_rows()
    return [([texts[one] for one in known], texts[questioned], same) for known, questioned, same in rows]


def reference(corpora: Corpora, name: str) -> pl.DataFrame:
    """The texts of the authors who are in no problem, shuffled."""
    table, pairs = corpora.table(name), corpora.table(f"{name}.pairs")
    used = {*pairs["questioned"], *pairs["known"].explode()}
    tested = table.filter(pl.col("id").is_in(used))["author"].to_list()
    return table.filter(~pl.col("author").is_in(tested)).sample(fraction=1, shuffle=True, seed=0)


def fitted(table: pl.DataFrame) -> Verifier:
    works = table["work"].to_list() if "work" in table.columns else None
    return Verifier().fit(table["text"].to_list(), table["author"].to_list(), works)


def drawn(table: pl.DataFrame, rivals: str | None = None) -> list[Problem]:
    """Balanced problems. The other author shares the column `rivals`; a test row is questioned, if any."""
    random = np.random.default_rng(0)
    pools: dict[str, list[tuple[list[str], list[str]]]] = {}
    for _, own in sorted(table.group_by("author", *[rivals] * bool(rivals)), key=lambda group: group[0]):
        train, test = (own.filter(split=split)["text"].to_list() for split in ("train", "test"))
        sides = (train, test) if test else (train[: len(train) * 2 // 3], train[len(train) * 2 // 3 :])
        if all(sides):
            pools.setdefault(own[rivals][0] if rivals else "", []).append(sides)
    usable = [pool for pool in pools.values() if len(pool) > 1]
    problems = []
    for _ in range(_PROBLEMS // 2):
        pool = usable[random.integers(len(usable))]
        ours, theirs = (pool[one] for one in random.choice(len(pool), 2, replace=False))
        known = random.permutation(np.array(ours[0], object))[: random.choice([1, 3, 8, 99])].tolist()
        problems += [(known, side[1][random.integers(len(side[1]))], side is ours) for side in (ours, theirs)]
    return problems


def read(problems: list[Problem]) -> Read:
    features = FeatureChoice()
    cases = [(Case(as_corpus(known), as_corpus([asked]), features), same) for known, asked, same in problems]
    usable = [(case, same) for case, same in cases if not case.obstacle()]
    return [Unaided(features).readings(case) for case, _ in usable], np.array([same for _, same in usable])


def training_readings(corpora: Corpora) -> dict[str, Read]:
    problems = {
        name: drawn(reference(corpora, name), "topic" if name == "news_pt" else None) for name in PAIRED
    }
    problems["novels"] = [
        one for name in _NOVELS for one in drawn(reference(corpora, name))[: _PROBLEMS // 4]
    ]
    problems["fanfic_closed"] = drawn(corpora.split("fanfic_closed")[0], "problem")
    problems["pan14"] = labelled(corpora, "pan14", split="train")[:_PROBLEMS]
    # A quarter are cut short, to show how each score moves with length.
    return {
        name: read(
            [
                (known, asked[: 300 + 5 * number] if number % 8 < 2 else asked, same)
                for number, (known, asked, same) in enumerate(own)
            ]
        )
        for name, own in problems.items()
    }


def unaided_table(corpora: list[Read]) -> dict[str, list[float]]:
    """For each score its weight, then the terms of its midpoint between the two kinds of problem."""
    readings = [one for own, _ in corpora for one in own]
    same = np.concatenate([answers for _, answers in corpora])
    sources = np.repeat(np.eye(len(corpora)), [len(own) for own, _ in corpora], axis=0)
    names = sorted({name for one in readings for name in one.values})
    values = np.array([[one.values.get(name, np.nan) for name in names] for one in readings])
    lengths = np.array([one.lengths for one in readings])
    midpoints = np.array([_midpoint(column, lengths, sources) for column in values.T])
    scores = np.nan_to_num(values - lengths @ midpoints.T) * np.array([[one.strength] for one in readings])
    spread = scores.std(axis=0)
    model = Logistic(np.zeros(len(names))).fit(scores / spread, same, _UNAIDED_PULL, non_negative=True)
    weights = model.weights / spread / np.log(10)
    # The constant is shared out, so that a score that is missing takes its part with it.
    midpoints[:, 0] -= model.constant * spread / model.weights.sum()
    return _with_defaults(names, np.column_stack([weights, midpoints]))


def _midpoint(values: np.ndarray, lengths: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """The slopes come from within each corpus, since corpora differ in much besides length."""
    seen = np.isfinite(values)
    slopes = np.linalg.lstsq(np.column_stack([lengths[:, 1:], sources])[seen], values[seen])[0][:2]
    return np.append(np.nanmean(values - lengths[:, 1:] @ slopes), slopes)


def fusion_table(corpora: Corpora) -> dict[str, float]:
    """The weights that suit the problems built from each reference, all taken together."""
    scores, same = [], []
    for name in PAIRED:
        examiner = fitted(reference(corpora, name)).examiner
        for lengths in _LENGTHS:
            trial = examiner.basis(*lengths).trial
            calibration = trial.calibration("fused")
            standard = calibration.standard(trial.values)
            # Each trial is centred between its two kinds, since it will get a constant of its own.
            scores.append(standard - standard[trial.same].mean(axis=0) / 3)
            same.append(trial.same)
    model = Logistic(np.zeros(len(calibration.inputs)))
    model.fit(np.concatenate(scores), np.concatenate(same), _FUSION_PULL, non_negative=True)
    table = _with_defaults(calibration.inputs, model.weights[:, None])
    return {name: weight for name, [weight] in table.items()}


def _with_defaults(names: list[tuple[str, str]], rows: np.ndarray) -> dict[str, list[float]]:
    table = dict(zip(map(" ".join, names), rows, strict=True))
    for kind in {kind for kind, _ in names}:
        table[kind] = rows[[own == kind for own, _ in names]].mean(axis=0)
        table[kind][0] *= _TRUST_IN_NEW_FAMILIES
    return {name: table[name].round(4).tolist() for name in sorted(table)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of Parquet corpora")
    corpora = Corpora(parser.parse_args().corpora)
    tables = {
        "fusion": fusion_table(corpora),
        "unaided": unaided_table([*training_readings(corpora).values()]),
    }
    lines = (
        f'"{title}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(row)}' for name, row in table.items())
        + "\n}"
        for title, table in tables.items()
    )
    coefficients.FILE.write_text("{" + ",\n".join(lines) + "}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
