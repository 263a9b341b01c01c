"""Rolling attribution, Zeta, PCA, impostors and unmasking.

Each draw takes 8 authors of novels_en or novels_de, known from their train novels. There are 20 draws of each
corpus, and figures are given for the two in that order. Rolling joins two candidates' test novels and scores
the 3,000-word windows, 500 apart, that are clear of the seam. A stranger's novel is by a ninth author.
Impostors and unmasking take test novels of 10,000 words. The slow versions of stylo's formulas run on the
Federalist.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure
from stylome.tasks.classic.frequencies import frequency_table
from stylome.text.analysis import analyse
from tests.classic import obvious

_CORPORA = ("novels_en", "novels_de")
_DRAWS, _CANDIDATES, _WINDOW, _STEP = 20, 8, 3000, 500
_ROLLING = {
    "default": {},
    "default, closed": {"closed": True},
    "cosine Delta on 2,000 words, closed": {"method": "cosine", "words": 2000, "closed": True},
    "Burrows's Delta on 100 words, closed": {"method": "burrows", "closed": True},
}

# The known texts; the first two candidates' test novels, with their authors; a stranger's novel.
Draw = tuple[stylome.Corpus, stylome.Corpus, str]


def measure(corpora: Corpora) -> Iterator[Figure]:
    draws = [list(_draws(*corpora.split(name), _CANDIDATES)) for name in _CORPORA]
    for title, options in _ROLLING.items():
        shares = [np.array([_rolled(draw, options) for draw in own]) for own in draws]
        what = "first choice right; named rightly; named wrongly"
        yield _figure(f"Rolling, {title}: {what}", [own.mean(axis=0) for own in shares])
        yield _figure(
            f"Rolling, {title}: first choice in the worst draw", [own.min(axis=0)[:1] for own in shares]
        )
    named = [[np.mean([_named_strangers(draw) for draw in own])] for own in draws]
    yield _figure("Rolling, default: a stranger's windows that get a name", named)
    yield from _federalist(corpora.table("federalist"))
    yield from _impostors(corpora)
    lowest = [
        [
            np.mean(
                [
                    stylome.unmask(known, asked[0]).curves[0].candidate == asked.authors[0]
                    for known, asked, _ in own
                ]
            )
        ]
        for own in draws
    ]
    yield _figure("Unmasking: the author's curve is the lowest of 8", lowest)


def _figure(measure: str, corpora: list) -> Figure:
    return Figure(measure, " and ".join("; ".join(f"{value:.3f}" for value in own) for own in corpora))


def _corpus(table: pl.DataFrame) -> stylome.Corpus:
    ids = list(map(str, range(len(table))))
    return stylome.Corpus(
        ids, table["text"].to_list(), table["author"].to_list(), {"work": list(table["work"])}
    )


def _draws(train: pl.DataFrame, test: pl.DataFrame, candidates: int) -> Iterator[Draw]:
    for seed in range(_DRAWS):
        chosen = test.sample(candidates + 1, shuffle=True, seed=seed)
        known = train.filter(pl.col("author").is_in(chosen["author"][:-1].to_list()))
        yield _corpus(known), _corpus(chosen[:2]), chosen["text"][-1]


def _rolled(draw: Draw, options: dict) -> np.ndarray:
    known, pair, _ = draw
    seam = analyse(pair.texts[:1]).words[0]
    windows = stylome.rolling(known, "\n\n".join(pair.texts), _WINDOW, _STEP, **options).windows
    clear = [
        (one, pair.authors[int(one.first >= seam)]) for one in windows if not one.first < seam < one.stop
    ]
    outcomes = [
        (
            bool(one.ranking) and one.ranking[0][0] == truth,
            one.author == truth,
            one.author not in (None, truth),
        )
        for one, truth in clear
    ]
    return np.mean(outcomes, axis=0)


def _named_strangers(draw: Draw) -> float:
    return np.mean(
        [one.author is not None for one in stylome.rolling(draw[0], draw[2], _WINDOW, _STEP).windows]
    )


def _impostors(corpora: Corpora) -> Iterator[Figure]:
    for rivals, is_named in ((2, True), (_CANDIDATES - 1, True), (2 * _CANDIDATES - 1, False)):
        draws = [_draws(*corpora.split(name), rivals + 1) for name in _CORPORA]
        design = f"one candidate and {rivals} rivals" if is_named else f"all of {rivals + 1} authors"
        yield _figure(
            f"Impostors, {design}: author supported; author rejected; a stranger's text supports someone",
            [np.mean([_tested(draw, is_named) for draw in own], axis=0) for own in draws],
        )


def _tested(draw: Draw, is_named: bool) -> np.ndarray:
    """With `is_named`, each of the pair's authors is the one candidate in turn."""
    known, pair, stranger = draw
    outcomes = []
    for text, author in zip(pair.texts, pair.authors, strict=True):
        own, absent = stylome.impostors(
            known, [text, stranger], author if is_named else None
        ).by_text.values()
        verdict = next(one.verdict for one in own if one.candidate == author)
        outcomes.append((verdict == "supported", verdict == "rejected", absent[0].verdict == "supported"))
    return np.mean(outcomes, axis=0)


def _federalist(table: pl.DataFrame) -> Iterator[Figure]:
    a, b, disputed = (
        table.filter(author=name)["text"].to_list() for name in ("Hamilton", "Madison", "disputed")
    )
    result = stylome.contrast(a, b, disputed)
    yield Figure(
        "Contrast of Hamilton and Madison: first three", ", ".join(one.word for one in result.words[:3])
    )
    nearer = sum(madison > hamilton for *_, hamilton, madison in result.placed().rows)
    yield Figure("Disputed papers with most segments nearer Madison", f"{nearer} of {len(disputed)}")
    a, b = ([" ".join(obvious.words_of(text)) for text in side] for side in (a, b))
    gaps = []
    for variant in ("craig", "eder", "chisquare"):
        slow = obvious.zeta(a, b, variant, 500, 100)
        ours = {
            one.word: one.zeta
            for one in stylome.contrast(a, b, variant=variant, segment=500, overlap=100).words
        }
        gaps += [abs(ours.get(word, np.inf) - slow.get(word, -np.inf)) for word in ours | slow]
    yield Figure("Difference from a slow version of stylo's three Zetas", f"{max(gaps):.0e}")
    gaps, percentages = [], frequency_table(a + b).percentages
    for matrix in ("correlation", "covariance"):
        ours = stylome.pca(a + b, matrix)
        pairs = zip(
            (ours.scores, ours.loadings, ours.explained), obvious.prcomp(percentages, matrix, 10), strict=True
        )
        gaps += [np.abs(one - other).max() for one, other in pairs]
    yield Figure("Difference from a slow version of stylo's two PCAs", f"{max(gaps):.0e}")
