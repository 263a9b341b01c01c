"""Scoring problems on every core, fitting on them with each genre held out, and writing the results."""

import json
import multiprocessing
import os
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from scripts.calibration.writers import GENRES, Pool, chances
from stylome.engine import calibration, fusion
from stylome.engine.calibration import CONSTANT, LENGTHS, Calibration
from stylome.learn.logistic import fit_choice
from stylome.learn.ratios import Validation, bounded

# A standardised input with less weight than this is dropped.
_LEAST_WEIGHT = 0.05
# A family that the fit has not seen gets this share of its kind's mean weight.
_TRUST_IN_NEW_FAMILIES = 0.5
_RIVALS = 31
_RECORD_WORDS = (60, 250, 1000)

Draw = Callable[[Pool, np.random.Generator], Any]
_job: list[Any] = []


@dataclass
class Problems:
    """`truth` may be a share. `genres` names each problem's, for holding them out."""

    inputs: dict[str, np.ndarray]
    truth: np.ndarray
    importance: np.ndarray
    genres: np.ndarray

    @classmethod
    def of(cls, inputs: Mapping[str, Any], truth: Any, importance: Any, pool: Pool) -> "Problems":
        truth = np.atleast_1d(np.asarray(truth, float))
        columns = {name: np.broadcast_to(own, len(truth)).astype(np.float32) for name, own in inputs.items()}
        return cls(
            columns, truth, np.broadcast_to(importance, len(truth)), np.full(len(truth), pool.genre, object)
        )

    @classmethod
    def joined(cls, parts: Iterable["Problems | None"]) -> "Problems":
        found = [part for part in parts if part is not None]
        inputs = {name: np.concatenate([part.inputs[name] for part in found]) for name in found[0].inputs}
        return cls(
            inputs,
            *(
                np.concatenate([getattr(part, name) for part in found])
                for name in ("truth", "importance", "genres")
            ),
        )

    def where(self, kept: np.ndarray) -> "Problems":
        return Problems(
            {name: own[kept] for name, own in self.inputs.items()},
            self.truth[kept],
            self.importance[kept],
            self.genres[kept],
        )


@dataclass
class Contests:
    """`scores` is `(n_contests, n_options, n_names)`, with the right option first."""

    scores: np.ndarray
    names: Sequence[tuple[str, str]]
    conditions: Mapping[str, float]
    genre: str


def drawn_contests(
    scores: np.ndarray, right: np.ndarray, allowed: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """From `(n_texts, n_options, n_scores)`: the right option, then rivals drawn from those `allowed`.

    The nearest rivals would be nearest in the scores that weigh most now, and so flatter all the others.
    """
    turns = np.where(allowed, random.random(allowed.shape), 2)
    turns[np.arange(len(right)), right] = -1
    count = min(_RIVALS + 1, (turns < 2).sum(axis=1).min())
    return np.take_along_axis(scores, np.argsort(turns, axis=1)[:, :count, None], axis=1)


def balanced(truth: np.ndarray) -> np.ndarray:
    """Importance that gives each outcome half."""
    truth = np.asarray(truth, bool)
    return 0.5 / np.where(truth, max(1, truth.sum()), max(1, (~truth).sum()))


@dataclass
class Workshop:
    pools: list[Pool]
    shared: Path
    folder: Path
    reuse: bool

    def scored(
        self, draw: Draw, count: int, pools: Sequence[Pool] | None = None, name: str = "", forks: bool = True
    ) -> list[Any]:
        """What `draw` makes of `count` pools, each with a seed of its own, less every None."""
        path, start = self.folder / f"{name or draw.__name__}.pickle", time.perf_counter()
        if self.reuse and path.exists():
            return pickle.loads(path.read_bytes())
        pools = list(pools or self.pools)
        for pool in pools:  # Once, and not in each worker.
            _ = pool.colleagues
        _job[:] = draw, pools, np.random.default_rng(0).choice(len(pools), count, p=chances(pools))
        found = [_score(0)]  # Compiles for all the workers.
        if forks:
            with multiprocessing.get_context("fork").Pool(initializer=_one_core) as workers:
                found += workers.map(_score, range(1, count), chunksize=1 + count // 200)
        else:  # polars hangs in a forked process.
            found += map(_score, range(1, count))
        found = [one for one in found if one is not None]
        path.write_bytes(pickle.dumps(found))
        print(f"Scored {path.stem} in {time.perf_counter() - start:.0f} s", flush=True)
        return found

    def calibrate(
        self,
        name: str,
        about: str,
        problems: Problems,
        terms: Sequence[str] | None = None,
        trust: Sequence[str] = (),
        penalty: float = 1e-3,
    ) -> np.ndarray:
        """Fit and write a calibration, and return each problem's log-odds from a fit without its genre."""

        def fitted(own: Problems, evidence: Sequence[str], factors: Sequence[str]) -> Calibration:
            return Calibration.fitted(own.inputs, own.truth, evidence, factors, own.importance, penalty)

        first = fitted(problems, list(problems.inputs) if terms is None else terms, trust)
        kept = [
            [term for term, weight in part.items() if term != CONSTANT and abs(weight) >= _LEAST_WEIGHT]
            for part in (first.evidence, first.trust)
        ]
        write(name, {"about": about, **asdict(fitted(problems, *kept))})
        held_out = np.zeros(len(problems.truth))
        for genre in GENRES:
            own = problems.genres == genre
            model = fitted(problems.where(~own), *kept)
            write(name, asdict(model), genre)
            held_out[own] = model.log_odds(problems.where(own).inputs)
        losses = (np.logaddexp(0, held_out) - problems.truth * held_out) / np.log(2)
        each = {
            genre: np.average(losses[own], weights=problems.importance[own])
            for genre in GENRES
            if (own := problems.genres == genre).any()
        }
        shown = ", ".join(f"{genre} {loss:.2f}" for genre, loss in each.items())
        print(
            f"{name}: {len(kept[0])} terms; "
            f"{np.average(losses, weights=problems.importance):.3f} bits held out ({shown})",
            flush=True,
        )
        return held_out

    def weigh(
        self,
        name: str,
        about: str,
        parts: Sequence[Contests],
        anchors: Mapping[str, Sequence[float]],
        pull: float = 3,
    ) -> None:
        """Fit and write a table of non-negative weights, with a set for each point of the anchors' grid."""
        names = list(dict.fromkeys(one for part in parts for one in part.names))
        options = max(part.scores.shape[1] for part in parts)

        def spread(part: Contests) -> np.ndarray:
            scores = np.zeros((*part.scores.shape[:2], len(names)), np.float32)
            scores[..., [names.index(one) for one in part.names]] = part.scores
            shares = fusion.anchor_shares(anchors, part.conditions).astype(np.float32)
            return np.pad(
                (scores[..., None] * shares).reshape(*scores.shape[:2], -1),
                ((0, 0), (0, options - scores.shape[1]), (0, 0)),
            )

        scores = np.concatenate([spread(part) for part in parts])
        sizes = [len(part.scores) for part in parts]
        offsets = np.where(
            np.arange(options) < np.repeat([part.scores.shape[1] for part in parts], sizes)[:, None], 0, -50.0
        )
        genres, importance = (
            np.repeat([part.genre for part in parts], sizes),
            np.repeat(np.mean(sizes) / np.array(sizes), sizes),
        )
        # A point of the grid that few contests are near keeps to the weights that suit them all.
        first, points = np.zeros(len(scores), np.int64), scores.shape[2] // len(names)
        for genre in [None, *GENRES]:
            own = genres != genre
            pooled = scores[own].reshape(own.sum(), options, len(names), points).sum(axis=3)
            prior = fit_choice(
                pooled, first[own], np.zeros(len(names)), pull, importance[own], True, offsets[own]
            )
            weights = fit_choice(
                scores[own], first[own], prior.repeat(points), 30 * pull, importance[own], True, offsets[own]
            ).reshape(len(names), points)
            by_kind = defaultdict(list)
            for (_, kind), row in zip(names, weights, strict=True):
                by_kind[kind].append(row)
            table = {kind: _TRUST_IN_NEW_FAMILIES * np.mean(rows, axis=0) for kind, rows in by_kind.items()}
            table |= {score: row for (score, _), row in zip(names, weights, strict=True)}
            write(
                name,
                {
                    "about": about,
                    "anchors": anchors,
                    "weights": {score: row.round(4).tolist() for score, row in table.items()},
                },
                genre,
            )
        print(f"{name}: {len(scores):,} contests", flush=True)


def write_records(
    name: str, problems: Problems, log_odds: np.ndarray, bounds: tuple[float, float], about: str
) -> None:
    """Add to a calibration how its held-out ratios fared, for short, middling and long texts."""
    centres, log10_lrs = (
        calibration.shortness(np.array(_RECORD_WORDS)),
        bounded(log_odds / np.log(10), bounds),
    )
    bands = np.abs(np.max([problems.inputs[side] for side in LENGTHS], axis=0)[:, None] - centres).argmin(
        axis=1
    )
    records = [
        {
            "shortness": round(centre, 3),
            "validation": asdict(Validation.of(log10_lrs[own], problems.truth[own] == 1)),
        }
        for band, centre in enumerate(centres.tolist())
        if (own := (bands == band) & (problems.truth != 0.5)).any()
    ]
    add(name, problems=about, records=records)


def add(name: str, **values: Any) -> None:
    write(name, calibration.entry(name) | values)


def held_out_file(genre: str) -> Path:
    return Path(__file__).parents[2] / "benchmarks" / "held_out" / f"{genre.replace(' ', '_')}.json"


def write(name: str, entry: Mapping[str, Any], without: str | None = None) -> None:
    """To the product's file or, for a fit that lacks a genre, to that genre's file for the benchmarks."""
    path = held_out_file(without) if without else calibration.FILE
    path.parent.mkdir(exist_ok=True)
    entries = (json.loads(path.read_text()) if path.exists() else {}) | {name: entry}
    path.write_text(
        (json.dumps(entries, sort_keys=True) if without else _readable(dict(sorted(entries.items())))) + "\n"
    )
    calibration.shipped.cache_clear()


def start_even(name: str) -> None:
    """Even weights, for scoring the problems that a table's first fit needs."""
    if name not in calibration.shipped():
        write(name, {"anchors": {}, "weights": {}})


def _readable(value: Any, indent: str = "") -> str:
    """JSON with a line for each entry of a dict, and each list on one line."""
    if not isinstance(value, dict) or not value:
        return json.dumps(value)
    lines = (f"{indent} {json.dumps(name)}: {_readable(item, indent + ' ')}" for name, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _one_core() -> None:
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, [cores[multiprocessing.current_process()._identity[0] % len(cores)]])
    threadpool_limits(1)


def _score(number: int) -> Any:
    draw, pools, chosen = _job
    return draw(pools[chosen[number]], np.random.default_rng(number))
