"""A link's evidence: what two accounts share that few others do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stylome.engine.concordance import Concordance, Side
from stylome.engine.copies import ShingleIndex, without
from stylome.engine.evidence import Evidence, StyleAlone, by_family
from stylome.engine.habits import cited
from stylome.engine.population import standardised
from stylome.engine.scoring.collection import Collection
from stylome.features.embedding import Embedding
from stylome.tasks.accounts.activity import Documents
from stylome.text.analysis import analyse

_MOST_OTHERS = 200


@dataclass(frozen=True, eq=False)
class Likeness:
    """Of a pair among `accounts`: each score's part, and each side's place in the other's list by style."""

    titles: Sequence[str]
    parts: np.ndarray
    places: np.ndarray
    accounts: int

    @classmethod
    def each(cls, collection: Collection, pairs: np.ndarray) -> list["Likeness"]:
        titles, count = [family.title for family in collection.sources], len(collection.words)
        parts = np.stack([matrix[pairs[:, 0], pairs[:, 1]] for matrix in collection.matrices], axis=1)
        is_blind = [not (family.topical or isinstance(family, Embedding)) for family in collection.sources]
        style = standardised(collection.sampled(collection.weights * is_blind))
        np.fill_diagonal(style, style.min())
        places = 1 + (style[pairs] > style[pairs, pairs[:, ::-1]][..., None]).sum(axis=2)
        return [cls(titles, *own, count) for own in zip(parts * collection.weights, places, strict=True)]


class Explainer:
    """`words` of each account are read, and some of the `judged` accounts show what is rare."""

    def __init__(self, names: Sequence[Any], judged: np.ndarray, documents: Documents, words: int) -> None:
        self._names, self._documents, self._words = names, documents, words
        self._sample = judged[:: -(-len(judged) // _MOST_OTHERS)].tolist()

    def evidence(self, pair: list[int], likeness: Likeness, is_blind: bool) -> Evidence:
        """`is_blind` if the link itself rests on style alone."""
        both, (first, second) = self._concordance(pair), (str(self._names[number]) for number in pair)
        sides = (Side(both, both.writers == number) for number in pair)
        evidence = cited(second, next(sides), next(sides), Side.of(self._others, without=pair), first)
        ours, theirs = likeness.places.tolist()
        opening, others = "On style alone, without any subject word,", f"{likeness.accounts - 1:,} accounts"
        alone = StyleAlone(
            ours == theirs == 1,
            f"{opening} each is the other's closest of {others}."
            if ours == theirs == 1
            else f"{opening} {second} is number {ours:,} for {first}, and {first} number {theirs:,} for "
            f"{second}, of {others}.",
        )
        return evidence.weighed(
            by_family(likeness.titles, likeness.parts), style_alone=None if is_blind else alone
        )

    @cached_property
    def _others(self) -> Concordance:
        return self._concordance(self._sample)

    def _concordance(self, numbers: list[int]) -> Concordance:
        """Without the passages that several of the accounts have."""
        own = {self._names[number]: number for number in numbers}
        posts = self._documents(list(own), self._words)
        analysis, writers = analyse(posts.texts), np.array([own[author] for author in posts.authors])
        return Concordance(without(analysis, ShingleIndex(analysis, writers).shared()), posts.ids, writers)
