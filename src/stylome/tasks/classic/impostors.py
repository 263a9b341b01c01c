"""General Impostors (Koppel and Winter, 2014), as stylo's `imposters` and the ruzicka package run it."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus, as_known, author_name
from stylome.engine.screening import agree, languages_of, objection
from stylome.errors import StylomeError
from stylome.learn.splits import with_copies
from stylome.results import Table, counted
from stylome.tasks.classic.counts import is_tabled
from stylome.tasks.classic.delta import Delta
from stylome.tasks.classic.distances import Metric
from stylome.tasks.classic.frequencies import Wordlist
from stylome.tasks.classic.sampling import require_count, spread_samples
from stylome.tasks.classifier import in_order
from stylome.tasks.headlined import Headlined
from stylome.text.analysis import analyse

FEWEST_RIVALS, MOST_KNOWN, MOST_QUESTIONED, MOST_ITERATIONS = 2, 2000, 1000, 10_000
_MOST_TRIALS, _RARELY, _SHOWN_ROWS = 100, 0.05, 5


@dataclass(frozen=True)
class Score:
    """`score` is the share of iterations in which a text by `candidate` was the nearest.

    In trials on the known texts, the share `strangers` of texts by an absent author scored at least as high
    (for any author, if all were tested), and the share `own` of a candidate's own texts at most as high.
    `adjusted` is `strangers` with one more stranger who scores as high, since few trials prove little; it
    decides support. `verdict` is "supported", "rejected" or "undecided", and `reason` says why.
    """

    id: str
    candidate: str
    score: float
    strangers: float | None
    own: float | None
    verdict: str
    adjusted: float | None = None
    reason: str = ""


@dataclass(repr=False)
class Impostors(Headlined):
    """`scores` are in the order of the questioned texts, each one's highest first."""

    scores: list[Score]
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def by_text(self) -> dict[str, list[Score]]:
        texts: dict[str, list[Score]] = {}
        for one in self.scores:
            texts.setdefault(one.id, []).append(one)
        return texts

    @property
    def headline(self) -> str:
        best = [own[0] for own in self.by_text.values()]
        if len(best) == 1:
            return f"{best[0].candidate} scores {best[0].score:.2f} against the impostors: {best[0].verdict}."
        supported = sum(one.verdict == "supported" for one in best)
        return f"A candidate is supported for {supported:,} of {counted(len(best), 'text')}."

    def data(self) -> list[dict[str, Any]]:
        return list(map(asdict, self.scores))

    def table(self) -> Table:
        return Table("", list(Score.__annotations__), list(map(astuple, self.scores)))

    def overview(self) -> Table:
        rows = [
            (
                one.id,
                one.candidate,
                f"{one.score:.2f}",
                *map(_share, (one.strangers, one.adjusted, one.own)),
                one.verdict,
            )
            for own in self.by_text.values()
            for rank, one in enumerate(own[:_SHOWN_ROWS])
            if one.score or not rank
        ]
        shares = ["Strangers as high", "Adjusted for few trials", "Own texts as low"]
        return Table("", ["Text", "Candidate", "Score", *shares, "Verdict"], rows)

    def summary(self) -> Sequence[str | Table]:
        closing = (
            "A score is no probability. The shares beside it come from trials on the known texts. "
            f"Support needs a score over 0.5 and an adjusted share of at most {_RARELY:.0%}."
        )
        reasons = [self.scores[0].reason] * (len(self.by_text) == 1)
        return [self.headline, *reasons, *self.cautions, self.overview(), closing]


def impostors(
    known: Texts,
    questioned: str | Texts,
    candidate: Any = None,
    *,
    distance: str = "cosine",
    iterations: int = 100,
    features: float = 0.5,
    impostors: float = 0.5,
    seed: int = 0,
    words: int = 2000,
    culling: float = 0,
    wordlist: Wordlist | None = None,
    tokens: str = "stylo",
    delete_pronouns: bool = False,
) -> Impostors:
    """How steadily a candidate stays nearest to a text while the words and the rivals are drawn at random.

    Args:
        known: A Corpus with the candidate's texts and those of two or more other authors.
        questioned: A text, a list of texts or a Corpus.
        candidate: The author to test. By default each in turn, with the others as impostors.
        distance: A Delta's name. stylo's default is "burrows", and ruzicka's own is "minmax".
        iterations: How many draws.
        features, impostors: The shares of the words, and of the others' texts, in each draw.
        seed: Of the draws.
        words, culling, wordlist, tokens, delete_pronouns: What is counted, as for `Delta`.

    Returns:
        For each text and candidate a score from 0 to 1, with how the known texts' trials bear on it.

    Example:
        >>> stylome.impostors(stylome.read("known/"), letter, "Ann").scores[0].verdict
    """
    known, names, labels, works = in_order(as_known(known), None)
    asked = as_corpus([questioned] if isinstance(questioned, str) else questioned)
    draws = _Draws(labels, iterations, features, impostors, seed)
    tested = _tested(names.tolist(), candidate, len(known), len(asked))
    asked, length, cautions = _screened(asked, known)
    delta = Delta(distance, words, tokens, "text", culling, wordlist, delete_pronouns)
    delta.learn(known, labels, works)

    # No text is set against a copy of itself, and no trial against its own work.
    groups = with_copies(known.texts + asked.texts, np.append(works, len(known) + np.arange(len(asked))))
    trials, sources = spread_samples(known, length, _MOST_TRIALS)
    hidden = np.append(groups[len(known) :], groups[sources])[:, None] == groups[: len(known)]
    if copied := [name for name, own in zip(asked.ids, hidden, strict=False) if own.any()]:
        cautions.append(
            f"Known copies of {counted(len(copied), 'text')}, such as {copied[0]}, were left out."
        )
    # Each trial runs twice: with its author among the known, and as a stranger.
    hidden = np.vstack([hidden, hidden[len(asked) :] | (labels[sources][:, None] == labels)])
    rows = [np.concatenate(list(delta.lexicon_.percentages(own))) for own in (asked, trials)]
    scores = draws.scores(delta, np.vstack(rows), len(trials), hidden)
    scores, present, absent = np.split(scores, [len(asked), len(asked) + len(trials)])
    # Where every author is tested, a stranger has as many chances, and so counts by their highest score.
    strangers = np.nanmax(absent, axis=1) if candidate is None else absent[np.isfinite(absent)]
    own = present[np.arange(len(trials)), labels[sources]]
    cases = len(set(groups[sources])) * (1 if candidate is None else len(names) - 1)
    record = _Record(own[np.isfinite(own)], strangers, cases)
    if (record.judged("", "", 1.0).adjusted or 1) > _RARELY:
        cautions.append(
            "The impostors are too few or too unlike to rule out a stranger, so no score can count as "
            "support. Add authors of the same kind" + ", or name one candidate" * (candidate is None) + "."
        )
    found = [
        record.judged(name, str(names[at]), float(row[at]))
        for name, row in zip(asked.ids, scores, strict=True)
        for at in np.argsort(-row, kind="stable").tolist()
        if at in tested and np.isfinite(row[at])
    ]
    if not found:
        raise StylomeError("The candidate's only text is the questioned one. Give another text by them.")
    counting = {"culling": culling, "tokens": tokens, "delete_pronouns": delete_pronouns}
    settings = {"distance": delta.metric_.distance, "words": len(delta.lexicon_.words), **counting}
    drawn = {"iterations": iterations, "features": features, "impostors": impostors, "seed": seed}
    return Impostors(found, cautions, settings | drawn | {"authors": len(names), "trials": len(trials)})


@dataclass
class _Draws:
    labels: np.ndarray
    iterations: int
    features: float
    impostors: float
    seed: int

    def __post_init__(self) -> None:
        require_count("The number of iterations", self.iterations, 1, MOST_ITERATIONS)
        require_count("The seed", self.seed, 0)
        for name, share in (("features", self.features), ("impostors", self.impostors)):
            if not isinstance(share, Real) or not 0 < float(share) <= 1:
                raise StylomeError(f"The share of {name} is {share!r}. Give one above 0 and up to 1.")

    def scores(self, delta: Delta, rows: np.ndarray, repeated: int, hidden: np.ndarray) -> np.ndarray:
        """`(n_cases, n_authors)`; NaN where all of a candidate's texts are hidden.

        The cases are the `rows` and then the last `repeated` again. `hidden` is `(n_cases, n_known)`.
        """
        known, draw = delta.profiles_, np.random.default_rng(self.seed)
        mean, deviation = known.mean(axis=0), known.std(axis=0, ddof=1)
        wins = np.zeros((len(hidden), len(delta.firsts_)))
        with progress.stage("Drawing impostors", self.iterations) as advance:
            for _ in range(self.iterations):
                words = np.sort(
                    draw.choice(len(mean), max(1, round(len(mean) * self.features)), replace=False)
                )
                metric = Metric(delta.distance, mean[words], deviation[words])
                distances = metric.between(rows[:, words], known[:, words])
                distances = np.where(hidden, np.inf, np.vstack([distances, distances[-repeated:]]))
                nearest = np.minimum.reduceat(distances, delta.firsts_, axis=1)
                wins += nearest < self._nearest_impostors(distances, draw.permutation(len(known)))
                advance(1)
        return np.where(
            np.logical_and.reduceat(hidden, delta.firsts_, axis=1), np.nan, wins / self.iterations
        )

    def _nearest_impostors(self, distances: np.ndarray, order: np.ndarray) -> np.ndarray:
        """`(n_cases, n_authors)`: the least distance among the first of the others' texts in `order`."""
        shuffled, labels = distances[:, order], self.labels[order]
        nearest = np.empty((len(distances), self.labels[-1] + 1))
        for author in range(nearest.shape[1]):
            others = shuffled[:, labels != author]
            places = np.isfinite(others).cumsum(axis=1)
            drawn = places <= np.maximum(1, np.round(places[:, -1:] * self.impostors))
            nearest[:, author] = others.min(axis=1, where=drawn, initial=np.inf)
        return nearest


@dataclass
class _Record:
    """The trials' scores. Samples of one work rise and fall together, so they make only so many `cases`."""

    own: np.ndarray
    strangers: np.ndarray
    cases: int

    def judged(self, name: str, candidate: str, score: float) -> Score:
        strangers = float(np.mean(self.strangers >= score)) if len(self.strangers) else None
        own = float(np.mean(self.own <= score)) if len(self.own) else None
        adjusted = None if strangers is None else (strangers * self.cases + 1) / (self.cases + 1)
        verdict, reason = "undecided", "The known texts allow no trials of such a score."
        if score == 0.5:
            reason = "The candidate won just half of the draws."
        elif score > 0.5 and adjusted is not None:
            verdict = "supported" if adjusted <= _RARELY else verdict
            reason = (
                f"{_share(strangers)} of strangers score as high, or {_share(adjusted)} adjusted for "
                f"{counted(self.cases, 'independent trial')}; support needs at most {_RARELY:.0%}."
            )
        elif score < 0.5 and own is not None:
            verdict = "rejected" if own <= _RARELY else verdict
            reason = (
                f"{_share(own)} of authors' own texts score as low; rejection needs at most {_RARELY:.0%}."
            )
        return Score(name, candidate, score, strangers, own, verdict, adjusted, reason)


def _tested(names: list[Any], candidate: Any, known: int, asked: int) -> list[int]:
    if len(names) <= FEWEST_RIVALS:
        raise StylomeError(
            f"The known texts have {counted(len(names), 'author')}. This needs a candidate and two rivals: "
            "add authors, or use `stylome verify`."
        )
    if known > MOST_KNOWN or not 0 < asked <= MOST_QUESTIONED:
        raise StylomeError(
            f"There are {known:,} known and {asked:,} questioned texts. Give up to {MOST_KNOWN:,} known, and "
            f"from 1 to {MOST_QUESTIONED:,} questioned."
        )
    return list(range(len(names))) if candidate is None else [candidate_among(names, candidate)]


def candidate_among(names: list[Any], candidate: Any) -> int:
    """The place of a name that the user typed."""
    spelt, name = list(map(str, names)), str(author_name(candidate))
    if name not in spelt:
        raise StylomeError(f"No known text is by {name!r}. Choose one of: {', '.join(spelt[:20])}.")
    return spelt.index(name)


def _screened(asked: Corpus, known: Corpus) -> tuple[Corpus, int | None, list[str]]:
    """The texts that can be weighed, the shortest one's words, and why each other cannot."""
    if is_tabled(asked):
        return asked, None, []
    analysis, languages, refusals = analyse(asked.texts), languages_of(known.texts), {}
    for row, name in enumerate(asked.ids):
        if why := objection(analysis, row):
            refusals[row] = f"Text {name} {why}."
        elif not agree(languages_of(analysis.texts[row : row + 1]), languages):
            refusals[row] = f"Text {name} is not in the language of the known texts."
    kept = [row for row in range(len(asked)) if row not in refusals]
    if not kept:
        raise StylomeError(f"{refusals[0]} Give a longer text, of prose in the known texts' language.")
    return (
        asked.select(kept),
        int(analysis.words[kept].min()),
        [f"Not tested: {why}" for why in refusals.values()],
    )


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"
