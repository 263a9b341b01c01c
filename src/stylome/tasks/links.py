"""Accounts that probably share a writer: a quick search for pairs, then a full comparison of the best."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, as_known
from stylome.errors import StylomeError
from stylome.features import shared
from stylome.features.choice import FeatureChoice
from stylome.features.index import Index
from stylome.features.scaling import TfIdf
from stylome.features.views.words import Words
from stylome.fingerprint.scorer import Scorer
from stylome.learn.logistic import sigmoid
from stylome.learn.network import Network
from stylome.results import Result, Table, percent
from stylome.store.snapshot import Snapshot
from stylome.tasks.affinity import Affinity, built_in
from stylome.tasks.cluster.result import Link, listed
from stylome.tasks.similarity import standardised
from stylome.text.analysis import Analysis, analyse

MOST_ACCOUNTS, MOST_LINKS, FEWEST_WORDS, MOST_WORDS = 100_000, 10_000, 30, 2000
_CHARACTERS_EACH = 12_000
_NEIGHBOURS, _RIVALS, _PAIRS_A_LINK, _FEWEST_PAIRS = 3, 6, 4, 1200
_WHITENED, _PARTS = 0.8, 4
_BATCH, _SCORES, _SHOWN = 1000, 20_000_000, 25


@dataclass(repr=False)
class Links(Result):
    """`compared` pairs of `accounts` were judged in full. `copies` are pairs with mostly the same text."""

    links: list[Link]
    accounts: int
    compared: int
    copies: list[tuple[str, str]] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Links: {self.headline}>"

    @property
    def headline(self) -> str:
        likely = sum(link.probability > 0.5 for link in self.links)
        least = "at least " * (0 < likely == self.settings["top"])
        pairs = {0: "no pair is", 1: f"{least}1 pair is"}.get(likely, f"{least}{likely:,} pairs are")
        return f"Among {self.accounts:,} accounts, {pairs} likelier than not to share a writer."

    def data(self) -> list[dict[str, Any]]:
        return [asdict(link) for link in self.links]

    def table(self) -> Table:
        return Table("", ["first", "second", "probability"], [tuple(link.values()) for link in self.data()])

    def summary(self) -> Sequence[str | Table]:
        rows = [(link.first, link.second, percent(link.probability)) for link in self.links[:_SHOWN]]
        return [
            self.headline,
            *self.cautions,
            Table("Strongest links", ["Account", "Account", "Same writer"], rows),
            "Assumed: about one account in ten has another. A link is a reason to look, not a finding.",
        ]


def find_links(
    accounts: Snapshot | Corpus,
    top: int = 100,
    *,
    style_only: bool = False,
    file_habits: bool = False,
    tagger: str | os.PathLike[str] | None = None,
    language: str | None = None,
) -> Links:
    """The `top` likeliest pairs among the authors of a library or a corpus."""
    if not isinstance(top, Integral) or not 1 <= top <= MOST_LINKS:
        raise StylomeError(f"The number of links is {top!r}. Give a whole number from 1 to {MOST_LINKS:,}.")
    choice = FeatureChoice(style_only, file_habits, tagger, language)
    search = Search(accounts, choice)
    pairs, inputs = search.evidence(max(_FEWEST_PAIRS, _PAIRS_A_LINK * top))
    probabilities = (
        sigmoid(Network.of(built_in("links")["pairs"]).log_odds(inputs)) if len(pairs) else np.zeros(0)
    )
    names = [str(name) for name in search.scorer.authors]
    links = [
        Link(names[pairs[at, 0]], names[pairs[at, 1]], float(probabilities[at]))
        for at in np.argsort(-probabilities, kind="stable")[:top]
    ]
    copies = [(names[one], names[other]) for one, other in sorted(search.copies)]
    noted = [
        (
            f"Left out, with under {FEWEST_WORDS} words",
            np.array(names)[search.scorer.words < FEWEST_WORDS].tolist(),
        ),
        ("Mostly the same text, which is no evidence of style", [" and ".join(pair) for pair in copies]),
    ]
    cautions = [f"{what}: {listed(which, 5)}." for what, which in noted if which]
    return Links(links, len(names), len(pairs), copies, cautions, {"top": int(top), **asdict(choice)})


class Search:
    """Accounts are numbered as in `scorer.authors`."""

    def __init__(self, accounts: Snapshot | Corpus, choice: FeatureChoice) -> None:
        self.choice, self.copies = choice, set[tuple[int, int]]()
        self.scorer, self._documents = _opened(accounts)
        self.judged = np.flatnonzero(self.scorer.words >= FEWEST_WORDS)
        if not 3 <= len(self.judged) <= MOST_ACCOUNTS:
            raise StylomeError(
                f"There are {len(self.judged):,} accounts of {FEWEST_WORDS} words or more. "
                f"Links need from 3 to {MOST_ACCOUNTS:,}. For one pair, use `stylome verify`."
            )

    def evidence(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The `count` most promising pairs, and a row of evidence for each."""
        batches = list(self._batches(self._promising(count)))
        with progress.stage("Comparing pairs in full", len(batches)) as advance:
            found = []
            for members, pairs in batches:
                found.append(self._compared(members, pairs))
                advance(1)
        return np.vstack([pairs for pairs, _ in found]), np.vstack([inputs for _, inputs in found])

    def _texts(self, numbers: np.ndarray) -> list[str]:
        texts: dict[Any, list[str]] = {self.scorer.authors[number]: [] for number in numbers}
        documents = self._documents(list(texts))
        for author, text in zip(documents.authors, documents.texts, strict=True):
            texts[author].append(text)
        return ["\n\n".join(sorted(own))[:_CHARACTERS_EACH] for own in texts.values()]

    def _scores(self, analysis: Analysis, numbers: np.ndarray) -> Iterator[np.ndarray]:
        """For each text, every account's score in deviations, with its own at the bottom."""
        step = max(1, _SCORES // len(self.scorer.authors))
        for first in range(0, len(numbers), step):
            rows = np.arange(first, min(first + step, len(numbers)))
            scores = self.scorer.scores(analysis if len(rows) == len(numbers) else analysis.select(rows))
            for own, number in zip(scores, numbers[rows], strict=True):
                own[self.scorer.words < FEWEST_WORDS] = own[number] = own.min()
                yield (own - own.mean()) / (own.std() + 1e-6)

    def _promising(self, count: int) -> np.ndarray:
        """Pairs in which one account's text stands out for the other, by the library's index."""
        leads: dict[tuple[int, int], float] = {}
        with progress.stage("Searching for pairs", len(self.judged)) as advance:
            for numbers in np.array_split(self.judged, -(-len(self.judged) // _BATCH)):
                analysis = analyse(self._texts(numbers))
                analysis = shared.without(analysis, shared.Wording(analysis, numbers).shared())
                for number, scores in zip(numbers.tolist(), self._scores(analysis, numbers), strict=True):
                    best = _highest(scores, _RIVALS)
                    for other in best[:_NEIGHBOURS].tolist():
                        if other != number and self.scorer.words[other] >= FEWEST_WORDS:
                            pair = (min(number, other), max(number, other))
                            leads[pair] = leads.get(pair, 0) + scores[other] - scores[best[-1]]
                advance(len(numbers))
        return np.array(sorted(leads, key=lambda pair: (-leads[pair], pair))[:count], np.int64).reshape(-1, 2)

    def _batches(self, pairs: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Sets of accounts small enough to compare all with all, and the pairs that each is for."""
        if len(self.judged) <= _BATCH:
            yield self.judged, pairs
            return
        count = max(1, -(-2 * len(pairs) // (_BATCH + _BATCH // 5)))
        for own in (pairs[first::count] for first in range(count)):
            members = np.unique(own)
            others = np.setdiff1d(self.judged, members)
            filling = others[np.linspace(0, len(others) - 1, max(0, _BATCH - len(members))).astype(int)]
            yield np.union1d(members, filling), own

    def _compared(self, members: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        analysis = self.choice.analyse(self._texts(members))
        passages = shared.Wording(analysis, members).shared()
        for copy, source in shared.copies(analysis, passages).items():
            self.copies.add((int(members[min(copy, source)]), int(members[max(copy, source)])))
        analysis = shared.without(analysis, passages)
        places = np.searchsorted(members, pairs)
        kept = (analysis.words[places] >= FEWEST_WORDS).all(axis=1)
        affinity = Affinity(analysis, self.choice.families(), _WHITENED)
        weights = affinity.weights(built_in("cluster")["weights"])
        matrices = [standardised(affinity.sampled(own)) for own in (weights, affinity.of_style(weights))]
        for matrix in matrices:
            np.fill_diagonal(matrix, matrix.min())
        sides = [_leads(iter(matrix), places) for matrix in matrices]
        sides.append(_leads(self._scores(analysis, members), places, members))
        sides.append(self._by_parts(analysis, members, places))
        sides.append(np.log1p(analysis.words[places])[..., None])
        both = np.sort(np.concatenate(sides, axis=2), axis=1).reshape(len(pairs), -1)
        overall = np.full((len(pairs), 1), np.log(min(len(self.judged), 2 * _BATCH)))
        return pairs[kept], np.hstack([both, _phrases_shared(analysis, places), overall])[kept]

    def _by_parts(self, analysis: Analysis, members: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The other's score on each quarter of a text, lowest first. A pasted quiz shows in just one."""
        cuts = np.linspace(analysis.offsets[:-1], analysis.offsets[1:], _PARTS + 1).astype(np.int64)
        parts = (analysis.cut(np.arange(len(members)), *bounds) for bounds in pairwise(cuts))
        scores = [_leads(self._scores(part, members), places, members)[..., 0] for part in parts]
        return np.sort(np.stack(scores, axis=2), axis=2)


def _phrases_shared(analysis: Analysis, places: np.ndarray) -> np.ndarray:
    """How much rare phrasing each pair has in common. Past a little, it comes from a common source."""
    views = (Words(3, 3), Words(5, 5))
    cosines = [Index(TfIdf(power=2).fit(view.count(analysis))).gram()[tuple(places.T)] for view in views]
    return np.log(np.column_stack(cosines) + 1e-3)


def _opened(accounts: Snapshot | Corpus) -> tuple[Scorer, Callable[[list[Any]], Corpus]]:
    if isinstance(accounts, Snapshot):
        return accounts, lambda names: accounts.documents(names, MOST_WORDS)
    corpus, rows = as_known(accounts), dict[Any, list[int]]()
    for row, author in enumerate(corpus.authors):
        rows.setdefault(author, []).append(row)
    return Scorer.of(corpus), lambda names: corpus.select(row for name in names for row in rows[name])


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    chosen = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def _leads(rows: Iterator[np.ndarray], places: np.ndarray, columns: np.ndarray | None = None) -> np.ndarray:
    """From each side of each pair: the other's score, and its lead over the best rival and the next few."""
    leads = np.zeros((len(places), 2, 3))
    for place, scores in enumerate(rows):
        best = _highest(scores, _RIVALS)
        for pair, side in np.argwhere(places == place).tolist():
            other = places[pair, 1 - side] if columns is None else columns[places[pair, 1 - side]]
            rivals = scores[best[best != other]]
            leads[pair, side] = scores[other] - np.array([0, rivals[0], rivals.mean()])
    return np.arcsinh(leads / 2)
