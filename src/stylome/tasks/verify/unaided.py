"""A weaker ratio from the two sides alone, for a case that has no reference."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from stylome.features.choice import FeatureChoice
from stylome.features.family import Measures
from stylome.tasks.verify.case import Case
from stylome.tasks.verify.coefficients import built_in, entry
from stylome.tasks.verify.comparer import Input
from stylome.tasks.verify.gauges import Gauge
from stylome.tasks.verify.lexicon import word_scores
from stylome.tasks.verify.samples import Span, length, spans
from stylome.tasks.verify.weighing import Weighing
from stylome.text import tokens
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

BOUNDS = (-2.0, 2.0)
NOT_VALIDATED = (
    "Not validated for this case: with no reference, the ratio rests on built-in calibration from other "
    "kinds of text, and goes no further than moderate support. Give texts of the same kind by other "
    "writers as a reference."
)
_KNOWN_CHUNKS, _QUESTIONED_CHUNKS = 24, 12
_SHORTEST_CHUNK, _LONGEST_CHUNK = 15, 120
_FULL_STRENGTH_WORDS = 400
_LARGEST_PART = 0.25  # On an unfamiliar kind of text, any one score may be far out.
_WORDS, _WORDS_TITLE = "vocabulary", "Choice of words"


@dataclass(frozen=True)
class Readings:
    """Raw scores, and the words on each side that they came from."""

    values: dict[Input, float]
    known: int
    questioned: int

    @property
    def lengths(self) -> np.ndarray:
        """What the midpoint of a score depends on."""
        return np.array([1, np.log(self.known / 1000), np.log(self.questioned / 400)])

    @property
    def strength(self) -> float:
        return min(1, min(self.known, self.questioned) / _FULL_STRENGTH_WORDS) ** 0.5

    def parts(self, table: dict[str, Any]) -> dict[Input, float]:
        """Each score's part of the log10 LR. An entry of `table` is a weight, then a midpoint's terms."""
        parts = {}
        for name, value in self.values.items():
            weight, *midpoint = entry(table, name)
            part = self.strength * weight * float(value - self.lengths @ midpoint)
            parts[name] = min(max(part, -_LARGEST_PART), _LARGEST_PART)
        return parts


class Unaided:
    def __init__(self, features: FeatureChoice) -> None:
        self._features = features

    def weigh(self, case: Case) -> Weighing:
        titles = {family.name: family.title for family in self._features.families()}
        parts: dict[str, float] = defaultdict(float)
        for (kind, name), part in self.readings(case).parts(built_in("unaided")).items():
            if part:
                parts[_WORDS_TITLE if kind == _WORDS else titles[name]] += part
        return Weighing(dict(parts), BOUNDS, partial(self._passages, case), "built-in", [NOT_VALIDATED])

    def _passages(self, case: Case, passages: list[list[Span]]) -> list[float]:
        parts = (self.readings(case, passage).parts(built_in("unaided")) for [passage] in passages)
        return np.clip([sum(own.values()) for own in parts], *BOUNDS).tolist()

    def readings(self, case: Case, passage: Span | None = None) -> Readings:
        known, questioned = _chunks(case, passage or (case.questioned, 0, case.questioned_words))
        samples = case.cutter.samples(known + questioned)
        pieces, border = samples.pieces, int(samples.offsets[len(known)])
        values: dict[Input, float] = {}
        for family in self._features.families():
            if family.missing(pieces):
                continue
            if isinstance(family.fit(pieces), Measures):
                vectors = Gauge(family).vectors(samples, fit=True).dense
                if vectors.any():
                    values["chunks", family.name] = _chunk_likeness(vectors @ vectors.T, known, questioned)
            else:
                values["counts", family.name] = _count_likeness(family.count(pieces), border)
        if (language := self._features.language or case.language) and not self._features.style_only:
            is_word, is_known = pieces.kinds < tokens.NUMBER, pieces.owners < border
            sides = pieces.hashes[is_word & is_known], pieces.hashes[is_word & ~is_known]
            values |= {(_WORDS, name): score for name, score in word_scores(*sides, language).items()}
        return Readings(values, sum(map(length, known)), sum(map(length, questioned)))


def _chunks(case: Case, passage: Span) -> tuple[list[list[Span]], list[list[Span]]]:
    """At least two chunks of each side, and no more text than the calibration has seen."""
    row, first, stop = passage
    size = np.clip(min(case.known_words, stop - first) / 2.5, _SHORTEST_CHUNK, _LONGEST_CHUNK)

    def chunks(rows: list[int], start: int, words: int, most: int) -> list[list[Span]]:
        count = max(2, round(words / size))
        chosen = np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
        return [spans(case.words, rows, words // count, start + words * one // count) for one in chosen]

    return chunks(case.known, 0, case.known_words, _KNOWN_CHUNKS), chunks(
        [row], first, stop - first, _QUESTIONED_CHUNKS
    )


def _chunk_likeness(cosines: np.ndarray, known: list[list[Span]], questioned: list[list[Span]]) -> float:
    """How alike chunks of the two sides are, less how alike far chunks of one side are."""
    border = len(known)
    ours, theirs = cosines[:border, :border][_far(known)], cosines[border:, border:][_far(questioned)]
    return float(cosines[:border, border:].mean() - (ours.mean() + theirs.mean()) / 2)


def _far(chunks: list[list[Span]]) -> np.ndarray:
    """The pairs from two texts or, if there is only one, from its two halves."""
    places = np.array([chunk[0][0] for chunk in chunks])
    if places[0] == places[-1]:
        places = np.arange(len(chunks)) * 2 // len(chunks)
    return places[:, None] != places


def _count_likeness(counts: Rows, border: int) -> float:
    """Minus the log of how far the sides' counts differ, in deviations expected by chance."""
    keys, columns = Vocabulary.of(counts.keys)
    start = counts.offsets[border]
    both = np.bincount(columns, counts.values, len(keys))
    questioned = np.bincount(columns[start:], counts.values[start:], len(keys))
    share = np.clip(questioned.sum() / max(1, both.sum()), 1e-3, 1 - 1e-3)
    deviations = np.abs(questioned - both * share) / np.sqrt(both * share * (1 - share))
    # Rare, middling and common keys have an equal say.
    bands = np.digitize(both * min(share, 1 - share), [0.3, 1, 4])
    means = (np.bincount(bands, deviations, 4) + 0.8) / (np.bincount(bands, minlength=4) + 1)
    return float(-np.log(means[1:]).mean())
