"""Problems with many candidates, for a library's ranking, its shortlist and its fingerprints alone."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from scripts.calibration.attribution import (
    LENGTH_ANCHORS,
    TRUST,
    LineUp,
    calibrate_route,
    line_up,
    open_set_problems,
)
from scripts.calibration.fitting import Contests, Problems, Workshop, start_even
from scripts.calibration.writers import Pool, log_uniform, pools_of
from stylome.engine import fusion
from stylome.features.choice import FeatureChoice
from stylome.fingerprint.scorer import Scorer
from stylome.fingerprint.vectors import SCORES
from stylome.tasks.attribute.routes import SHORTLIST_SCORES, Round, Shortlist, field_inputs
from stylome.tasks.attribute.shelves import MemoryShelf
from stylome.tasks.classifier import in_order


def blog_pools(workshop: Workshop) -> list[Pool]:
    """A library always has the built-in encoder, and only this corpus has thousands of writers new to it."""
    return pools_of(
        pl.read_parquet(workshop.shared / "corpora" / "blogs.parquet").filter(split="train"), "blogs"
    )


def _pools(workshop: Workshop) -> list[Pool]:
    return [
        pool for pool in workshop.pools if not pool.encoder and len(pool.writers) >= 50
    ] + 12 * blog_pools(workshop)


def _crowd(
    pool: Pool, pools: list[Pool], choice: FeatureChoice, asked: int, random: np.random.Generator
) -> LineUp:
    return line_up(
        pool, pools, choice, random, round(log_uniform(random, 0.25, 0.85) * len(pool.writers)), asked
    )


def ranking_weights(workshop: Workshop) -> None:
    def ranking_contests(pool: Pool, random: np.random.Generator) -> list[Contests]:
        case = _crowd(pool, workshop.pools, FeatureChoice(), 150, random)
        scorer, found = Scorer.of(case.known), []
        styles, scorer.styles = scorer.styles, None
        fingerprints, queries = scorer.scores(case.questioned), styles.queries(case.questioned)
        for row in np.flatnonzero(case.truth >= 0):
            scores = np.column_stack([fingerprints[row], styles.scores(queries[row])])[None]
            contest = fusion.contests_of(scores, case.truth[[row]], np.array([1, 0.3]), rivals=40)
            found.append(Contests(contest, SCORES, styles.conditions(case.questioned.words[row]), pool.genre))
        return found

    start_even("ranking_weights")
    found = [part for own in workshop.scored(ranking_contests, 70, _pools(workshop)) for part in own]
    workshop.weigh(
        "ranking_weights",
        "Fuses a library's fingerprints and vectors.",
        found,
        {"length": LENGTH_ANCHORS, "crowding": [0.02, 0.4]},
        0.3,
    )


def _rounds(
    pool: Pool, pools: list[Pool], asked: int, random: np.random.Generator
) -> Iterator[tuple[Round, int, Scorer]]:
    choice = FeatureChoice(style_only=random.random() < 0.1)
    case = _crowd(pool, pools, choice, asked, random)
    known, _, _, groups = in_order(case.known, None)
    route = Shortlist(Scorer.of(known), MemoryShelf(known, groups), choice)
    return (
        (route.round(case.questioned.alone(row)), truth, route.scorer)
        for row, truth in enumerate(case.truth.tolist())
    )


def shortlist_weights(workshop: Workshop) -> None:
    def shortlist_contests(pool: Pool, random: np.random.Generator) -> Contests | None:
        scores = [
            round.base_scores()[np.argsort(round.chosen != truth, kind="stable")]
            for round, truth, _ in _rounds(pool, workshop.pools, 20, random)
            if truth in round.chosen and not round.model.choice.style_only
        ]
        return Contests(np.array(scores), SHORTLIST_SCORES, {}, pool.genre) if scores else None

    found = workshop.scored(shortlist_contests, 50, _pools(workshop))
    workshop.weigh(
        "shortlist_weights", "Fuses a library's ranking and its shortlist's model.", found, {}, 0.3
    )


def shortlist(workshop: Workshop) -> None:
    def shortlist_problems(pool: Pool, random: np.random.Generator) -> Problems:
        rows = [
            (round.inputs(scorer.words), round.fused().argmax(), truth)
            for round, truth, scorer in _rounds(pool, workshop.pools, 24, random)
        ]
        inputs = {name: np.concatenate([row[0][name] for row in rows]) for name in rows[0][0]}
        return open_set_problems(inputs, *np.array([row[1:] for row in rows]).T, pool)

    found = Problems.joined(workshop.scored(shortlist_problems, 110, _pools(workshop)))
    calibrate_route(
        workshop, "shortlist", found, ["field_margin*field_margin"], [*TRUST[:2], "style_only", "classes"]
    )


def fingerprints(workshop: Workshop) -> None:
    def fingerprint_problems(pool: Pool, random: np.random.Generator) -> Problems:
        is_crowd = random.random() < 0.1
        case = (
            _crowd(pool, workshop.pools, FeatureChoice(), 100, random)
            if is_crowd
            else line_up(pool, workshop.pools, FeatureChoice(), random)
        )
        scorer = Scorer.of(case.known)
        scorer.styles = None
        scores = scorer.scores(case.questioned)
        best = scores.argmax(axis=1)
        return open_set_problems(
            field_inputs(scores, best, case.questioned.words, scorer.words), best, case.truth, pool
        )

    products = [
        f"{score}*{factor}"
        for score in ("fingerprint", "fingerprint_margin", "fingerprint_lead")
        for factor in ("fewness", "classes", score)
    ]
    calibrate_route(
        workshop,
        "fingerprints",
        Problems.joined(workshop.scored(fingerprint_problems, 700)),
        products,
        ["length", "known_length", "fewness"],
    )
