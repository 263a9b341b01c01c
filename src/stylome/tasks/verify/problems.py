"""Problems with known answers, built from the reference at a case's own lengths."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylome import parallel, progress
from stylome.tasks.verify.calibration import Origin, Trial
from stylome.tasks.verify.comparer import Comparer, Panel, Scores, Sides
from stylome.tasks.verify.reference import FEWEST_WORDS, FEWEST_WRITERS, Reference
from stylome.tasks.verify.samples import Span, length, rung, spans

_MOST_WRITERS, _WRITERS_IN_A_FOLD, _FOLDS = 300, 30, 5
_DRAWS, _MOST_DRAWS_EACH, _QUESTIONED_EACH = 200, 5, 3
_WORDS = 1_000_000
_DIFFERENT_PROBLEMS = 3000
_REFERENCES = 6  # Many problems average out the noise of few reference models.
_LONG_ENOUGH = 0.7
_ALL = 1 << 30


@dataclass(frozen=True)
class Lengths:
    """Words on each side of a problem, and the `share` of a writer's texts that may be questioned."""

    known: int
    questioned: int
    share: float


@dataclass(frozen=True)
class Draw:
    """One writer's texts in two parts. `split` is the word at which to part a single work instead."""

    writer: int
    known: list[int]
    questioned: list[int]
    split: int | None = None


class Builder:
    """Each fold of writers is left out of the reference while its own problems are scored."""

    def __init__(self, comparer: Comparer, seed: int) -> None:
        self._comparer, self._reference, self._seed = comparer, comparer.reference, seed
        reference = self._reference
        several = [writer for writer in range(len(reference)) if _has_several_works(reference, writer)]
        self.origin: Origin = "halves" if len(several) < FEWEST_WRITERS else "works"
        writers = np.array(range(len(reference)) if self.origin == "halves" else several)
        # Where there are writers to spare, those with little text would only shorten the problems.
        enough = np.minimum(reference.totals[writers], np.quantile(reference.totals[writers], 0.75))
        writers = np.sort(writers[np.argsort(-enough, kind="stable")[:_MOST_WRITERS]])
        count = max(min(_FOLDS, len(writers) // 3), len(writers) // _WRITERS_IN_A_FOLD)
        self._folds = [writers[fold::count].tolist() for fold in range(count)]
        self._turns = int(np.clip(_DRAWS // len(writers), 1, _MOST_DRAWS_EACH))
        self._half = np.quantile(reference.totals[writers], 0.75) / 2
        self._supplies: dict[float, np.ndarray] = {}
        self._draws: dict[float, list[list[list[Draw]]]] = {}
        self._sides: dict[tuple[bool, int, float], list[tuple[list[Draw], Sides | None]]] = {}
        self._trials: dict[Lengths, Trial] = {}

    @cached_property
    def _panels(self) -> list[Panel]:
        return parallel.each(self._comparer.panel, self._folds)

    def lengths(self, known: int, questioned: int) -> Lengths:
        """The lengths nearest to these that enough writers can supply."""
        ratio = min(questioned, self._half) / (min(known, self._half) + min(questioned, self._half))
        share = 0.2 if ratio < 0.42 else 0.5 if ratio < 0.75 else 0.8
        if share not in self._supplies:
            firsts = [own[0] for fold in self._drawn(share) for own in fold]
            sides = [[self._part(draw, side, _ALL) for side in (True, False)] for draw in firsts]
            self._supplies[share] = np.array([list(map(length, own)) for own in sides])
        supplies = self._supplies[share]
        needed = min(len(supplies), max(FEWEST_WRITERS, len(supplies) // 3))
        wanted = np.array([rung(known), rung(questioned)])
        while (met := supplies >= _LONG_ENOUGH * wanted).all(axis=1).sum() < needed:
            scarcer = met.sum(axis=0).argmin()
            wanted[scarcer] = min(wanted[scarcer] - 1, rung(wanted[scarcer] / 2**0.5))
        return Lengths(int(wanted[0]), int(wanted[1]), share)

    def trial(self, lengths: Lengths) -> Trial:
        if lengths not in self._trials:
            with progress.stage("Calibrating on the reference", 3) as advance:
                known = self._prepared(True, lengths.known, lengths.share)
                advance(1)
                questioned = self._prepared(False, lengths.questioned, lengths.share)
                advance(1)
                self._trials[lengths] = self._tried(known, questioned)
        return self._trials[lengths]

    def _drawn(self, share: float) -> list[list[list[Draw]]]:
        """By fold and writer."""
        if share not in self._draws:
            self._draws[share] = [
                [_draws(self._reference, writer, share, self._turns) for writer in fold]
                for fold in self._folds
            ]
        return self._draws[share]

    def _part(self, draw: Draw, is_known: bool, size: int, start: int = 0) -> list[Span]:
        words = self._reference.words
        if is_known:
            return spans(words, draw.known, min(size, draw.split or size))
        return spans(words, draw.questioned, size, start + (draw.split or 0))

    def _samples(self, draw: Draw, is_known: bool, size: int) -> list[list[Span]]:
        """One known sample, or a few questioned ones that start as far apart as they can."""
        if is_known:
            return [self._part(draw, True, size)]
        supply = length(self._part(draw, False, _ALL))
        count = int(np.clip(supply / size + 1 - _LONG_ENOUGH, 1, _QUESTIONED_EACH))
        # A questioned text is one text, so a sample starts with one where it can.
        openings = np.append(0, np.cumsum(self._reference.words[draw.questioned])[:-1])
        starts = np.arange(count) * (supply // count)
        if len(openings) >= count and draw.split is None:
            starts = np.unique(openings[np.abs(openings - starts[:, None]).argmin(axis=1)])
        return [self._part(draw, False, size, start) for start in starts.tolist()]

    def _prepared(self, is_known: bool, size: int, share: float) -> list[tuple[list[Draw], Sides | None]]:
        """By fold: the draw behind each sample, and the samples."""
        if (is_known, size, share) not in self._sides:
            turns = max(1, _WORDS // (size * sum(map(len, self._folds))))

            def prepare(fold: int) -> tuple[list[Draw], Sides | None]:
                found = [
                    (draw, sample)
                    for own in self._drawn(share)[fold]
                    for draw in own[:turns]
                    for sample in self._samples(draw, is_known, size)
                    if length(sample) >= _LONG_ENOUGH * size
                ]
                if not found:
                    return [], None
                samples = self._reference.cutter.samples([sample for _, sample in found])
                sides = self._comparer.sides(samples, panels[fold])
                sides.rung = size
                return [draw for draw, _ in found], sides

            panels = self._panels
            self._comparer.impostors(size)
            self._sides[is_known, size, share] = parallel.each(prepare, range(len(self._folds)))
        return self._sides[is_known, size, share]

    def _tried(
        self, known: list[tuple[list[Draw], Sides | None]], questioned: list[tuple[list[Draw], Sides | None]]
    ) -> Trial:
        def score(fold: int) -> tuple[Scores, np.ndarray] | None:
            (ours, left), (theirs, right) = known[fold], questioned[fold]
            if left is None or right is None:
                return None
            pairs = _pairs(ours, theirs, _DIFFERENT_PROBLEMS // len(known), self._seed)
            if not len(pairs):
                return None
            about = np.array([(ours[a].writer, theirs[b].writer, fold) for a, b in pairs.tolist()])
            return self._comparer.scores(left, right, pairs, self._panels[fold], _REFERENCES), about

        scored = [part for part in parallel.each(score, range(len(known))) if part]
        about = np.concatenate([part[1] for part in scored])
        scores = Scores.stacked([part[0] for part in scored])
        return Trial.of(scores, about[:, 0] == about[:, 1], about[:, 2], about[:, :2], self.origin)


def _has_several_works(reference: Reference, writer: int) -> bool:
    largest = max(reference.words[work].sum() for work in reference.works[writer])
    return bool(reference.totals[writer] - largest >= FEWEST_WORDS)


def _draws(reference: Reference, writer: int, share: float, turns: int) -> list[Draw]:
    """Ways to part a writer's works, each with other works questioned."""
    works, total = reference.works[writer], int(reference.totals[writer])
    if not _has_several_works(reference, writer):
        split = int(np.clip(total * (1 - share), FEWEST_WORDS / 2, total - FEWEST_WORDS / 2))
        return [Draw(writer, reference.rows[writer], reference.rows[writer], split)]
    draws, turns = [], min(turns, len(works))
    for turn in range(turns):
        first = turn * len(works) // turns
        order = works[first:] + works[:first]
        before = np.cumsum([reference.words[work].sum() for work in order[:-1]])
        cut = int(np.abs(before - total * (1 - share)).argmin()) + 1
        known, questioned = ([row for work in part for row in work] for part in (order[:cut], order[cut:]))
        draws.append(Draw(writer, known, questioned))
    return draws


def _pairs(known: list[Draw], questioned: list[Draw], different: int, seed: int) -> np.ndarray:
    """Every pair from one draw, and some pairs from two writers."""
    own = np.array([[ours is theirs for theirs in questioned] for ours in known])
    apart = np.argwhere(np.not_equal.outer(*([draw.writer for draw in side] for side in (known, questioned))))
    return np.concatenate([np.argwhere(own), np.random.default_rng(seed).permutation(apart)[:different]])
