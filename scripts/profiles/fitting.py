"""From a table of samples to a linear model, with every sample's score from a fit that lacked it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from stylome.encoder.model import load_encoder
from stylome.learn.splits import grouped_folds
from stylome.tasks.profile.built_in.features import counts_of, formality
from stylome.tasks.profile.built_in.model import (
    THRESHOLD,
    Bar,
    LinearModel,
    Scored,
    common_words,
    label_scores,
)
from stylome.tasks.profile.counts import commonest
from stylome.tasks.profile.learners import unit_vectors, weighted_solutions
from stylome.tasks.profile.ridge import FOLDS, CrossValidatedRidge, Solution
from stylome.tasks.profile.scope import Border, Scope
from stylome.tasks.profile.stacking import Stacker
from stylome.text.analysis import analyse
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

_MOST_FEATURES, _FEWEST_DOCUMENTS, _BLOCK_TEXTS = 1 << 18, 5, 500
_BANDS, _SLOPES = (50, 100, 200), np.arange(0, 0.61, 0.05)
_FEWEST_IN_A_GENRE, _BORDER_TEXTS = 60, 2400
# The share of translations that the score for original writing leaves as they are.
_TRANSLATIONS_SPARED = 0.95


@dataclass(frozen=True)
class Recipe:
    """`refused` is the share of typical texts that fall outside the scope.

    `in_a_genre` is that of people's texts, in any genre and band of length, that may be called a machine's.
    `in_translations` allows more of people's translations, which lie far closer to a machine's.
    """

    passage: int
    fewest_words: int
    penalty: float
    refused: float
    in_a_genre: float = 0
    in_translations: float = 0
    hinge: bool = False


MACHINE_WRITTEN = Recipe(2400, 50, 0.8, 0.002, in_a_genre=0.025, hinge=True)
MACHINE_TRANSLATED = Recipe(2400, 100, 1.0, 0.02, in_a_genre=0.02, in_translations=0.05)
BLOGGERS = Recipe(15_000, 50, 0.6, 0.04)


def border_of(table: pl.DataFrame, recipe: Recipe, kind: str, others: list[str]) -> Border:
    """Between a profile's own samples, of every length, and `others`."""
    own = table.filter(pl.col("typical") | pl.col("calibrates"))["text"].sample(_BORDER_TEXTS, seed=0)
    return Border.fitted(kind, analyse(own.to_list()), analyse(others), load_encoder(), recipe.refused)


class Fit:
    """`held_out` has the samples' scores without their folds, and `log_probabilities` what they come to."""

    def __init__(self, table: pl.DataFrame, recipe: Recipe) -> None:
        self.table, self.recipe = table, recipe
        self.classes, self.labels = np.unique(table["label"].to_numpy(), return_inverse=True)
        self.groups, held = (np.unique(table[name], return_inverse=True)[1] for name in ("group", "held"))
        self.folds = grouped_folds(self.labels, held, FOLDS)
        blocks = (analyse(own["text"].to_list()) for own in table.iter_slices(_BLOCK_TEXTS))
        counts, words, formal = zip(
            *((counts_of(one, common_words()), one.words, formality(one)) for one in blocks), strict=True
        )
        self.words, self.formality, rows = np.concatenate(words), np.concatenate(formal), Rows.stacked(counts)
        del counts
        self.vocabulary, columns = commonest(rows, _MOST_FEATURES, _FEWEST_DOCUMENTS)
        self.vectors = unit_vectors(rows, columns, len(self.vocabulary))
        self.judged = self.words >= recipe.fewest_words
        self.calibrates = table["calibrates"].to_numpy() & self.judged

    def solve(self, left_out: np.ndarray | None = None) -> "Fit":
        """`left_out` marks samples that no fold may learn from."""
        kept = np.ones(len(self.labels), bool) if left_out is None else ~left_out
        weights, original = self.table["weight"].to_numpy() * kept, self.table["original"].to_numpy()
        self.solutions = self._solutions(self.labels, weights * ~original)
        if original.any():
            [(own, constant, held_out)] = self._solutions(original.astype(int), weights)
            start = float(np.quantile(held_out[~original & (weights > 0)], _TRANSLATIONS_SPARED))
            self.solutions.append((own, constant - start, held_out - start))
        scores = label_scores(np.column_stack([one[2] for one in self.solutions]), len(self.classes))
        self.held_out = Scored(scores, self.words, self.formality, [])
        own = self.calibrates & kept
        self.stacker = Stacker().fit(
            scores[own, :, None], self.words[own], self.labels[own], np.ones(own.sum())
        )
        self.log_probabilities = self.stacker.log_probabilities(scores[..., None], self.words)
        self.is_sure = np.exp(self.log_probabilities.max(axis=1)) >= THRESHOLD
        self.bar = self._bar(own) if "machine" in self.classes else None
        if self.bar:
            leans = self.log_probabilities.argmax(axis=1) == 1
            self.is_sure &= ~leans | (self.bar.margins(self.held_out) > 0)
            self.called_machine = self.is_sure & leans
        return self

    def model(self, language: str, record: str, border: Border | None) -> LinearModel:
        weights, constants, _ = map(np.array, zip(*self.solutions, strict=True))
        used, typical = weights.any(axis=0), self.table["typical"].to_numpy() & self.judged
        scope = Scope.fitted(
            analyse(self.table["text"].filter(typical).to_list()),
            self.labels[typical],
            self.groups[typical],
            [language],
            load_encoder(),
            refused=self.recipe.refused,
            fewest_groups=3,
        )
        return LinearModel(
            language,
            self.recipe.passage,
            self.recipe.fewest_words,
            Vocabulary.of(self.vocabulary.keys[used])[0],
            weights[:, used],
            constants,
            self.stacker,
            scope,
            self.bar,
            record,
            border,
        )

    def false_alarms(self) -> dict[str, float]:
        """For each genre with enough of people's texts, the share called a machine's."""
        rows = self._by_genre(self.judged & (self.labels == 0))
        return {genre: float(self.called_machine[own].mean()) for genre, own in rows.items()}

    def _solutions(self, labels: np.ndarray, weights: np.ndarray) -> list[Solution]:
        ridge = CrossValidatedRidge(labels, self.groups, self.folds)
        ridge.penalty = self.recipe.penalty
        ridge.reweigh(weights)
        solutions = weighted_solutions(self.vectors, ridge, self.recipe.hinge)
        # Folds of whole genres differ in their mix of labels, so each needs its own mean target back.
        return [
            (own, constant + mean[-1], held_out + mean[self.folds])
            for (own, constant, held_out), mean in zip(solutions, map(ridge.mean, ridge.targets), strict=True)
        ]

    def _by_genre(self, chosen: np.ndarray) -> dict[str, np.ndarray]:
        table = self.table.with_row_index().filter(chosen).group_by("genre").agg("index")
        return {genre: np.array(own) for genre, own in sorted(table.rows()) if len(own) >= _FEWEST_IN_A_GENRE}

    def _bar(self, calibrates: np.ndarray) -> Bar:
        """Of the bars that spare the worst human genre at each length, the one that finds most machines."""
        starts = [words for words in _BANDS if words >= self.recipe.fewest_words]
        bands, scores = np.searchsorted(starts, self.words, "right") - 1, self.held_out.scores[:, 1]

        def allowed(genre: str) -> float:
            return max(self.recipe.in_a_genre, self.recipe.in_translations * (genre == "translations"))

        def best(rows: np.ndarray) -> tuple[float, float]:
            genres, options = self._by_genre(rows & (self.labels == 0)), []
            for slope in _SLOPES.tolist():
                own = scores - slope * self.formality
                height = max(float(np.quantile(own[them], 1 - allowed(one))) for one, them in genres.items())
                options.append((np.sum(own[rows & calibrates & (self.labels == 1)] > height), height, slope))
            return max(options)[1:]

        heights, slopes = zip(*(best(bands == band) for band in range(len(starts))), strict=True)
        passes = self.is_sure & (self.log_probabilities.argmax(axis=1) == 0)
        missed = max(passes[own].mean() for own in self._by_genre(calibrates & (self.labels == 1)).values())
        return Bar(starts, list(heights), list(slopes), float(missed))
