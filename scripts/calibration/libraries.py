"""Problems with many candidates, for a library's ranking, its reranking and its shortlist."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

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
from stylome.fingerprint.reranking import FINALISTS, RERANKING_SCORES, Final
from stylome.fingerprint.scorer import Scorer
from stylome.fingerprint.vectors import SCORES
from stylome.tasks.attribute.ranking import Ranking, judged
from stylome.tasks.attribute.routes import SHORTLIST_SCORES, Round, Shortlist
from stylome.tasks.attribute.shelves import MemoryShelf
from stylome.tasks.classifier import in_order

_PRODUCTS = [
    f"{score}*{factor}"
    for score in ("fingerprint", "field_margin", "fingerprint_lead")
    for factor in ("fewness", "classes", score)
]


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


def _shelved(case: LineUp) -> tuple[Scorer, MemoryShelf]:
    known, _, _, groups = in_order(case.known, None)
    return Scorer.of(known), MemoryShelf(known, groups)


def _problems(
    rows: list[tuple[np.ndarray, dict[str, np.ndarray]]], truth: np.ndarray, pool: Pool
) -> Problems:
    """From each text's fused scores and inputs."""
    inputs = {name: np.concatenate([own[name] for _, own in rows]) for name in rows[0][1]}
    return open_set_problems(inputs, np.array([fused.argmax() for fused, _ in rows]), truth, pool)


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
    choice = FeatureChoice(style_only=random.random() < 0.5)
    case = _crowd(pool, pools, choice, asked, random)
    route = Shortlist(*_shelved(case), choice)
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
        rounds = list(_rounds(pool, workshop.pools, 24, random))
        rows = [(round.fused(), round.inputs(scorer.words)) for round, _, scorer in rounds]
        return _problems(rows, np.array([truth for _, truth, _ in rounds]), pool)

    found = Problems.joined(workshop.scored(shortlist_problems, 70, _pools(workshop)))
    calibrate_route(
        workshop, "shortlist", found, ["field_margin*field_margin"], [*TRUST[:2], "style_only", "classes"]
    )


@dataclass
class _Finals:
    """Of one line-up's texts: `with_vectors`, and `without` as in a library that keeps no texts."""

    pool: Pool
    known_words: np.ndarray
    truth: np.ndarray
    with_vectors: list[Final]
    without: list[Final]

    def contests(self) -> Iterator[Contests]:
        for finals in (self.with_vectors, self.without):
            for final, truth in zip(finals, self.truth, strict=True):
                if truth in final.chosen and len(final.chosen) == FINALISTS:
                    scores = final.base[np.argsort(final.chosen != truth, kind="stable")]
                    yield Contests(scores[None], RERANKING_SCORES, final.conditions, self.pool.genre)

    def problems(self) -> Problems:
        return _problems([judged(final, self.known_words) for final in self.without], self.truth, self.pool)


def reranking(workshop: Workshop) -> None:
    def finals(is_crowd: bool, pool: Pool, random: np.random.Generator) -> _Finals:
        case = (
            _crowd(pool, workshop.pools, FeatureChoice(), 100, random)
            if is_crowd
            else line_up(pool, workshop.pools, FeatureChoice(), random)
        )
        scorer, found = Scorer.of(case.known), []
        texts = [case.questioned.alone(row) for row in range(len(case.truth))]
        for styles in (scorer.styles, None):
            scorer.styles = styles
            found.append([Final.of(scorer, scorer.match(text)) for text in texts])
        return _Finals(Pool(pool.source, pool.language, []), scorer.words, case.truth, *found)

    crowds = workshop.scored(partial(finals, True), 130, _pools(workshop), "crowd_finals")
    few = workshop.scored(partial(finals, False), 400, name="line_up_finals")
    workshop.weigh(
        "reranking_weights",
        "Fuses the scores of a library's best matches.",
        [part for one in crowds for part in one.contests()],
        {"length": LENGTH_ANCHORS, "crowding": [0.02, 1]},
        0.3,
    )
    found = Problems.joined(one.problems() for one in crowds + few)
    # With no texts, only these can show that the best match is the one writer of a kind.
    strange = ["share of what is known", "known to the rest"]
    products = [f"{sign}*{factor}" for sign in strange for factor in (sign, "classes", "fingerprint_margin")]
    trust = ["length", "known_length", "fewness", *strange, f"{strange[0]}*classes"]
    calibrate_route(workshop, "fingerprints", found, _PRODUCTS + products, trust)


def library(workshop: Workshop) -> None:
    def library_problems(pool: Pool, random: np.random.Generator) -> Problems:
        case = _crowd(pool, workshop.pools, FeatureChoice(), 80, random)
        route = Ranking(*_shelved(case))
        texts = map(case.questioned.alone, range(len(case.truth)))
        return _problems([(own.fused, own.inputs) for own in map(route.ranked, texts)], case.truth, pool)

    found = Problems.joined(workshop.scored(library_problems, 200, _pools(workshop)))
    products = [*_PRODUCTS, "background*background", "background*fingerprint", "background*coverage"]
    calibrate_route(workshop, "library", found, products, ["length", "known_length", "fewness"])
