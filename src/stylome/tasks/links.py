"""Accounts that probably share a writer: a quick search for pairs, then a full comparison of the best."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import date
from functools import cached_property, partial
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus, as_known
from stylome.encoder.model import load_encoder, style_of, unit
from stylome.engine.background import Background
from stylome.engine.calibration import built_in, shortness
from stylome.engine.copies import ShingleIndex, copies, without
from stylome.engine.population import standardised
from stylome.engine.sampling import Samples
from stylome.engine.scoring.collection import Collection
from stylome.engine.screening import FEWEST_WORDS, weighable
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.features.index import paired_products
from stylome.features.scaling import TfIdf
from stylome.features.views.words import Words
from stylome.fingerprint.scorer import Scorer, best_first
from stylome.learn.logistic import sigmoid
from stylome.store.snapshot import Snapshot
from stylome.tasks.accounts.activity import Activity, Documents
from stylome.tasks.accounts.explanation import Explainer, Likeness
from stylome.tasks.accounts.result import AccountLink
from stylome.tasks.accounts.result import Links as Links
from stylome.tasks.cluster.result import listed
from stylome.tasks.materials import Materials, library_of
from stylome.text.analysis import Analysis, analyse

MOST_ACCOUNTS, MOST_LINKS, MOST_WORDS = 100_000, 10_000, 2000
# One search of the index takes time for every account, so searching for all would grow with their square.
MOST_SEARCHED = 10_000
_CHARACTERS_EACH = 12_000
_NEIGHBOURS, _RIVALS, _PAIRS_A_LINK, _FEWEST_PAIRS = 3, 6, 4, 1000
_PARTS = 4
_BATCH, _SCORES = 1000, 20_000_000


def find_links(
    accounts: Snapshot | Corpus,
    top: int = 100,
    *,
    only: str | Iterable[Any] | None = None,
    against: str | Iterable[Any] | None = None,
    since: str | date | None = None,
    style_only: bool = False,
    file_habits: bool = False,
    tagger: str | os.PathLike[str] | None = None,
    language: str | None = None,
    encoder: str | os.PathLike[str] | None = None,
) -> Links:
    """The likeliest pairs among the authors of a library or a corpus.

    Args:
        accounts: A library's snapshot, or posts with their accounts as authors.
        top: How many pairs to list.
        only: Accounts of which a pair must have one, as its `first`. Names may hold * and ?.
        against: Accounts of which it must have one as its `second`.
        since: A day. As `only`, for the accounts whose first post is no earlier.
        file_habits: Also weigh posting hours. The other options are those of `Attributor`.

    Returns:
        The `links`, each with its evidence, and the `identical` posts.

    Example:
        >>> found = find_links(stylome.read("posts.csv"), since="2024-03-01", against=banned)
        >>> found.links[0].evidence.habits[0].sentence
    """
    if not isinstance(top, Integral) or not 1 <= top <= MOST_LINKS:
        raise StylomeError(f"The number of links is {top!r}. Give a whole number from 1 to {MOST_LINKS:,}.")
    choice = FeatureChoice(style_only, file_habits, tagger, language, encoder)
    search = Search(accounts, choice)
    activity = Activity(search.scorer.authors, search.scorer.words, search.documents)
    settings = {"top": int(top), **asdict(choice), **search.limit(activity, only, against, since)}
    pairs, inputs = search.evidence(max(_FEWEST_PAIRS, _PAIRS_A_LINK * top))
    hours = activity.hours_log_ratio(pairs) if file_habits else np.zeros(len(pairs))
    probabilities = sigmoid(built_in("link_of_style" if style_only else "link").log_odds(inputs) + hours)
    names, identical = [str(name) for name in search.scorer.authors], activity.identical(search.is_asked)
    explainer, holders = (
        Explainer(search.scorer.authors, search.judged, search.documents, MOST_WORDS),
        dict[str, set[int]](),
    )
    for number, found in enumerate(identical):
        for name in found.accounts:
            holders.setdefault(name, set()).add(number)
    links = []
    for at in np.argsort(-probabilities, kind="stable")[:top]:
        one, other = pair = pairs[at].tolist()
        common = holders.get(names[one], set()) & holders.get(names[other], set())
        explain = partial(explainer.evidence, pair, search.likeness[one, other], style_only)
        ratio = float(np.exp(hours[at])) if hours[at] else None
        posts = sum(identical[number].posts for number in common)
        links.append(AccountLink(names[one], names[other], float(probabilities[at]), posts, ratio, explain))
    copied = [(names[pair[0]], names[pair[1]]) for pair in sorted(search.copies) if search.is_asked(pair)]
    noted = [
        (
            f"Left out, as no prose or under {FEWEST_WORDS} words",
            np.array(names)[~search.is_weighable & (search.firsts | search.seconds)].tolist(),
        ),
        ("Mostly the same text, which is no evidence of style", [" and ".join(pair) for pair in copied]),
    ]
    cautions = [f"{what}: {listed(which, 5)}." for what, which in noted if which]
    if (chosen := len(search.chosen)) > MOST_SEARCHED:
        cautions.append(
            f"Of {chosen:,} accounts, only the {MOST_SEARCHED:,} most clearly like another in style were "
            "searched, so links may be missed. To search all, take that many at a time with --only."
        )
    if file_habits and not activity.has_hours:
        cautions.append("No post has a time of day, so posting hours were not weighed.")
    materials = (
        Materials(accounts) if isinstance(accounts, Corpus) else Materials(library=library_of(accounts))
    )
    return Links(links, len(names), len(pairs), copied, cautions, settings, identical, materials)


class Search:
    """Accounts are numbered as in `scorer.authors`. A pair has one of `firsts` and one of `seconds`."""

    def __init__(self, accounts: Snapshot | Corpus, choice: FeatureChoice) -> None:
        self.choice, self.copies = choice, set[tuple[int, int]]()
        self.scorer, self.documents = _opened(accounts)
        self.firsts, self.seconds = np.ones((2, len(self.scorer.authors)), bool)
        self.likeness: dict[tuple[int, int], Likeness] = {}
        self.judged = np.flatnonzero(self.scorer.words >= FEWEST_WORDS)
        self.is_weighable = self.scorer.words >= FEWEST_WORDS
        if not 3 <= len(self.judged) <= MOST_ACCOUNTS:
            raise _refusal(len(self.judged))

    @property
    def chosen(self) -> np.ndarray:
        return self.judged[self.firsts[self.judged]]

    def limit(self, activity: Activity, only: Any, against: Any, since: Any) -> dict[str, Any]:
        """Set the masks from the options of `find_links`, and return what a report should say of them."""
        if only is not None:
            self.firsts &= activity.named(only, "only")
        if since is not None:
            self.firsts &= activity.since(since)
        if against is not None:
            self.seconds &= activity.named(against, "against")
            if only is since is None and not self.seconds.all():
                self.firsts &= ~self.seconds
        if not len(self.chosen):
            raise StylomeError(
                f"None of the chosen accounts has {FEWEST_WORDS} words or more. Widen --only or --since."
            )
        chosen = {"accounts_chosen": int(self.firsts.sum()), "accounts_against": int(self.seconds.sum())}
        return {} if only is against is since is None else chosen | {"since": since and str(since)}

    def is_asked(self, numbers: Sequence[int]) -> bool:
        """Whether two of these distinct accounts make a pair that the masks allow."""
        firsts, seconds = self.firsts[list(numbers)], self.seconds[list(numbers)]
        return bool(firsts.any() and seconds.any() and (firsts | seconds).sum() > 1)

    def evidence(self, count: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """At least the `count` most promising pairs, and named inputs for each."""
        batches = list(self._batches(self._promising(), count))
        with progress.stage("Comparing pairs in full", len(batches)) as advance:
            found = []
            for members, pairs in batches:
                found.append(self._compared(members, pairs))
                advance(1)
        return np.vstack([pairs for pairs, _ in found]), {
            name: np.concatenate([own[name] for _, own in found]) for name in found[0][1]
        }

    def _texts(self, numbers: np.ndarray) -> list[str]:
        texts: dict[Any, list[str]] = {self.scorer.authors[number]: [] for number in numbers}
        documents = self.documents(list(texts), MOST_WORDS)
        for author, text in zip(documents.authors, documents.texts, strict=True):
            texts[author].append(text)
        return ["\n\n".join(sorted(own))[:_CHARACTERS_EACH] for own in texts.values()]

    def _read(self, accounts: np.ndarray) -> Iterator[tuple[np.ndarray, Analysis]]:
        """The accounts in batches, without the passages that several in a batch have."""
        for numbers in np.array_split(accounts, -(-len(accounts) // _BATCH)):
            analysis = analyse(self._texts(numbers))
            yield numbers, without(analysis, ShingleIndex(analysis, numbers).shared())

    def _styles_of(self, analysis: Analysis) -> np.ndarray:
        return style_of(load_encoder(self.choice.encoder).sums(analysis, style_only=True))

    @cached_property
    def _styles(self) -> tuple[np.ndarray, np.ndarray]:
        """The accounts' mean style vector, and each one's direction from it."""
        if self.choice.style_only or self.scorer.styles is None:
            styles = np.concatenate([self._styles_of(analysis) for _, analysis in self._read(self.judged)])
        else:
            styles = unit(self.scorer.styles.vectors[self.judged].astype(np.float32))
        vectors = np.zeros((len(self.scorer.authors), styles.shape[1]), np.float32)
        vectors[self.judged] = unit(styles - (mean := styles.sum(axis=0) / (len(styles) + 2)))
        return mean, vectors

    def _scores(self, analysis: Analysis, numbers: np.ndarray) -> Iterator[np.ndarray]:
        """For each text, every account's score, with its own at the bottom. Fingerprints follow the topic."""
        step = max(1, _SCORES // len(self.scorer.authors))
        for first in range(0, len(numbers), step):
            rows = np.arange(first, min(first + step, len(numbers)))
            part = analysis if len(rows) == len(numbers) else analysis.select(rows)
            if self.choice.style_only:
                scores = 10 * unit(self._styles_of(part) - self._styles[0]) @ self._styles[1].T
            else:
                scores = self.scorer.scores(part)
            for own, number in zip(scores, numbers[rows], strict=True):
                own[number] = own.min()
                yield own

    def _neighbours(self, number: int, scores: np.ndarray) -> dict[int, float]:
        """An account's nearest `seconds`, each with its lead over the last of the few nearest of all."""
        near = best = best_first(scores, _RIVALS)
        if not self.seconds.all():
            seconds = np.flatnonzero(self.seconds)
            near = seconds[best_first(scores[seconds], _NEIGHBOURS)]
        others = (other for other in near[:_NEIGHBOURS].tolist() if other != number)
        return {other: scores[other] - scores[best[-1]] for other in others}

    def _screened(self) -> np.ndarray:
        """The chosen accounts; of too many, those whose nearest by style vector has the longest lead."""
        if len(chosen := self.chosen) <= MOST_SEARCHED:
            return chosen
        vectors, step = self._styles[1], max(1, _SCORES // len(self.scorer.authors))

        def leads(numbers: np.ndarray) -> list[float]:
            cosines = vectors[numbers] @ vectors.T
            cosines[np.arange(len(numbers)), numbers] = -1
            advance(len(numbers))
            return [max(own.values(), default=-2) for own in map(self._neighbours, numbers, cosines)]

        with progress.stage("Screening by style", len(chosen)) as advance:
            found = parallel.each(leads, np.split(chosen, range(step, len(chosen), step)))
        return np.sort(chosen[best_first(np.concatenate(found), MOST_SEARCHED)])

    def _promising(self) -> np.ndarray:
        """Pairs, by how far each stands above its accounts' other neighbours."""
        leads: dict[tuple[int, int], float] = {}
        asking = self._screened()
        with progress.stage("Searching for pairs", len(asking)) as advance:
            for numbers, analysis in self._read(asking):
                # A copy has no words left here. It is kept, so that it is found and reported.
                self.is_weighable[numbers] = weighable(analysis, 1) | (analysis.words < FEWEST_WORDS)
                for number, scores in zip(numbers.tolist(), self._scores(analysis, numbers), strict=True):
                    for other, lead in self._neighbours(number, scores).items():
                        is_turned = other < number and self.firsts[other] and self.seconds[number]
                        pair = (other, number) if is_turned else (number, other)
                        leads[pair] = leads.get(pair, 0) + lead
                advance(len(numbers))
        pairs = np.array(sorted(leads, key=lambda pair: (-leads[pair], pair)), np.int64).reshape(-1, 2)
        return pairs[self.is_weighable[pairs].all(axis=1)]

    def _batches(self, pairs: np.ndarray, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Sets of accounts small enough to compare all with all, and the pairs that each is for.

        A pair's set follows from its place in the list alone, so asking for more changes no probability.
        """
        if len(self.judged) <= _BATCH:
            yield self.judged, pairs[:count]
            return
        for first in range(0, max(1, min(count, len(pairs))), _BATCH // 2):
            own = pairs[first : first + _BATCH // 2]
            others = np.setdiff1d(self.judged, own)
            filling = others[np.linspace(0, len(others) - 1, _BATCH - len(np.unique(own))).astype(int)]
            yield np.union1d(own, filling), own

    def _compared(self, members: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        analysis = self.choice.analyse(self._texts(members))
        passages = ShingleIndex(analysis, members).shared()
        for copy, source in copies(analysis, passages).items():
            self.copies.add((int(members[min(copy, source)]), int(members[max(copy, source)])))
        analysis = without(analysis, passages)
        pairs = pairs[weighable(analysis, FEWEST_WORDS)[np.searchsorted(members, pairs)].all(axis=1)]
        places, samples = np.searchsorted(members, pairs), Samples.of(analysis)
        collection, background = Collection(samples, self.choice.families()), Background(self.choice)
        self.likeness |= zip(map(tuple, pairs.tolist()), Likeness.each(collection, places), strict=True)
        whole, quarters = self._searched(analysis, members, places)
        leads = {"search": whole}
        for name, matrix in zip(("likeness", "style"), map(standardised, collection.likeness()), strict=True):
            np.fill_diagonal(matrix, matrix.min())
            leads[name] = _leads(iter(matrix), places)
        profiles = background.profiles(samples)
        inputs = {
            "background": background.log_odds(profiles, profiles, places),
            "weakest_quarter": quarters.min(axis=2).mean(axis=1),
            "strongest_quarter": quarters.max(axis=2).mean(axis=1),
            "shortness": shortness(analysis.words[places]).mean(axis=1),
            "accounts": np.full(len(pairs), np.log(min(len(self.judged), 2 * _BATCH))),
            "crowding": np.full(len(pairs), collection.conditions["crowding"]),
        }
        for name, own in leads.items():
            inputs |= {
                name: own[..., 0].mean(axis=1),
                f"{name}_margin": own[..., 1].mean(axis=1),
                f"{name}_least_margin": own[..., 1].min(axis=1),
                f"{name}_lead": own[..., 2].mean(axis=1),
            }
        return pairs, inputs if self.choice.style_only else inputs | _phrases_shared(analysis, places)

    def _searched(
        self, analysis: Analysis, members: np.ndarray, places: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `_leads` in the search, and `(n_pairs, 2, 4)` the other's score on each quarter of a text.

        A pasted quiz shows in just one quarter.
        """
        rows = np.unique(places)
        numbers, places = members[rows], np.searchsorted(rows, places)
        cuts = np.linspace(analysis.offsets[rows], analysis.offsets[rows + 1], _PARTS + 1).astype(np.int64)
        whole, *parts = (
            _leads(self._scores(analysis.cut(rows, *bounds), numbers), places, numbers)
            for bounds in [(cuts[0], cuts[-1]), *pairwise(cuts)]
        )
        return whole, np.stack(parts, axis=2)[..., 0]


def _phrases_shared(analysis: Analysis, places: np.ndarray) -> dict[str, np.ndarray]:
    """How much rare phrasing each pair has in common. Past a little, it comes from a common source."""
    rows = {f"phrases_of_{size}": TfIdf(power=2).fit(Words(size, size).count(analysis)) for size in (3, 5)}
    return {name: np.log(paired_products(own, own, places) + 1e-3) for name, own in rows.items()}


def _refusal(count: int) -> StylomeError:
    remedy = "Search them in parts." if count > MOST_ACCOUNTS else "For one pair, use `stylome verify`."
    return StylomeError(
        f"There are {count:,} accounts of {FEWEST_WORDS} words or more. "
        f"Links need from 3 to {MOST_ACCOUNTS:,}. {remedy}"
    )


def _opened(accounts: Snapshot | Corpus) -> tuple[Scorer, Documents]:
    if isinstance(accounts, Snapshot):
        return accounts, accounts.documents
    corpus, rows = as_known(accounts), dict[Any, list[int]]()
    for row, author in enumerate(corpus.authors):
        rows.setdefault(author, []).append(row)
    if len(rows) > MOST_ACCOUNTS:  # By a rough count of words, since indexing so many takes minutes.
        words = (
            sum(len(corpus.texts[row].split(None, FEWEST_WORDS)) for row in own) for own in rows.values()
        )
        if (count := sum(own >= FEWEST_WORDS for own in words)) > MOST_ACCOUNTS:
            raise _refusal(count)
    return Scorer.of(corpus), lambda names, words: corpus.select(row for name in names for row in rows[name])


def _leads(rows: Iterator[np.ndarray], places: np.ndarray, columns: np.ndarray | None = None) -> np.ndarray:
    """From each side of each pair: the other's score, and its lead over the best rival and the next few."""
    leads = np.zeros((len(places), 2, 3))
    for place, scores in enumerate(rows):
        best = best_first(scores, _RIVALS)
        for pair, side in np.argwhere(places == place).tolist():
            other = places[pair, 1 - side] if columns is None else columns[places[pair, 1 - side]]
            rivals = scores[best[best != other]]
            leads[pair, side] = scores[other] - np.array([0, rivals[0], rivals.mean()])
    return np.arcsinh(leads / 2)
