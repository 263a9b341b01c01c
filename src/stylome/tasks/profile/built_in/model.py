"""A built-in profile's weights, and their file. Nothing here imports scipy, so that any task can ask."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from stylome import parallel
from stylome.encoder.model import BUILT_IN, load_encoder
from stylome.engine.screening import objection
from stylome.saving import State
from stylome.saving.encoding import decode, encode
from stylome.saving.files import Archive, write
from stylome.saving.paths import Paths
from stylome.tasks.profile.built_in.features import counts_of, formality, is_in_short_lines, passages
from stylome.tasks.profile.counts import for_each_label, unit_entries
from stylome.tasks.profile.scope import UNLIKE, Border, Scope
from stylome.tasks.profile.stacking import Stacker
from stylome.text import ragged
from stylome.text.analysis import analyse
from stylome.text.vocabulary import Vocabulary

FOLDER = Path(__file__).parent
THRESHOLD = 0.8
_BLOCK_TEXTS = 200


@dataclass(frozen=True)
class Bar:
    """The score that earns `machine`: `heights[i]` from `words[i]` words, and `slopes[i]` more if formal.

    People's formal prose scores far higher than their plain prose, so one height would suit neither.
    `missed` is the share of machines' texts that pass as `human`, in the genre where most do.
    """

    words: list[int]
    heights: list[float]
    slopes: list[float]
    missed: float

    def margins(self, scored: "Scored") -> np.ndarray:
        """How far each text is above it."""
        bands = np.searchsorted(self.words, scored.words, "right") - 1
        heights = np.array(self.heights)[bands] + np.array(self.slopes)[bands] * scored.formality
        return np.where(bands >= 0, scored.scores[:, 1] - heights, -np.inf)


@dataclass(frozen=True, eq=False)
class Scored:
    """Means over each text's passages. `words` are those read, and `middles` each text's middle passage."""

    scores: np.ndarray  # (n_texts, n_labels)
    words: np.ndarray
    formality: np.ndarray
    middles: list[str]


@dataclass(eq=False, repr=False)
class LinearModel:
    """One language's weights over hashed features. `record` states its error rates."""

    language: str
    passage: int  # In characters.
    fewest_words: int
    vocabulary: Vocabulary
    weights: np.ndarray  # (n_targets, n_features)
    constants: np.ndarray
    stacker: Stacker
    scope: Scope
    bar: Bar | None
    record: str
    border: Border | None

    def scored(self, texts: Sequence[str]) -> Scored:
        blocks = [texts[first : first + _BLOCK_TEXTS] for first in range(0, len(texts), _BLOCK_TEXTS)]
        scores, words, formal, middles = zip(*parallel.each(self._scored, blocks or [[]]), strict=True)
        return Scored(
            label_scores(np.concatenate(scores), len(self.stacker.constants)),
            np.concatenate(words),
            np.concatenate(formal),
            [middle for own in middles for middle in own],
        )

    def log_probabilities(self, scored: Scored) -> np.ndarray:
        """`(n_texts, n_labels)`, if the labels were equally likely beforehand."""
        return self.stacker.log_probabilities(scored.scores[..., None], scored.words)

    def margins(self, scored: Scored) -> np.ndarray:
        return self.bar.margins(scored) if self.bar else np.full(len(scored.words), -np.inf)

    def bounded(self, log_probabilities: np.ndarray) -> np.ndarray:
        """The odds on a machine never fall below the share of machines' texts that pass as people's."""
        if self.bar is None:
            return log_probabilities
        odds = log_probabilities[:, 1] - log_probabilities[:, 0]
        raised = np.log(self.bar.missed + (1 - self.bar.missed) * np.exp(odds.clip(max=0)))
        odds = np.maximum(odds, raised)
        return -np.logaddexp(0, np.column_stack([odds, -odds]))

    def refusals(self, texts: Sequence[str], middles: Sequence[str]) -> list[str | None]:
        """Why each text cannot be judged, whatever its language."""
        analysis = analyse(middles)
        covered = self.scope.trust(analysis, load_encoder()) > 0
        beyond = self.border.excludes(analysis, load_encoder()) if self.border else np.zeros_like(covered)

        def refusal(row: int) -> str | None:
            if fault := objection(analysis, row, self.fewest_words):
                return f"it {fault}"
            if self.bar and is_in_short_lines(texts[row]):
                return "it is not running prose, but short lines such as verse, code or a list"
            if not covered[row]:
                return UNLIKE
            if self.border and beyond[row]:
                return f"it reads as {self.border.kind}, for which this profile's error rates do not hold"
            return None

        return list(map(refusal, range(len(texts))))

    def state(self) -> dict[str, Any]:
        return vars(self) | {
            "vocabulary": self.vocabulary.keys,
            "weights": self.weights.astype(np.float16),
            "stacker": self.stacker.state(),
            "scope": self.scope.state(),
            "bar": self.bar and vars(self.bar),
            "border": self.border and vars(self.border),
        }

    @classmethod
    def restored(cls, state: State, labels: int) -> Self:
        vocabulary, constants = (
            Vocabulary.restored(state, "vocabulary"),
            state.array("constants", float, None),
        )
        return cls(
            state.get("language", str),
            state.get("passage", int),
            state.get("fewest_words", int),
            vocabulary,
            state.array("weights", np.float16, len(constants), len(vocabulary)).astype(np.float32),
            constants,
            Stacker.restored(state.part("stacker"), labels, 1),
            Scope.restored(state.part("scope")),
            state.get("bar", Bar | None),
            state.get("record", str),
            Border.restored(state.part("border")) if "border" in state and state.has("border") else None,
        )

    def _scored(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
        parts, bounds = passages(texts, self.passage)
        analysis = analyse(parts)
        counts = counts_of(analysis, common_words())
        values, columns, offsets = unit_entries(
            counts.offsets, counts.values, self.vocabulary.columns(counts.keys)
        )
        words = ragged.row_sums(analysis.words, bounds)

        def means(of_passages: np.ndarray) -> np.ndarray:
            return ragged.row_sums(of_passages * analysis.words, bounds) / words.clip(1)

        scores = [means(ragged.row_sums(values * own[columns], offsets)) for own in self.weights]
        middles = [parts[at] for at in ((bounds[:-1] + bounds[1:]) // 2).tolist()]
        return np.column_stack(scores) + self.constants, words, means(formality(analysis)), middles


def label_scores(scores: np.ndarray, labels: int) -> np.ndarray:
    """`(n_texts, n_labels)`, from a score for each target.

    A second target of two labels is original writing, which above 0 counts against a machine. One
    line cannot set a machine's apart from both a person's translation and an original.
    """
    if labels == scores.shape[1] == 2:
        scores = scores[:, :1] - np.maximum(scores[:, 1:], 0)
    return for_each_label(scores)


@cache
def common_words() -> Vocabulary:
    """The built-in encoder's, read without its weights."""
    with np.load(BUILT_IN) as arrays:
        return Vocabulary.of(arrays["common"])[0]


def save(path: Path, state: dict[str, Any]) -> None:
    arrays: dict[str, np.ndarray] = {}
    write(path, {"kind": "built_in_profile", "state": encode(state, "state", arrays)}, arrays)


@cache
def stored(name: str) -> State:
    path = FOLDER / f"{name}.profile"
    with zipfile.ZipFile(path) as file:
        archive = Archive(file, path, None)
        return State(decode(archive.manifest(), archive.array), "", Paths()).part("state")


@cache
def models_of(name: str) -> dict[str, LinearModel]:
    """By language."""
    labels = len(stored(name).get("classes", list[str]))
    models = [LinearModel.restored(part, labels) for part in stored(name).parts("models")]
    return {model.language: model for model in models}
