"""Weighing cases against a reference, by a calibration that the reference's own problems have tested."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from stylome import parallel, progress
from stylome.engine.background import Background, Profiles
from stylome.engine.calibration import LENGTHS, built_in_record, shortness
from stylome.engine.coverage import LONE, Cover, Coverage, at_even_odds
from stylome.engine.sampling import Cutter, Span, divided, spaced, thinned
from stylome.engine.scoring.norm import LengthNorm, Scored
from stylome.engine.scoring.pairs import LAMBDAG, PairScorer, PairScores, Representation
from stylome.engine.trials import (
    LONGEST_SAMPLES,
    Draw,
    PairModel,
    Trial,
    ValidatedModel,
    draws_of,
    ladder,
    problems_of,
)
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.reference import FEWEST_WRITERS, Reference, chance_key
from stylome.tasks.verify.weighing import (
    BACKGROUND_TITLE,
    BUILT_IN_BOUNDS,
    Basis,
    Weighing,
    shared_out,
)

# The kinds of score that each method weighs.
METHODS = {
    "fused": ("whitened", "cosine"),
    "single": ("cosine",),
    "double": ("difference",),
    "impostors": ("rank",),
    "whitened": ("whitened",),
    "lambdag": (LAMBDAG,),
}
_ROW_WORDS, _MOST_ROWS = 1000, 2400
_MOST_TRIED, _FOLDS, _DRAWS, _MOST_DRAWS_EACH = 300, 4, 200, 5
_PROFILED_WRITERS, _PROFILED_EACH = 200, 1500
# Up to this much longer than the calibration's problems, a text is weighed whole.
_LEEWAY, _MOST_SAMPLES = 1.45, (8, 16)
# With fewer words the time goes to Python, in which threads only wait for each other.
_THREADED_WORDS = 20_000
# Log-odds. Above this a doubtful reference is still weighed, and hedged.
_CLEARLY_UNLIKE = -1.0
_ONE_WORK_BOUNDS = (-1.0, 1.0)
_ONE_WORK = (
    "Not validated for this case: too few writers in the reference have two separate works, so it cannot "
    "show how far one writer's works differ. Give two or more works by each, with their authors' names."
)
_DOUBTFUL = (
    "Not validated for this case: the reference may be another kind of writing than the case's texts, so the "
    "ratio rests mostly on the built-in writers. Give other people's texts of the case's own kind."
)
_LONE_SUBJECT = (
    "Few or none in the reference write on the suspect's subject, and anyone who does would match in part, "
    "so a match counts for less. Add texts on that subject by three or more other people."
)
_TOO_SHORT = "Not validated for this case: the reference gave too few problems as short as this one."


def check_methods(methods: Sequence[str]) -> None:
    if unknown := [method for method in methods if method not in METHODS]:
        raise StylomeError(f"There is no method {unknown[0]!r} of verification. Use {', '.join(METHODS)}.")


@dataclass(eq=False, repr=False)
class _Against:
    """The population less some writers: its scorer, and which of the profiled writers it has."""

    scorer: PairScorer
    profiled: np.ndarray


@dataclass(eq=False, repr=False)
class Profiled:
    """Samples cut at `spans`, with their profiles and how the population covers each."""

    spans: list[list[Span]]
    profiles: Profiles
    cover: Cover

    @property
    def covered(self) -> np.ndarray:
        """Whether the reference has writing of each one's kind."""
        return self.cover.log_odds > _CLEARLY_UNLIKE


class Comparison:
    """A reference made ready. The writers of each fold are out of the population while they are tried."""

    def __init__(self, reference: Reference, choice: FeatureChoice, seed: int) -> None:
        self.reference, self._choice, self._seed = reference, choice, seed
        self._background = Background(choice)
        several = np.flatnonzero([len(works) > 1 for works in reference.works])
        self.has_works = len(several) >= FEWEST_WRITERS
        writers = several if self.has_works else np.arange(len(reference))
        # Where there are writers to spare, those with little text would only shorten the problems.
        enough = np.minimum(reference.totals[writers], np.quantile(reference.totals[writers], 0.6))
        tried = np.sort(writers[np.argsort(-enough, kind="stable")[:_MOST_TRIED]])
        has_spare = len(reference) >= 3 * len(tried)
        count = 1 if has_spare else min(_FOLDS, len(tried) // 2)
        self._folds = [tried[fold::count] for fold in range(count)]
        members = np.setdiff1d(np.arange(len(reference)), tried if has_spare else [])
        parts = np.maximum(
            1, reference.totals[members] // max(_ROW_WORDS, reference.totals[members].sum() // _MOST_ROWS)
        )
        self._owners = np.repeat(members, parts)
        rows = [
            row
            for writer, own in zip(members, parts, strict=True)
            for row in divided(reference.words, reference.rows[writer], own)
        ]
        self._population = Representation(choice.families(), reference.cutter.samples(rows), seed)
        profiled = [
            thinned(reference.words, own, _PROFILED_EACH) for own in reference.rows[:_PROFILED_WRITERS]
        ]
        self._coverage = Coverage(
            self._background, self._background.profiles(reference.cutter.samples(profiled))
        )
        self._against = _Against(
            PairScorer(self._population, np.arange(len(rows))), np.ones(len(profiled), bool)
        )
        self._trials: dict[str, tuple[Trial, LengthNorm] | None] = {}
        self._built: dict[str, ValidatedModel | None] = {}

    def without(self, writers: Sequence[int]) -> "Comparison":
        """With these writers out of the population. The calibration stays, in which each is one of many."""
        reduced = copy(self)
        reduced._against = self._without(np.array(writers))
        return reduced

    def sides_of(self, case: Case) -> Profiled:
        """The known texts, then the questioned one."""
        return self._profiled(self._against, case.cutter, case.sides)

    def built(self, method: str) -> ValidatedModel | None:
        """Calibrated on the reference's own problems; None if it gives too few."""
        if method not in self._built:
            trial = self.built_trial(method)
            self._built[method] = self.validated(trial, method) if trial else None
        return self._built[method]

    def validated(self, trial: Trial, method: str) -> ValidatedModel:
        start = PairModel.built_in(trial.scores, self._against.scorer.crowding) if method == "fused" else None
        return ValidatedModel(trial, start)

    def built_trial(self, method: str) -> Trial | None:
        """Problems made from the reference; None if it has too little text."""
        if method not in self._trials:
            self._trials[method] = self._tried(method)
        found = self._trials[method]
        return found[0] if found else None

    def _tried(self, method: str) -> tuple[Trial, LengthNorm] | None:
        reference, tried = self.reference, sum(map(len, self._folds))
        turns = int(np.clip(_DRAWS // tried, 1, _MOST_DRAWS_EACH))
        by_fold = [
            [draw for writer in fold.tolist() for draw in self._draws(writer, turns)] for fold in self._folds
        ]
        everyone = [draw for draws in by_fold for draw in draws]
        ladders = [ladder(everyone, reference.words, side) for side in (0, 1)]
        parts, writers = [], []
        with progress.stage("Calibrating on the reference", len(by_fold)) as advance:
            for fold, draws in zip(self._folds, by_fold, strict=True):
                known, questioned, pairs, own = problems_of(
                    draws, reference.words, ladders, len(fold) / tried, self._seed
                )
                if len(pairs):
                    against = self._without(fold)
                    profiled = self._profiled(against, reference.cutter, known + questioned)
                    parts.append(self._scored(against, method, profiled, len(known), pairs.reshape(-1, 2)))
                    writers.append(own)
                advance(1)
        if not parts:
            return None
        both = np.concatenate(writers)
        contests = np.arange(both.size // 2).reshape(both.shape[:2])
        scored, same = _joined(parts), (both[..., 0] == both[..., 1]).ravel()
        norm = LengthNorm(scored, ~same)
        scored = norm.centred(scored)
        return Trial(scored.scores, scored.inputs, same, both.reshape(-1, 2), contests), norm

    def labelled_trial(self, cases: Sequence[Case], same: np.ndarray, method: str) -> Trial:
        """Problems with the same known texts are held out together, from the population too."""
        owners = np.unique([chance_key(case.whole.texts[0]) for case in cases], return_inverse=True)[1]
        involved = [self.reference.involved(case.whole, case.names) for case in cases]
        count = 2 * _FOLDS if any(involved) else 1
        parts: dict[int, Scored] = {}
        with progress.stage("Scoring the labelled problems", len(cases)) as advance:
            for fold in range(count):
                rows = np.flatnonzero(owners % count == fold).tolist()
                against = self._without(np.array([writer for row in rows for writer in involved[row]]))
                score = partial(self._of_case, against, method, LONGEST_SAMPLES)
                parts |= zip(rows, parallel.each(score, [cases[row] for row in rows]), strict=True)
                advance(len(rows))
        means = [
            Scored(part.scores.mean(), {name: own.mean(keepdims=True) for name, own in part.inputs.items()})
            for _, part in sorted(parts.items())
        ]
        lengths = np.array([[part.inputs[name][0] for name in LENGTHS] for part in means])
        ours, others = np.flatnonzero(same), np.flatnonzero(~same)
        rivals = others[
            np.argsort(np.abs(lengths[ours, None] - lengths[others]).sum(axis=2), axis=1, kind="stable")[
                :, :7
            ]
        ]
        writers = np.column_stack([np.where(same, owners, -1 - np.arange(len(cases))), owners])
        scored = _joined(means)
        return Trial(scored.scores, scored.inputs, same, writers, np.column_stack([ours, rivals]))

    def basis(self, case: Case, method: str, labelled: ValidatedModel | None) -> Basis | None:
        """None if the method cannot be calibrated. Labelled problems come first, where some are as short."""
        lengths = case.known_words, case.questioned_words
        if not self.built_trial(method):
            return None
        if labelled and (found := labelled.record(*lengths)):
            longest = np.minimum(labelled.longest, LONGEST_SAMPLES).tolist()
            return Basis("labelled", "the labelled problems", *found, longest, labelled.model)
        built = self.built(method)
        assert built
        if (self.has_works or method != "fused") and (found := built.record(*lengths)):
            if self.has_works:
                return Basis(
                    "reference", "problems made from the reference", *found, built.longest, built.model
                )
            return Basis(
                "halves",
                "halves of the reference's texts",
                found[0],
                _ONE_WORK_BOUNDS,
                built.longest,
                built.model,
            )
        if method != "fused":
            return None
        record, problems = built_in_record(
            "reference", dict(zip(LENGTHS, shortness(np.array(lengths)), strict=True))
        )
        most = min(BUILT_IN_BOUNDS[1], float(np.log10(len(self.reference))))
        return Basis("built-in", problems, record, (-most, most), built.longest)

    def weigh(self, case: Case, sides: Profiled, method: str, basis: Basis) -> Weighing:
        longest = basis.longest
        scored = self._of_case(self._against, method, longest, case, sides=sides)
        fitted = basis.model or PairModel.built_in(scored.scores, self._against.scorer.crowding)
        families = {family.name: family.title for family in self._population.vectorizer.families}
        titles = [
            families.get(name.split()[0], "Grammar (LambdaG)")
            for name, _ in (*scored.scores.values, *scored.scores.differences)
        ]
        parts = shared_out(
            lambda **changed: fitted.calibration.log_odds(scored.inputs | changed),
            scored.inputs["background"],
            titles,
            fitted.weights,
            fitted.values(scored.scores),
        )
        whole = float(fitted.log_odds(scored.scores, scored.inputs).mean() / np.log(10))
        parts[BACKGROUND_TITLE] += whole - sum(parts.values())

        def alone(passages: list[list[Span]]) -> np.ndarray:
            each = self._of_case(self._against, method, longest, case, passages)
            return fitted.log_odds(each.scores, each.inputs).reshape(-1, len(passages)).mean(axis=0) / np.log(
                10
            )

        cautions = [
            f"The {side} text is longer than the calibration can match, "
            f"so the ratio is the mean over samples of {most:,} words."
            for side, words, most in zip(
                ("known", "questioned"), (case.known_words, case.questioned_words), longest, strict=True
            )
            if words > _LEEWAY * most
        ]
        if scored.inputs["coverage"].mean() < 0:
            record, problems = built_in_record("pair", scored.inputs)
            basis = replace(basis, calibration="built-in", problems=problems, record=record)
            cautions.insert(0, _DOUBTFUL)
        elif not basis.is_validated:
            cautions.insert(0, _TOO_SHORT if self.has_works else _ONE_WORK)
        if scored.inputs["lone_subject"].mean() > LONE:
            cautions.append(_LONE_SUBJECT)
        parts = {title: part for title, part in parts.items() if part}
        return Weighing(parts, basis, alone, cautions, self._population.vectorizer.left_out)

    def _of_case(
        self,
        against: _Against,
        method: str,
        longest: Sequence[int],
        case: Case,
        passages: list[list[Span]] | None = None,
        sides: Profiled | None = None,
    ) -> Scored:
        """Each known sample with each questioned one. A ratio holds only at lengths that were calibrated."""
        known, questioned = (
            spaced(case.words, rows, total if total <= _LEEWAY * size else size, most)
            for rows, total, size, most in zip(
                (case.known, [case.questioned]),
                (case.known_words, case.questioned_words),
                longest,
                _MOST_SAMPLES,
                strict=True,
            )
        )
        if passages:
            questioned = [
                [(row, first, min(stop, first + int(_LEEWAY * longest[1])))]
                for [(row, first, stop)] in passages
            ]
        pairs = np.argwhere(np.ones((len(known), len(questioned))))
        if not sides or sides.spans != known + questioned:
            sides = self._profiled(against, case.cutter, known + questioned)
        scored = self._scored(against, method, sides, len(known), pairs)
        tried = self._trials[method]
        assert tried
        return tried[1].centred(scored)

    def _profiled(self, against: _Against, cutter: Cutter, spans: list[list[Span]]) -> Profiled:
        profiles = self._background.profiles(cutter.samples(spans))
        cover = self._coverage.of(profiles, np.tile(against.profiled, (len(spans), 1)))
        return Profiled(spans, profiles, cover)

    def _scored(
        self, against: _Against, method: str, sides: Profiled, known: int, pairs: np.ndarray
    ) -> Scored:
        """`pairs` has one of the first `known` samples, and one of the rest, each from 0 up."""
        profiles, rows = sides.profiles, pairs + np.array([0, known])
        inputs = {
            "outside": self._background.log_odds(profiles, profiles, rows),
            "coverage": at_even_odds(*sides.cover.log_odds[rows.T]),
            "lone_subject": sides.cover.lone_subject[rows[:, 0]],
            "ceiling": self._background.ceilings(profiles)[rows[:, 0]],
            **dict(zip(LENGTHS, shortness(profiles.words)[rows.T], strict=True)),
            "population": np.full(len(pairs), np.log(len(self.reference))),
            "crowding": np.full(len(pairs), against.scorer.crowding),
            "style_only": np.full(len(pairs), float(self._choice.style_only)),
        }
        with parallel.threads_if(profiles.words.sum() > _THREADED_WORDS):
            return Scored(against.scorer.scores(profiles.samples, known, pairs, METHODS[method]), inputs)

    def _without(self, writers: np.ndarray) -> _Against:
        kept, profiled = (
            ~np.isin(self._owners, writers),
            ~np.isin(np.arange(len(self._against.profiled)), writers),
        )
        if kept.sum() < 2:
            return self._against
        return _Against(
            self._against.scorer if kept.all() else PairScorer(self._population, np.flatnonzero(kept)),
            profiled,
        )

    def _draws(self, writer: int, turns: int) -> list[Draw]:
        works = self.reference.works[writer] if self.has_works else [self.reference.rows[writer]]
        return draws_of(writer, works, self.reference.words, turns, share=0.33)


def _joined(parts: Sequence[Scored]) -> Scored:
    inputs = {name: np.concatenate([part.inputs[name] for part in parts]) for name in parts[0].inputs}
    return Scored(PairScores.stacked([part.scores for part in parts]), inputs)
