"""Every method's raw scores for pairs of samples, judged against a reference."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from stylome import parallel, progress
from stylome.features.family import Family
from stylome.features.index import Index
from stylome.tasks.similarity import Background, Between, Placed, Whitening
from stylome.tasks.verify.gauges import Vectors, gauge_for
from stylome.tasks.verify.lambdag import REFERENCES, LambdaG, Sentences
from stylome.tasks.verify.reference import Reference
from stylome.tasks.verify.samples import Samples, divided, rung, spans

GRAMMAR = "lambdag"
_OF_SUBJECT = "words"
# How alike a pair's subjects are. No method weighs it: it says which problems are the hard ones.
SUBJECT = ("subject", _OF_SUBJECT)
_PENALTY = 0.5
_ROW_WORDS = 1000
_IMPOSTORS = 60

# A kind of score, and the family that it is of.
Input = tuple[str, str]


@dataclass(eq=False, repr=False)
class Scores:
    """For each pair: its `values`, and by family how far apart the two sides are in each feature."""

    values: dict[Input, np.ndarray]
    differences: dict[str, np.ndarray]

    def mean(self) -> "Scores":
        return Scores(
            {name: values.mean(axis=0, keepdims=True) for name, values in self.values.items()},
            {name: values.mean(axis=0, keepdims=True) for name, values in self.differences.items()},
        )

    @staticmethod
    def stacked(parts: Sequence["Scores"]) -> "Scores":
        return Scores(
            {name: np.concatenate([part.values[name] for part in parts]) for name in parts[0].values},
            {
                name: np.concatenate([part.differences[name] for part in parts])
                for name in parts[0].differences
            },
        )


@dataclass(eq=False, repr=False)
class Panel:
    """The reference less some `writers`, whose texts are its `rows`."""

    writers: Sequence[int]
    rows: np.ndarray
    whitenings: dict[str, Whitening]


@dataclass(eq=False, repr=False)
class Sides:
    """Samples of about `rung` words, ready to compare."""

    rung: int
    vectors: dict[str, Vectors]
    placed: dict[str, Placed]
    sentences: Sentences
    to_impostors: dict[int, np.ndarray] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Impostors:
    writers: np.ndarray
    dense: dict[str, np.ndarray]
    sparse: dict[str, Index]


class Comparer:
    def __init__(self, reference: Reference, families: Sequence[Family], seed: int) -> None:
        self.reference = reference
        reasons = {family: family.missing(reference.analysis) for family in families}
        self.left_out = {family.title: why for family, why in reasons.items() if why}
        self.gauges = {family.name: gauge_for(family) for family, why in reasons.items() if not why}
        parts = np.maximum(1, reference.totals // _ROW_WORDS)
        self._owners = np.repeat(np.arange(len(reference)), parts)
        population = reference.cutter.samples(
            [
                row
                for own, count in zip(reference.rows, parts, strict=True)
                for row in divided(reference.words, own, count)
            ]
        )
        self._backgrounds: dict[str, Background] = {}
        self._impostors: dict[int, Impostors] = {}
        with progress.stage("Measuring the reference", len(self.gauges)) as advance:

            def fit(name: str) -> None:
                self.gauges[name].family.fit(population.pieces)
                if (sparse := self.gauges[name].vectors(population, fit=True).sparse) is not None:
                    self._backgrounds[name] = Background(sparse, _PENALTY)
                    self._backgrounds[name].without(np.arange(0))
                advance(1)

            parallel.each(fit, self.gauges)
        self._grammar = LambdaG(population, seed)

    def panel(self, without: Sequence[int]) -> Panel:
        rows = np.flatnonzero(np.isin(self._owners, without))
        return Panel(without, rows, {name: one.without(rows) for name, one in self._backgrounds.items()})

    def sides(self, samples: Samples, panel: Panel) -> Sides:
        vectors, placed = {}, {}
        for name, gauge in self.gauges.items():
            vectors[name] = gauge.vectors(samples)
            if (sparse := vectors[name].sparse) is not None:
                placed[name] = panel.whitenings[name].place(sparse)
        return Sides(rung(float(np.median(samples.words))), vectors, placed, self._grammar.sentences(samples))

    def scores(
        self, known: Sides, questioned: Sides, pairs: np.ndarray, panel: Panel, references: int = REFERENCES
    ) -> Scores:
        """`pairs` has a row for each: a known sample's number, and a questioned one's."""
        jobs: list[Callable[[], Any]] = [
            partial(self._similarities, known, questioned, pairs, panel),
            partial(
                self._grammar.scores, known.sentences, questioned.sentences, pairs, panel.rows, references
            ),
        ]
        scores, grammar = parallel.each(operator.call, jobs)
        scores.values[GRAMMAR, GRAMMAR] = grammar
        return scores

    def _similarities(self, known: Sides, questioned: Sides, pairs: np.ndarray, panel: Panel) -> Scores:
        left, right = pairs.T
        scores, cosines = Scores({}, {}), {}
        for name in self.gauges:
            ours, theirs = known.vectors[name].dense[left], questioned.vectors[name].dense[right]
            scores.differences[name] = np.abs(ours - theirs)
            scores.values["common", name] = cosines[name] = np.einsum("ij,ij->i", ours, theirs)
            if name in known.placed:
                between = Between(known.placed[name], questioned.placed[name])
                scores.values["plain", name] = cosines[name] = between.plain[left, right]
                scores.values["standardised", name] = between.standardised[left, right]
                scores.values["whitened", name] = between.whitened_margin[left, right]
                if name == _OF_SUBJECT:
                    scores.values[SUBJECT] = between.company[left, right]
        ranks = self._ranks(cosines, known, questioned, pairs, panel)
        ranks += self._ranks(cosines, questioned, known, pairs[:, ::-1], panel)
        scores.values |= {("rank", name): rank for name, rank in zip(cosines, ranks, strict=True)}
        return scores

    def impostors(self, words: int) -> Impostors:
        """A sample of this length from each of the first writers who have written about as much."""
        if words not in self._impostors:
            reference = self.reference
            writers = np.argsort(-np.minimum(reference.totals, words * 0.8), kind="stable")[:_IMPOSTORS]
            samples = reference.cutter.samples(
                [spans(reference.words, reference.rows[one], words) for one in writers]
            )
            vectors = {name: gauge.vectors(samples) for name, gauge in self.gauges.items()}
            self._impostors[words] = Impostors(
                writers,
                {name: one.dense for name, one in vectors.items()},
                {name: Index(one.sparse) for name, one in vectors.items() if one.sparse is not None},
            )
        return self._impostors[words]

    def _to_impostors(self, sides: Sides, words: int) -> np.ndarray:
        """Cosines as families x samples x impostors."""
        if words not in sides.to_impostors:
            impostors = self.impostors(words)
            sides.to_impostors[words] = np.stack(
                [
                    one.dense @ impostors.dense[name].T
                    if one.sparse is None
                    else impostors.sparse[name].products(one.sparse)
                    for name, one in sides.vectors.items()
                ]
            )
        return sides.to_impostors[words]

    def _ranks(
        self, cosines: dict[str, np.ndarray], judge: Sides, judged: Sides, pairs: np.ndarray, panel: Panel
    ) -> np.ndarray:
        """By family, minus the log of the share of impostors who are nearer to `judge` than `judged` is.

        They have the length of `judged`, and are the half that is most like it.
        """
        allowed = np.flatnonzero(~np.isin(self.impostors(judged.rung).writers, panel.writers))
        likeness = self._to_impostors(judged, judged.rung)[[name in judged.placed for name in cosines]].sum(
            axis=0
        )
        chosen = allowed[
            np.argsort(-likeness[:, allowed], axis=1, kind="stable")[:, : (len(allowed) + 1) // 2]
        ]
        rivals = self._to_impostors(judge, judged.rung)[:, pairs[:, :1], chosen[pairs[:, 1]]]
        nearer = (rivals >= np.stack(list(cosines.values()))[..., None]).sum(axis=2)
        return -np.log((nearer + 1) / (chosen.shape[1] + 1))
